"""A whole case as one file: exported for reproduction, and imported as a new case."""
