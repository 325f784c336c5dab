"""Joins the steps, with their cache, for the command line, the workers and Python."""
