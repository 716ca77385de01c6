"""Hashed contexts and their sparse counts, on which the other families stand."""
