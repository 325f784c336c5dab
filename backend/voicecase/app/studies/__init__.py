"""Studies of a population, run as background jobs. They belong to no case."""
