"""One index of character contexts, and the backends that stand on it."""
