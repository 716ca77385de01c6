"""From examples to a classifier, and from its scores to predictions."""
