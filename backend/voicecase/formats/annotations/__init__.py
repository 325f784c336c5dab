"""Marking files: Praat TextGrid, Audacity labels and RTTM, known by their content."""

from voicecase.formats.annotations.choice import read_regions, speech_regions
from voicecase.formats.annotations.reading import parse_annotation, read_annotation
from voicecase.formats.annotations.times import Tiers

__all__ = ["Tiers", "parse_annotation", "read_annotation", "read_regions", "speech_regions"]
