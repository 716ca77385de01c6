"""A test of saved models, as tables and as a JSON document. The first row is the new model's."""

from dataclasses import asdict, replace
from typing import Any

from compsent.evaluation.compare import Evaluation
from compsent.evaluation.findings import Answered, commonest_mix_ups, regressions
from compsent.evaluation.results import Result
from compsent.report import captions, comparison, comparison_records
from compsent.report.table import Column, Table

_MOST_REGRESSIONS = 15  # in the table; JSON has them all


def tables(evaluation: Evaluation, *, all_metrics: bool = False) -> list[Table]:
    """The measures, the commonest confusions and, against an old model, the classes that fell."""
    new, *old = evaluation.results
    found = [measures(evaluation, all_metrics=all_metrics), _confusions(evaluation)]
    found += [_regressions(evaluation, new, other) for other in old]
    return [table for table in found if table.rows]


def measures(evaluation: Evaluation, *, all_metrics: bool = False) -> Table:
    """The table of a comparison, with coverage and precision if a model abstained."""
    table = comparison.ranking(evaluation, all_metrics=all_metrics)
    answered = [Answered.of(evaluation.judge, result) for result in evaluation.results]
    abstains = any(own.coverage < 1 for own in answered) or evaluation.experiment.method.precision
    for row, own in zip(table.rows, answered, strict=False):
        row |= {"coverage": own.coverage, "precision": own.precision}
    columns = [Column("backend", "model"), *table.columns[1:]]
    if len(answered) == 1:
        columns = [column for column in columns if column.key != "verdict"]
    columns += [Column(k, k if abstains else None, "{:.2%}") for k in ("coverage", "precision")]

    notes, experiment = list(table.notes), evaluation.experiment
    if abstains and not experiment.method.multi_label:
        notes.append("Precision is among the documents answered; the rest judges first choices.")
    if experiment.method.precision and (label := experiment.method.positive) is not None:
        given = answered[0].per_class[experiment.classes[experiment.target or 0]]
        notes.append(f"{label}: precision {given['precision']:.2%}, recall {given['recall']:.2%}.")
    if len(answered) > 1:
        notes.append(_verdict_sentence(evaluation))
    return replace(table, columns=columns, notes=notes)


def against(evaluation: Evaluation) -> tuple[str, Table]:
    """How the new model stands to the old one, in a word or two, and the classes that fell."""
    return _verdict(evaluation)[0], _regressions(evaluation, *evaluation.results)


def _confusions(evaluation: Evaluation) -> Table:
    columns = [
        Column("truth", "label"),
        Column("predicted", "taken for"),
        Column("documents", "documents", "{:,}"),
    ]
    found = commonest_mix_ups(evaluation.judge, evaluation.results[0])
    return Table(columns, [asdict(mix_up) for mix_up in found], "Commonest confusions")


def _regressions(evaluation: Evaluation, new: Result, old: Result) -> Table:
    columns = [
        Column("label", "class"),
        Column("new_f1", "F", "{:.3f}"),
        Column("old_f1", "F before", "{:.3f}"),
        Column("support", "documents", "{:,}"),
        Column("p", "p", "{:.3f}"),
    ]
    falls = [asdict(fall) for fall in regressions(evaluation.judge, new, old)]
    notes = ["p: McNemar's test for the class, Holm-corrected. Over 0.05, a fall may be chance."]
    if more := falls[_MOST_REGRESSIONS:]:
        notes.append(f"{len(more)} more fell by less; --format json has them all.")
    return Table(columns, falls[:_MOST_REGRESSIONS], f"Where {new.backend} is worse", notes)


def _verdict(evaluation: Evaluation) -> tuple[str, float | None]:
    """How the new model stands to the old one, and the p-value of that."""
    new, old = evaluation.results
    loser = old if new.best else new
    if not loser.differs_from_best:
        return "on par", loser.p
    return "better" if new.best else "worse", loser.p


def _verdict_sentence(evaluation: Evaluation) -> str:
    (new, old), (verdict, _) = evaluation.results, _verdict(evaluation)
    measure = captions.measure_title(evaluation, new.metric)
    if verdict == "on par":
        return f"By {measure}, this data cannot tell {new.backend} from {old.backend}."
    return f"By {measure}, {new.backend} is really {verdict} than {old.backend}."


def document(evaluation: Evaluation) -> dict[str, Any]:
    """A comparison's document. What it gains at the top is of the new model."""
    whole, judge, experiment = (
        comparison_records.document(evaluation),
        evaluation.judge,
        evaluation.experiment,
    )
    for row, result in zip(whole["results"], evaluation.results, strict=True):
        given = Answered.of(judge, result)
        row |= {"coverage": given.coverage, "precision": given.precision}
        row["per_class_answered"] = given.per_class
    new, *old = evaluation.results
    whole |= {key: whole["results"][0][key] for key in ("coverage", "precision")}
    whole["confusions"] = [asdict(mix_up) for mix_up in commonest_mix_ups(judge, new)]
    whole["unseen_classes"] = experiment.untrained_classes
    if old:
        verdict, p = _verdict(evaluation)
        whole["against"] = {
            "model": old[0].backend,
            "verdict": verdict,
            "difference": new.score - old[0].score,
            "p": p,
            "worse_classes": [asdict(fall) for fall in regressions(judge, new, old[0])],
        }
    return whole
