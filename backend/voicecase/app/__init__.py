"""The web application, a folder per feature."""
