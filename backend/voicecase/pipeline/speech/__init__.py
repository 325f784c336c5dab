"""From a recording to the speech that a system measures, after any simulated condition."""
