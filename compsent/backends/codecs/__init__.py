"""General-purpose compressors as classifiers."""
