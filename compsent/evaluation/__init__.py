"""One protocol for every backend: folds, running, metrics and significance."""
