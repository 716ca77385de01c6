"""The `embed` backend for compsent: a frozen sentence encoder, and kernel ridge on its vectors."""

from compsent import hookimpl


@hookimpl
def compsent_backends() -> dict[str, str]:
    return {"embed": "compsent_embed.backend:EmbedEstimator"}
