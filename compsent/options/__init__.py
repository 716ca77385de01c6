"""Typed, checked backend options, declared as class attributes of an estimator."""

from compsent.options.files import File, ModelName, read_columns, read_documents
from compsent.options.kinds import Choice, Flag, Integer, Option, OrWord, Real, Size

__all__ = [
    "Choice",
    "File",
    "Flag",
    "Integer",
    "ModelName",
    "Option",
    "OrWord",
    "Real",
    "Size",
    "read_columns",
    "read_documents",
]
