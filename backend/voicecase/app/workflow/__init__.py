"""What spans the features, as plain calls in a written order."""
