"""The reports and tables of studies."""
