"""Marking files: Praat TextGrid, ELAN, Audacity labels and RTTM, known by their content."""

from voicecase.formats.annotations.choice import Choice, choose_speech, read_speech
from voicecase.formats.annotations.reading import parse_annotation, read_annotation
from voicecase.formats.annotations.times import Tiers

__all__ = ["Choice", "Tiers", "choose_speech", "parse_annotation", "read_annotation", "read_speech"]
