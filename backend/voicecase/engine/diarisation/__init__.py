"""Who speaks when in one recording. No other exhibit is ever consulted."""
