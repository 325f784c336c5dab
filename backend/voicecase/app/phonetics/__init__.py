"""The phonetic systems in the exhibit editor: which tokens they use, and formant tracks."""
