"""Learning a model of `mix`, and held-out scores to go with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from compsent.arrays import Floats
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import EVEN, learn_emphasis
from compsent.backends.linear.mix.features import Singles
from compsent.backends.linear.mix.labels import Labels
from compsent.backends.linear.mix.matrices import Matrices
from compsent.backends.linear.mix.model import Model
from compsent.backends.linear.mix.pruning import Collector
from compsent.backends.linear.mix.refit import Refit
from compsent.backends.linear.mix.tuning import choose_settings
from compsent.backends.linear.mix.working_sets import machines_for
from compsent.examples import Examples
from compsent.holding_out import Part

# Short documents. Phrases that only one holds are many, and help a little only with two classes.
_AFFORDS_RARE_PHRASES = 50_000
_TOLERANCE = 0.1


class Fit:
    """`corpus` indexes all the `texts`, and the `given` settings are not up for choice."""

    def __init__(
        self,
        corpus: Documents,
        examples: Examples,
        texts: Sequence[str],
        given: Mapping[str, Any],
    ) -> None:
        affordable = len(examples.classes) == 2 and len(examples) <= _AFFORDS_RARE_PHRASES
        rare_phrases = affordable and corpus.are_short(examples.rows)
        documents = corpus.subset(examples.rows, rare_phrases=rare_phrases)
        self._documents, self._examples = documents, examples
        self.settings = choose_settings(documents, examples, texts, given)
        labels = Labels.of(documents, examples)
        self._emphasis = (
            learn_emphasis(documents.words, labels.members) if self.settings.emphasis else EVEN
        )
        matrices = Matrices(documents, self._emphasis)
        machines = machines_for(matrices, labels, self.settings)
        collector = Collector(documents, [own.overall for own in labels.frequencies])
        words, phrases, _ = labels.frequencies
        entries: Singles = words.by_class.sum(axis=1) + phrases.by_class.sum(axis=1)
        for columns, tables in machines.fit(_TOLERANCE):
            collector.add(tables, int(entries[columns].sum()))
        self.model = Model(
            *collector.finish(),
            labels.score_intercepts,
            documents.order,
            documents.longest_phrase,
            *self._emphasis,
            matrices.padding,
        )

    def held_out(self, part: Part) -> Floats:
        """The margins of a part, from weights that are fitted again without it.

        Starting from the full fit's weights would be quicker, but they lean on the part's
        documents in a way that makes its scores too poor.
        """
        rest = np.delete(np.arange(len(self._examples)), part.removed)
        refit = Refit(self._documents, self._examples.take(rest), rest, part.scored)
        return refit.margins(self.settings, self._emphasis)
