"""Results as one page that needs no network and no script, and as a table for notebooks."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from compsent.evaluation.bench.benchmark import Benchmark
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.mistakes import Mistakes
from compsent.evaluation.significance import ALPHA
from compsent.report import bench, captions, comparison, comparison_records, saved
from compsent.report.escaping import printable
from compsent.report.page import matrices, views
from compsent.report.page.names import distinct_labels
from compsent.report.page.series import series


def page(found: Evaluation | Benchmark, command: str) -> str:
    """The whole report. `command` is what reproduces it."""
    from compsent.report.page.canvas import inline
    from compsent.report.page.figures import Figures

    evaluation = found.evaluation if isinstance(found, Benchmark) else found
    if isinstance(found, Benchmark):
        own = {"benchmark": found, "tables": bench.tables(found), "facts": bench.document(found)}
    else:
        own = {"benchmark": None, "facts": comparison_records.provenance(found)}
    values = own | (_sections(evaluation, found.interrupted) if evaluation else {})
    return _render(
        "page.html",
        found,
        evaluation=evaluation,
        is_saved=bool(evaluation and views.is_of_saved_models(evaluation)),
        command=command,
        figures=Figures(found),
        inline=inline,
        **values,
    )


def fragment(evaluation: Evaluation) -> str:
    """The ranking alone, with styles that touch nothing else of the page that it is put in."""
    return _render("notebook.html", evaluation, ranking=views.ranking(evaluation))


def _sections(evaluation: Evaluation, interrupted: bool) -> dict[str, Any]:
    judge, results = evaluation.judge, views.leaders(evaluation.results)
    is_saved = views.is_of_saved_models(evaluation)
    # Of saved models, the page is about the first, even if it is the worse.
    shown, mistakes = evaluation.results if is_saved else results[: views.MOST_ROWS], None
    if shown:
        mistakes = Mistakes.of(judge, shown[0])
        if not interrupted:  # after Ctrl-C, start no more work
            mistakes = mistakes.explained(judge, shown[0])
    paired = [] if is_saved else matrices.to_be_paired(judge, shown)
    return {
        "ranking": views.ranking(evaluation),
        "measure": captions.measure_title(evaluation, judge.metric),
        "results": results,
        "shown": shown,
        "glossary": views.glossary(results),
        "by_class": views.by_class(judge, shown),
        "paired": paired,
        "pairwise": matrices.pairwise(judge, paired),
        "confusions": [matrices.Confusion.of(judge, result) for result in shown],
        "distribution": comparison.distribution(evaluation),
        "mistakes": mistakes,
        "against": saved.against(evaluation) if is_saved and shown[1:] else None,
    }


def _render(template: str, found: Evaluation | Benchmark, **values: Any) -> str:
    colours = {name: own.colour for name, own in series([r.entry for r in found.rows]).items()}
    return environment().get_template(template).render(found=found, colours=colours, **values)


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("compsent.report.page"),
        autoescape=True,
        finalize=_spelt_out,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters["percent"] = "{:.2%}".format
    jinja.filters["thousands"] = "{:,}".format
    jinja.globals |= {"ALPHA": ALPHA, "Passage": views.Passage, "slabs": matrices.slabs, "zip": zip}
    jinja.globals["distinct_labels"] = distinct_labels
    return jinja


def _spelt_out(value: object) -> object:
    """Every value passes through here, so none can reorder the page or hide a control code."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.split("\n")))
    return value
