"""The `lm` backend for compsent: a causal language model as the compressor."""

from compsent import hookimpl


@hookimpl
def compsent_backends() -> dict[str, str]:
    return {"lm": "compsent_lm.backend:LmEstimator"}
