"""Methods: validations that the laboratory has approved for reuse."""
