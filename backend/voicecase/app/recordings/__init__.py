"""Stored audio, to hear and to see. The features that own a recording decide who may."""
