"""The words around an evaluation's figures: its title, headings and notes."""

import numpy as np

from compsent.evaluation.compare import Evaluation
from compsent.evaluation.metrics import Scheme
from compsent.report.details import summarise

_NOTABLE_TIES = 0.05
MEASURES = {
    "accuracy": "accuracy",
    "macro_precision": "macro P",
    "macro_recall": "macro R",
    "macro_f1": "macro F",
    "euclidean_distance": "distance",
    "micro_f1": "micro F",
    "f1": "F",
    "average_precision": "AP",
}


def title(evaluation: Evaluation) -> str:
    """What was evaluated, and how."""
    experiment = evaluation.experiment
    corpus = experiment.corpus
    kind = "labels, several a document" if corpus.multi_label else "classes"
    protocol = ", the paper's protocol" if experiment.method.paper else ""
    return (
        f"{corpus.name}: {len(corpus):,} documents, {len(corpus.classes)} {kind}; "
        f"{experiment.plan.description}{protocol}"
    )


def measure_title(evaluation: Evaluation, key: str) -> str:
    """How a measure is headed."""
    experiment = evaluation.experiment
    if key == "accuracy" and experiment.method.multi_label:
        return "exact match"
    if key in ("f1", "average_precision") and experiment.target is not None:
        return f"{MEASURES[key]} of {experiment.classes[experiment.target]}"
    return MEASURES[key]


def warnings(evaluation: Evaluation) -> list[str]:
    """What a reader of any table of this evaluation must know."""
    experiment = evaluation.experiment
    lines = [f"{failure.backend}: {failure.error}" for failure in evaluation.failures]
    lines += experiment.plan.notes
    if experiment.overlap:
        lines.append(
            f"Test documents whose text is also in training, or nearly: {experiment.overlap:,}."
        )
    if experiment.group_overlap:
        lines.append(
            f"Test documents whose group is also in training: {experiment.group_overlap:,}."
        )
    if any(row.entry.swept for row in evaluation.rows):
        lines.append("A sweep's best row was picked on test folds, so its figure is optimistic.")
    for result in evaluation.results:
        if chosen := summarise([fold.details for fold in result.folds], result.options):
            lines.append(f"{result.backend}: {chosen}")
        if result.ties >= _NOTABLE_TIES:
            lines.append(
                f"{result.backend}: the best scores tie on {result.ties:.0%} of documents."
            )
    return lines


def notes(evaluation: Evaluation) -> list[str]:
    """The notes under the main table."""
    experiment, judge = evaluation.experiment, evaluation.judge
    lines = warnings(evaluation)
    if unseen := experiment.untrained_classes:
        lines.append(f"Classes with no training documents: {', '.join(unseen)}.")
    if experiment.corpus.second_labels:
        lines.append(
            "Two assessors, OR scheme: either one's label is right."
            if judge.scheme is Scheme.OR
            else f"Two assessors, AND scheme: the {len(judge.counted):,} documents they agree on."
        )
    tested = experiment.plan.tested
    if (groups := len(np.unique(experiment.grouping.together[tested]))) < len(np.unique(tested)):
        lines.append(f"Intervals and p count the test documents as {groups:,} groups.")
    if len(evaluation.results) > 1:
        if judge.metric != "accuracy":
            is_rare = not (experiment.method.metric or experiment.method.multi_label)
            why = ", as a class is rare; --metric chooses, and tunes the labels" if is_rare else ""
            lines.append(f"Ranked by {measure_title(evaluation, judge.metric)}{why}.")
        test = "McNemar's test" if judge.metric == "accuracy" else "a paired randomisation test"
        lines.append(f"p: {test} against the best row, Holm-corrected.")
    return lines
