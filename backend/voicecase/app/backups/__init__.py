"""Backing up, restoring and verifying a whole laboratory."""
