"""Tables of any length, written a block at a time: one module for each format."""
