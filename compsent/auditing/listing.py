"""Suspects as records, each with the words that speak against its label."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from compsent.arrays import take
from compsent.auditing.suspects import Suspect, find_suspects
from compsent.corpus.cells import counted
from compsent.evaluation.compare import Evaluation
from compsent.examples import each_label
from compsent.report.records import Note, Record
from compsent.training.class_contexts import leads_by_context
from compsent.training.classifier import Classifier

_MOST_EXPLAINED, _MOST_FOR_A_CODEC = 1000, 50  # suspects
_CONTEXTS = 4


def list_suspects(evaluation: Evaluation, top: int | None, note: Note) -> list[Record]:
    """The likeliest error first."""
    if not evaluation.results:
        return []
    corpus, suspects = evaluation.experiment.corpus, find_suspects(evaluation)
    note(f"Would label {len(suspects):,} of {len(corpus):,} documents otherwise.")
    if alone := sum(suspect.is_alone for suspect in suspects):
        note(f"Listed last: {counted(alone, 'document')} with a label that no other fold has.")
    suspects = suspects[:top]
    evidence = _evidence(evaluation, suspects)
    return [
        {
            "document": suspect.document,
            "place": corpus.place(suspect.document),
            "labels" if corpus.multi_label else "label": corpus.labels[suspect.document],
            "suggested": suspect.suggested,
            "probability": suspect.probability,
            "backends_against": suspect.against,
            "evidence": evidence.get(suspect.document, []),
            "text": corpus.texts[suspect.document],
        }
        for suspect in suspects
    ]


def _evidence(evaluation: Evaluation, suspects: Sequence[Suspect]) -> dict[int, list[str]]:
    """From one more model of the first backend, trained without these documents or their groups."""
    experiment, estimator = evaluation.experiment, evaluation.results[0].entry.estimator
    suspects = suspects[: _MOST_FOR_A_CODEC if estimator.slow_to_estimate else _MOST_EXPLAINED]
    corpus, groups = experiment.corpus, experiment.grouping.together
    rows = np.flatnonzero(~np.isin(groups, groups[[suspect.document for suspect in suspects]]))
    labels = take(corpus.labels, rows)
    if not suspects or len(set(each_label(labels))) < 2:
        return {}
    method = replace(experiment.method, rule="best", metric=None, positive=None)
    model = Classifier.train(deepcopy(estimator), take(corpus.texts, rows), labels, method)
    return {s.document: _strongest(model, corpus.texts[s.document], s) for s in suspects}


def _strongest(model: Classifier, text: str, suspect: Suspect) -> list[str]:
    classes = model.estimator.classes
    direction = np.array([(c == suspect.towards) - (c == suspect.away) for c in classes])
    totals: dict[str, float] = {}
    for context, leads in leads_by_context(model, text) or ():
        totals[context] = totals.get(context, 0) + leads @ direction
    return [context for context, lead in Counter(totals).most_common(_CONTEXTS) if lead > 0]
