"""The one path of a validation: plan, measure, train, score and calibrate."""
