"""The word baseline of Ziegelmayer and Schrader, which follows Pang and Lee."""

import numpy as np

from compsent.arrays import Floats
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.terms import Ngrams
from compsent.backends.linear.word_svm import LinearWords


class Svm(LinearWords):
    """A linear SVM on the presence of words: the first paper's baseline."""

    analyser = Ngrams(pairs=False)

    def values(self, bag: Bag) -> Floats:
        return bag.unit_length(np.ones(len(bag.index.counts)))
