"""The built-in backends, registered through the same hook as anybody else's."""

from compsent.registry.hook import hookimpl

_CLASSES: dict[str, str] = {
    # Character contexts
    "c": "contexts.votes:C",
    "ck": "contexts.votes:Ck",
    "fk": "contexts.votes:Fk",
    "ppm": "contexts.ppm:Ppm",
    # Compressors
    "ppmd": "codecs.ppmd:Ppmd",
    "zlib": "codecs.zlib:Zlib",
    "bz2": "codecs.bz2:Bz2",
    "lzma": "codecs.lzma:Lzma",
    "zstd": "codecs.zstd:Zstd",
    "brotli": "codecs.brotli:Brotli",
    # Linear models of words
    "mix": "linear.mix.backend:Mix",
    "svm": "linear.svm:Svm",
    "nbsvm": "linear.nbsvm:Nbsvm",
    "romip": "linear.romip:Romip",
}


@hookimpl
def compsent_backends() -> dict[str, str]:
    return {name: f"compsent.backends.{path}" for name, path in _CLASSES.items()}
