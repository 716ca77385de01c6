"""Studies: corpora x backends x training sizes x repeats, on the one evaluator."""
