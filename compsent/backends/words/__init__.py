"""Linear classifiers on words: svm, nbsvm and romip, and romip's opinion lexicon."""
