"""Analyses: a case's markings, the validations that speak for them, and their acceptance."""
