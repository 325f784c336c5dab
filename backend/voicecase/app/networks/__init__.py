"""The systems on offer, and the pretrained model that the neural one needs."""
