"""The file store, and what keeps the data folder tidy."""
