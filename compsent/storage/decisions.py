"""A decision rule as plain JSON, and back."""

from dataclasses import fields
from typing import Any

import numpy as np

from compsent.storage.format1 import Format1Decision
from compsent.training.decision import Decision, LogisticDecision

_HUGE = 1e100
_FORMS: dict[int, Any] = {1: Format1Decision, 2: LogisticDecision}


def describe_decision(decision: Decision) -> dict[str, Any]:
    """Its numbers, and which form of rule they belong to."""
    form = next(number for number, kind in _FORMS.items() if isinstance(decision, kind))
    return {"form": form} | {k: np.asarray(v).tolist() for k, v in vars(decision).items()}


def read_decision(stored: dict[str, Any], classes: int) -> Decision:
    """Raises ValueError unless the numbers are finite, and fit this many classes."""
    kind, values = _FORMS[stored["form"]], {}
    for field in fields(kind):
        numbers = np.array(stored[field.name], dtype=float)
        is_number = field.type in (float, bool)
        shape = () if is_number else (classes, 2) if field.name == "calibration" else (classes,)
        are_shares = field.name in ("prior", "when_silent")
        lowest = 0 if is_number or are_shares else -_HUGE
        valid = numbers.shape == shape and ((numbers >= lowest) & (numbers < _HUGE)).all()
        if not valid or (are_shares and not np.isclose(numbers.sum(), 1)):
            raise ValueError(f"its decision rule's {field.name} is not valid")
        values[field.name] = numbers.astype(field.type).item() if is_number else numbers
    decision: Decision = kind(**values)
    return decision
