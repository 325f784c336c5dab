"""From scores to likelihood ratios: the methods, their cross-validation, and the bounds."""
