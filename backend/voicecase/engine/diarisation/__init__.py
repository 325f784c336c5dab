"""Who speaks when in one recording. No other recording is ever consulted."""
