"""The systems on offer, and the pretrained networks."""
