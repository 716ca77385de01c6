"""A decision rule as plain JSON, and back."""

from dataclasses import fields
from typing import Any

import numpy as np

from compsent.storage.format1 import Format1Logistic
from compsent.training.abstention import Outlook
from compsent.training.decision import Decision
from compsent.training.multi_label import FEATURES, LabelLogistic
from compsent.training.single_label import ClassLogistic
from compsent.training.thresholds import Thresholds

_HUGE = 1e100
_FORMS: dict[int, Any] = {1: Format1Logistic, 2: ClassLogistic, 3: LabelLogistic}
_SHARES = ("prior", "when_silent")


def describe_decision(decision: Decision) -> dict[str, Any]:
    """Its numbers, and which form of model they belong to."""
    form = next(number for number, kind in _FORMS.items() if isinstance(decision.model, kind))
    return {
        "model": {"form": form} | _numbers(decision.model),
        "thresholds": _numbers(decision.thresholds),
        "outlook": decision.outlook and _numbers(decision.outlook),
    }


def read_decision(stored: dict[str, Any], classes: int) -> Decision:
    """Raises ValueError unless the numbers are finite, and fit this many classes."""
    return Decision(
        _read(_FORMS[stored["model"]["form"]], stored["model"], classes),
        _read(Thresholds, stored["thresholds"], classes),
        stored["outlook"] and _read(Outlook, stored["outlook"], classes),
    )


def _numbers(part: object) -> dict[str, Any]:
    return {name: np.asarray(value).tolist() for name, value in vars(part).items()}


def _read(kind: Any, stored: dict[str, Any], classes: int) -> Any:
    shapes, values = {"calibration": (classes, 2), "shared": (FEATURES,)}, {}
    for field in fields(kind):
        numbers, is_number = np.array(stored[field.name], dtype=float), field.type in (float, bool)
        shape = () if is_number else shapes.get(field.name, (classes,))
        lowest = 0 if is_number or field.name in _SHARES else -_HUGE
        valid = numbers.shape == shape and ((numbers >= lowest) & (numbers < _HUGE)).all()
        if field.name == "spreads":
            valid &= (numbers > 0).all()
        elif field.name == "prior" and kind is LabelLogistic:
            valid &= ((numbers > 0) & (numbers < 1)).all()
        elif field.name in _SHARES:
            valid &= np.isclose(numbers.sum(), 1)
        if not valid:
            raise ValueError(f"its decision rule's {field.name} is not valid")
        values[field.name] = numbers.astype(field.type).item() if is_number else numbers
    return kind(**values)
