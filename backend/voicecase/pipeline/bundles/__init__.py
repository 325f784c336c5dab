"""Results for people outside the laboratory: bundles, their reproduction, and pseudonyms."""
