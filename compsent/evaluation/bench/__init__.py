"""Compressors measured as compressors: ratio, speed and memory."""
