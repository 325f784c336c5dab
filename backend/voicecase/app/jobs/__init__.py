"""Work done in the background. The jobs table is the truth, and the broker only wakes workers."""
