"""Results as one page that needs no network and no script, and as a table for notebooks."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from compsent.evaluation.bench.benchmark import Benchmark
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.mistakes import Mistakes
from compsent.evaluation.significance import ALPHA
from compsent.report import bench, comparison
from compsent.report.escaping import printable
from compsent.report.page import views
from compsent.report.page.series import series


def page(found: Evaluation | Benchmark, command: str) -> str:
    """The whole report. `command` is what reproduces it."""
    from compsent.report.page.canvas import inline
    from compsent.report.page.figures import Figures

    evaluation = found.evaluation if isinstance(found, Benchmark) else found
    if isinstance(found, Benchmark):
        own = {"benchmark": found, "tables": bench.tables(found), "facts": bench.document(found)}
    else:
        own = {"benchmark": None, "facts": comparison.provenance(found)}
    values = own | (_sections(evaluation, found.interrupted) if evaluation else {})
    return _render(
        "page.html",
        found,
        evaluation=evaluation,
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
    shown, mistakes = results[: views.MOST_ROWS], None
    if results:
        mistakes = Mistakes.of(judge, results[0])
        if not interrupted:  # after Ctrl-C, start no more work
            mistakes = mistakes.explained(judge, results[0])
    return {
        "ranking": views.ranking(evaluation),
        "results": results,
        "shown": shown,
        "pairwise": views.pairwise(judge, shown),
        "confusions": [views.Confusion.of(judge, result) for result in shown],
        "distribution": comparison.distribution(evaluation),
        "mistakes": mistakes,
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
    jinja.globals |= {"ALPHA": ALPHA, "Passage": views.Passage}
    return jinja


def _spelt_out(value: object) -> object:
    """Every value passes through here, so none can reorder the page or hide a control code."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.split("\n")))
    return value
