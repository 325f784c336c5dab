"""Containers: system archives, case bundles and cached arrays."""
