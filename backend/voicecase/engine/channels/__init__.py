"""Unknown recording channels: a broad family of them, and which ones an exhibit could have had."""
