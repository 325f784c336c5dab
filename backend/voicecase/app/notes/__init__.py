"""Time-stamped notes on an exhibit."""
