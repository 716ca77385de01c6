"""The built-in backends, registered through the same hook as anybody else's."""

from compsent.hookspecs import hookimpl

_CLASSES: dict[str, str] = {
    # Character contexts
    # Compressors
    "zlib": "codecs.zlib:Zlib",
    # Words
}


@hookimpl
def compsent_backends() -> dict[str, str]:
    return {name: f"{__name__}.{path}" for name, path in _CLASSES.items()}
