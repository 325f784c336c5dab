"""Statistical models and their estimators."""
