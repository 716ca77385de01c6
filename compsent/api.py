"""`compsent.compare`, and a result that shows itself in a terminal or a notebook."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from compsent.classifier import Method
from compsent.corpus import Corpus, read_corpus
from compsent.evaluation.compare import Evaluation, evaluate
from compsent.evaluation.metrics import Scheme
from compsent.evaluation.running import Backends, Resources, entries
from compsent.report import comparison

if TYPE_CHECKING:
    import pandas as pd


class Comparison(Evaluation):
    """What `compare` found: `results` has the backends that finished, `failures` the others."""

    def to_dict(self) -> dict[str, Any]:
        """The document of `compsent compare --format json`."""
        return comparison.document(self)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas data frame with a row for each backend."""
        import pandas as pd

        return pd.DataFrame(map(comparison.figures, self.rows))

    def predictions(self) -> list[dict[str, Any]]:
        """Each backend's scores, ratio and label for each test document."""
        return list(comparison.predictions(self))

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
    folds: int | None = None,
    seed: int = 0,
    protocol: str = "default",
    case: str | None = None,
    positive: str | None = None,
    scheme: str = "or",
    jobs: int | None = None,
    client: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> Comparison:
    """Evaluate backends on the same folds. The keywords are the options of `compsent compare`.

    `corpus` and `test` are corpora, or anything that `read_corpus` takes. `backends` are specs
    and estimator objects, or a mapping from names to estimator objects. `client` is a Dask client
    or a scheduler's address. `progress` is called with the tasks done and the tasks in all.
    """
    method = Method.named(protocol, case, positive)
    rows = entries(backends, paper=method.paper)
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(corpus)
    if test is not None and not isinstance(test, Corpus):
        test = read_corpus(test, like=corpus)
    resources = Resources(jobs, client, progress)
    found = evaluate(
        corpus, rows, method, resources, test=test, folds=folds, seed=seed, scheme=Scheme(scheme)
    )
    result = Comparison(found.judge, found.rows)
    if result.interrupted:
        raise Interrupted(result)
    return result
