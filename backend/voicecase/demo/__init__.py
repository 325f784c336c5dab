"""Synthetic voices and the worked case."""
