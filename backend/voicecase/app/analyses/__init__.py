"""Analyses: a system validated for a case and, once that is accepted, the case's comparison."""
