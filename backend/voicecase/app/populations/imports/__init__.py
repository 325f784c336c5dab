"""Bringing recordings in: list the files, describe them, check the audio, and then admit it."""
