"""`Codec`, the base class that turns a compressor into a backend."""
