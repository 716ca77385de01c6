"""The built-in backends, registered through the same hook as anybody else's."""

from compsent.hookspecs import hookimpl

_CLASSES: dict[str, str] = {
    # Character contexts
    "c": "contexts.votes:C",
    "ck": "contexts.votes:Ck",
    "fk": "contexts.votes:Fk",
    "mix": "contexts.mix.backend:Mix",
    # Compressors
    "zlib": "codecs.zlib:Zlib",
    # Words
    "svm": "words.svm:Svm",
    "nbsvm": "words.nbsvm:Nbsvm",
    "romip": "words.romip:Romip",
}


@hookimpl
def compsent_backends() -> dict[str, str]:
    return {name: f"{__name__}.{path}" for name, path in _CLASSES.items()}
