"""Waveforms, stretches of time, speech detection and quality."""
