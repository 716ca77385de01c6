"""Classify text, sentiment first, by compression."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from compsent.api import Comparison, Interrupted, compare
    from compsent.backends.codecs.amdl import Codec
    from compsent.corpus import Corpus, read_corpus
    from compsent.errors import InputError
    from compsent.estimator import Attribution, CrossEntropyEstimator
    from compsent.hookspecs import hookimpl
    from compsent.prepared import HeldOut, Prepared
    from compsent.registry import create
    from compsent.scikit import TextClassifier, load

__version__ = "0.1.0"

__all__ = [
    "Attribution",
    "Codec",
    "Comparison",
    "Corpus",
    "CrossEntropyEstimator",
    "HeldOut",
    "InputError",
    "Interrupted",
    "Prepared",
    "TextClassifier",
    "compare",
    "create",
    "hookimpl",
    "load",
    "read_corpus",
]

# Imported on first use, so that the command line starts without NumPy or scikit-learn.
_HOMES = {
    "Attribution": "estimator",
    "Codec": "backends.codecs.amdl",
    "Corpus": "corpus",
    "CrossEntropyEstimator": "estimator",
    "HeldOut": "prepared",
    "InputError": "errors",
    "Prepared": "prepared",
    "TextClassifier": "scikit",
    "Comparison": "api",
    "Interrupted": "api",
    "compare": "api",
    "create": "registry",
    "hookimpl": "hookspecs",
    "load": "scikit",
    "read_corpus": "corpus",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'compsent' has no attribute {name!r}")
    return getattr(import_module(f"compsent.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
