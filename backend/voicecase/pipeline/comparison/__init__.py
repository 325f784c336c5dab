"""Representing each exhibit once, and scoring all pairs."""
