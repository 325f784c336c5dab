"""Validations, which belong to a case's analysis or to a method."""
