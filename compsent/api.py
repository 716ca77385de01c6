"""`compare` and `evaluate`, and a result that shows itself in a terminal or a notebook."""

import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compsent.corpus import Corpus, read_corpus
from compsent.evaluation.compare import Evaluation, compare_backends
from compsent.evaluation.entries import Backends, entries
from compsent.evaluation.metrics import Scheme
from compsent.evaluation.running import Resources
from compsent.evaluation.saved import SavedModel, evaluate_models
from compsent.files import PathLike, check_outputs
from compsent.report import comparison, comparison_records, saved
from compsent.report.page import outputs
from compsent.storage.models import classifier_of
from compsent.training.method import Method

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Comparison(Evaluation):
    """What `compare` found: `results` has the backends that finished, `failures` the others."""

    call: str  # the Python that reproduces it
    inputs: list[Path]  # the files that it read, which no output may replace

    def to_dict(self) -> dict[str, Any]:
        """The document of `compsent compare --format json`."""
        return comparison_records.document(self)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas data frame with a row for each backend."""
        import pandas as pd

        return pd.DataFrame(map(comparison_records.figures, self.rows))

    def predictions(self) -> list[dict[str, Any]]:
        """Each backend's scores, ratio and label for each test document."""
        return list(comparison_records.predictions(self))

    def report(self, path: PathLike) -> None:
        """Write the page of `compsent compare --report`."""
        check_outputs([path], self.inputs)
        outputs.check_names(report=path)
        outputs.write_report(self, path, self.call)

    def plot(self, path: PathLike) -> None:
        """Write the main figure as .png, .svg or .pdf."""
        check_outputs([path], self.inputs)
        outputs.check_names(plot=path)
        outputs.write_plot(self, path)

    def _repr_html_(self) -> str:
        from compsent.report.page.html import fragment

        return fragment(self)

    def __repr__(self) -> str:
        return comparison.ranking(self).text()


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `compare`. `comparison` has the rows that had finished."""

    def __init__(self, finished: Comparison) -> None:
        super().__init__(f"\n{finished}")
        self.comparison = finished


def compare(
    corpus: Corpus | Any,
    backends: Backends = "ppmd,zlib,fk",
    *,
    test: Corpus | Any = None,
    tune: bool = False,
    folds: int | None = None,
    seed: int | None = None,
    protocol: str = "default",
    rule: str | None = None,
    clean: str = "default",
    copies: str = "near",
    case: str | None = None,
    positive: str | None = None,
    metric: str | None = None,
    scheme: str = "or",
    jobs: int | None = None,
    client: Any = None,
    journal: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Comparison:
    """Evaluate backends on the same folds. The keywords are the options of `compsent compare`.

    `corpus` and `test` are corpora, or anything that `read_corpus` takes. `backends` are specs,
    estimator objects and scikit-learn classifiers of text, or a mapping from names to them.
    `client` is a Dask client or a scheduler's address.
    `progress` is called with the tasks done and the tasks in all.
    """
    training: dict[str, Any] = {"protocol": protocol, "rule": rule, "clean": clean}
    training |= {"copies": copies, "case": case, "positive": positive, "metric": metric}
    method = Method.named(**training)
    if isinstance(backends, Iterator):
        backends = list(backends)  # an iterator could not be read again for the call
    rows = entries(backends, paper=method.paper, tune=tune)
    data = {"corpus": corpus, "test": test}
    paths = {name: os.fspath(d) for name, d in data.items() if isinstance(d, str | os.PathLike)}
    options = {"tune": tune, "folds": folds, "seed": seed, **training, "scheme": scheme}
    call = _call(paths, backends, test is not None, options)
    files = [*paths.values(), *(file for row in rows for file in row.estimator.files.values())]
    inputs = [Path(file).absolute() for file in files]
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(corpus)
    if test is not None and not isinstance(test, Corpus):
        test = read_corpus(test, like=corpus)
    resources = Resources(jobs, client, progress, journal)
    found = compare_backends(
        corpus, rows, method, resources, test=test, folds=folds, seed=seed, scheme=Scheme(scheme)
    )
    result = Comparison(found.judge, found.rows, call, inputs)
    if result.interrupted:
        raise Interrupted(result)
    for failure in result.failures:
        warnings.warn(f"{failure.backend} failed: {failure.error}", RuntimeWarning, stacklevel=2)
    return result


@dataclass(frozen=True, repr=False)
class ModelTest(Comparison):
    """What `evaluate` found. `results` has the model's row, and then the old model's."""

    def to_dict(self) -> dict[str, Any]:
        """The document of `compsent evaluate --format json`."""
        return saved.document(self)

    def __repr__(self) -> str:
        return "\n\n".join(table.text() for table in saved.tables(self))


def evaluate(
    model: PathLike | Any,
    corpus: Corpus | Any,
    *,
    against: PathLike | Any = None,
    metric: str | None = None,
    all_rows: bool = False,
    scheme: str = "or",
) -> ModelTest:
    """Test a model on labelled data. The keywords are the options of `compsent evaluate`.

    `model` and `against` are model files or fitted `TextClassifier` objects.
    """
    given = {"model": model, "corpus": corpus, "against": against}
    paths = {name: os.fspath(d) for name, d in given.items() if isinstance(d, str | os.PathLike)}
    models = [
        SavedModel(paths.get(name, name), classifier_of(given[name]))
        for name in ("model", "against")
        if given[name] is not None
    ]
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(corpus, like=models[0].as_corpus())
    corpus = corpus if all_rows else corpus.side("test")
    found = evaluate_models(models, corpus, metric=metric, scheme=Scheme(scheme))

    shown = {name: repr(paths[name]) if name in paths else name for name in given}
    arguments = [shown["model"], shown["corpus"]]
    arguments += [] if against is None else [f"against={shown['against']}"]
    arguments += _changed(evaluate, {"metric": metric, "all_rows": all_rows, "scheme": scheme})
    call = f"compsent.evaluate({', '.join(arguments)})"
    return ModelTest(found.judge, found.rows, call, [Path(p).absolute() for p in paths.values()])


def _call(paths: dict[str, str], backends: Backends, tested: bool, options: dict[str, Any]) -> str:
    """A call of `compare` without its defaults. Data that was not a path stands as a variable."""
    corpus, test = (repr(paths[name]) if name in paths else name for name in ("corpus", "test"))
    arguments = [corpus, repr(backends), *([f"test={test}"] if tested else [])]
    arguments += _changed(compare, options)
    return f"compsent.compare({', '.join(arguments)})"


def _changed(function: Callable[..., object], options: dict[str, Any]) -> list[str]:
    defaults = function.__kwdefaults__ or {}
    return [f"{key}={value!r}" for key, value in options.items() if value != defaults[key]]
