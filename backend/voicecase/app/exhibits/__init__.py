"""A case's recordings, and the markings that say which speech in them is compared."""
