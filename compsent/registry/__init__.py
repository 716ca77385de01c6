"""Finding backends by name, and making estimators from their specs."""
