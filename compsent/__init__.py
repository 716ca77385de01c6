"""Classify text, sentiment first, by compression."""

from importlib import import_module
from typing import TYPE_CHECKING

from compsent.version import __version__ as __version__

if TYPE_CHECKING:
    from compsent.api import Comparison, Interrupted, compare, evaluate
    from compsent.auditing.api import audit
    from compsent.codec.amdl import Codec
    from compsent.codec.program import Program
    from compsent.corpus import Corpus, read_corpus
    from compsent.errors import InputError, ModelWarning
    from compsent.estimator import Attribution, CrossEntropyEstimator
    from compsent.examples import Examples
    from compsent.lexicon.ranking import Lexicon, opinion_words
    from compsent.prepared import HeldOut, Prepared
    from compsent.registry.hook import hookimpl
    from compsent.registry.specs import create
    from compsent.scikit import TextClassifier, load
    from compsent.serving.explaining import explain
    from compsent.serving.predicting import predict
    from compsent.studying import Study, study

__all__ = [
    "Attribution",
    "Codec",
    "Comparison",
    "Corpus",
    "CrossEntropyEstimator",
    "Examples",
    "HeldOut",
    "InputError",
    "Interrupted",
    "Lexicon",
    "ModelWarning",
    "Prepared",
    "Program",
    "Study",
    "TextClassifier",
    "audit",
    "compare",
    "create",
    "evaluate",
    "explain",
    "hookimpl",
    "load",
    "opinion_words",
    "predict",
    "read_corpus",
    "study",
]

# Imported on first use, so that the command line starts without NumPy or scikit-learn.
_HOMES = {
    "Attribution": "estimator",
    "Codec": "codec.amdl",
    "Corpus": "corpus",
    "CrossEntropyEstimator": "estimator",
    "Examples": "examples",
    "HeldOut": "prepared",
    "InputError": "errors",
    "Lexicon": "lexicon.ranking",
    "ModelWarning": "errors",
    "Prepared": "prepared",
    "Program": "codec.program",
    "TextClassifier": "scikit",
    "Comparison": "api",
    "Interrupted": "api",
    "audit": "auditing.api",
    "compare": "api",
    "create": "registry.specs",
    "explain": "serving.explaining",
    "evaluate": "api",
    "hookimpl": "registry.hook",
    "load": "scikit",
    "opinion_words": "lexicon.ranking",
    "predict": "serving.predicting",
    "read_corpus": "corpus",
    "Study": "studying",
    "study": "studying",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'compsent' has no attribute {name!r}")
    return getattr(import_module(f"compsent.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
