"""From scores to reportable likelihood ratios."""
