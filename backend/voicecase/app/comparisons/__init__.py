"""Comparisons: one row for each questioned voice against each other speaker."""
