"""Trials, and the metrics and curves that judge them."""
