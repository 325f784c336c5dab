"""Simulated recording conditions: filters, codecs, rooms and noise."""
