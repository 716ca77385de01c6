"""Model files: writing the current format, and opening every one."""
