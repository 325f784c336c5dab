"""Figures and PDF reports, drawn from stored results."""
