"""A trained model at work on a user's table."""
