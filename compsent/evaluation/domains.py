"""Cross-domain evaluation: train on each domain, and test on every one."""

from collections.abc import Sequence

import numpy as np

from compsent.corpus import Corpus
from compsent.errors import InputError
from compsent.evaluation.experiment import Experiment, find_groups
from compsent.evaluation.folds import Plan, Split
from compsent.evaluation.judge import Judge
from compsent.evaluation.metrics import Metrics
from compsent.evaluation.results import Result
from compsent.training.method import Method

MAX_DOMAINS = 50


def design_domains(
    corpus: Corpus, domains: Sequence[str], method: Method, folds: int | None, seed: int | None
) -> Experiment:
    """Each split is named for the domain that it trains on.

    A domain is tested on itself as `compare` would test it, and on the others whole.
    """
    corpus.check_single_label()
    names, column = sorted(set(domains)), np.array(domains)
    if not 2 <= len(names) <= MAX_DOMAINS:
        raise InputError(
            f"the domain column has {len(names)} distinct values, not 2 to {MAX_DOMAINS}; "
            "name another with --domain-column"
        )
    splits = []
    for name in names:
        inside = np.flatnonzero(column == name)
        part = corpus.take(inside.tolist())
        if len(part.classes) < 2:
            raise InputError(f"domain {name!r} has one class only; leave it out with --where")
        own = Experiment.design(part, None, method, folds, seed).plan.splits
        splits += [Split(name, inside[split.train], inside[split.test]) for split in own]
        splits.append(Split(name, inside, np.flatnonzero(column != name)))
    plan = Plan(splits, "trained on each domain in turn, and cross-validated within it")
    return Experiment(corpus, *find_groups(corpus, method), plan, method, seed or 0)


def per_domain(
    judge: Judge, domains: Sequence[str], result: Result
) -> dict[str, dict[str, Metrics]]:
    """Training domain -> test domain -> metrics."""
    plan, names = judge.experiment.plan, sorted(set(domains))
    trained = plan.spread([split.name for split in plan.splits])
    tested = np.array(domains)[plan.tested]

    def cell(source: str, target: str) -> Metrics:
        among = np.flatnonzero((trained == source) & (tested == target))
        return judge.metrics(result.outcome, among)

    return {source: {target: cell(source, target) for target in names} for source in names}
