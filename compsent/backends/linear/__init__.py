"""Linear support vector machines on words: `mix`, `svm`, `nbsvm` and `romip`."""
