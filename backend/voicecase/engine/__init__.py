"""The science: arrays in, values out. No files, database, web or environment."""
