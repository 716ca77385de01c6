"""`compsent.audit`."""

import warnings
from typing import Any

from compsent.auditing.cross_validation import cross_validate
from compsent.auditing.listing import list_suspects
from compsent.auditing.next_texts import DEFAULT_COUNT, list_next_texts
from compsent.corpus import Corpus, read_corpus
from compsent.errors import InputError
from compsent.evaluation.entries import Backends, entries
from compsent.evaluation.running import Resources
from compsent.training.method import Method


def audit(
    corpus: Corpus | Any,
    backends: Backends = "mix",
    *,
    unlabelled: Corpus | Any = None,
    top: int | None = None,
    folds: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    client: Any = None,
    **training: Any,
) -> list[dict[str, Any]]:
    """The documents whose labels are likeliest to be wrong, or the `unlabelled` ones to label next.

    `corpus` and `unlabelled` are corpora, or anything that `read_corpus` takes. The keywords are
    the options of `compsent audit`; `training` has the others, such as `clean` and `copies`.
    """
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}")
    method = Method.named(**training)
    rows = entries(backends, paper=method.paper)
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(corpus)
    if unlabelled is not None:
        if not isinstance(unlabelled, Corpus):
            unlabelled = read_corpus(unlabelled, labelled=False, label_column=False, like=corpus)
        return list_next_texts(corpus, unlabelled, rows, method, top or DEFAULT_COUNT)
    evaluation = cross_validate(corpus, rows, method, Resources(jobs, client), folds, seed)
    if evaluation.interrupted:
        raise KeyboardInterrupt
    for failure in evaluation.failures:
        if not evaluation.results:  # an empty list would say that all is well
            raise RuntimeError(f"{failure.backend} failed: {failure.error}")
        warnings.warn(f"{failure.backend} failed: {failure.error}", RuntimeWarning, stacklevel=2)
    return list_suspects(evaluation, top, note=lambda line: None)
