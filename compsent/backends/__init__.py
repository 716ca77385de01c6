"""The built-in backends, registered through the same hook as anybody else's."""

from compsent.hookspecs import hookimpl

_CLASSES: dict[str, str] = {
    # Character contexts
    "c": "contexts.votes:C",
    "ck": "contexts.votes:Ck",
    "fk": "contexts.votes:Fk",
    "ppm": "contexts.ppm:Ppm",
    "mix": "contexts.mix.backend:Mix",
    # Compressors
    "ppmd": "codecs.ppmd:Ppmd",
    "zlib": "codecs.zlib:Zlib",
    "bz2": "codecs.bz2:Bz2",
    "lzma": "codecs.lzma:Lzma",
    "zstd": "codecs.zstd:Zstd",
    "brotli": "codecs.brotli:Brotli",
    # Words
    "svm": "words.svm:Svm",
    "nbsvm": "words.nbsvm:Nbsvm",
    "romip": "words.romip:Romip",
}


@hookimpl
def compsent_backends() -> dict[str, str]:
    return {name: f"{__name__}.{path}" for name, path in _CLASSES.items()}
