"""Many exhibits at once: which validation speaks for each pair, and what their LRs add up to."""
