"""Forensic voice comparison: validated likelihood ratios from case recordings."""
