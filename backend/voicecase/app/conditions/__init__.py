"""Saved conditions and their audio files: the laboratory's, and each case's own."""
