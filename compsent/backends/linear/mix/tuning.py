"""Letting the training documents choose the settings.

One setting is changed at a time, and a change is kept only if its gain in cross-validation is
clearly more than chance. So a little data keeps the usual settings.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from compsent.arrays import Floats
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.settings import Settings
from compsent.backends.linear.mix.validation import Validation
from compsent.examples import Examples

_FEWEST_GROUPS = 100  # fewer can show no clear gain
_CLEAR = 2  # standard errors
_CLEAR_FOR_SEVERAL = 4  # a loss over many labels, most of them absent, follows F less closely
_WORTH_WHILE = 0.01  # of the loss
_FACTORS = {"c": 1 / 3, "phrase_weight": 1 / 1.5, "piece_weight": 1.6}  # a step, likelier way
_MOST_STEPS = 2

_MANY, _VERY_MANY = 12, 40  # classes


def choose_settings(
    documents: Documents, examples: Examples, texts: Sequence[str], given: Mapping[str, Any]
) -> Settings:
    """`documents` are those of the examples. The `given` settings stay as they are."""
    if len(examples.classes) >= _VERY_MANY:
        # Smoothing then swamps a class's counts, which validating on a few classes cannot show.
        given = {"ratio": 0.0, **given}
    settings = replace(usual_settings(documents, examples), **given)
    free = [name for name in vars(settings) if name not in given]
    if not free or len(examples) < _FEWEST_GROUPS:
        return settings
    validation = Validation(documents, examples, texts)
    if not validation.groups and "ratio" in free and len(examples.classes) >= _MANY:
        # The whole search's budget goes to the one setting that can cost ten points here.
        validation, free = Validation(documents, examples, texts, budgets=4), ["ratio"]
    if validation.groups < _FEWEST_GROUPS / 2:
        return settings
    losses = cache(validation.losses)
    errors = _CLEAR if examples.memberships is None else _CLEAR_FOR_SEVERAL
    for name in free:
        if name in _FACTORS:
            settings = _scale(settings, name, losses, errors)
            continue
        value = getattr(settings, name)
        other = replace(settings, **{name: type(value)(not value)})
        if is_clear_gain(losses(settings), losses(other), errors):
            settings = other
    return settings


def usual_settings(documents: Documents, examples: Examples) -> Settings:
    """Where the search starts."""
    classes, one_label = len(examples.classes), examples.memberships is None
    if not documents.are_short():
        return Settings()
    short = Settings(emphasis=False)  # an eighth is a word or two, and says little
    if classes == 2:
        return replace(short, piece_weight=0.6)
    if not one_label:
        return short
    if classes < _MANY:
        return replace(short, c=1.4)
    # A class's own counts are too few for a ratio, and few of its phrases come again.
    return replace(short, c=1.4, ratio=0.0, phrase_weight=0.7, piece_weight=0.6)


def is_clear_gain(before: Floats, after: Floats, standard_errors: float = _CLEAR) -> bool:
    """By a paired t-test of the same groups' losses."""
    gains = before - after
    chance = standard_errors * np.sqrt(np.sum((gains - gains.mean()) ** 2))
    return bool(gains.sum() > max(chance, _WORTH_WHILE * before.sum()))


def _scale(
    settings: Settings, name: str, losses: Callable[[Settings], Floats], errors: float
) -> Settings:
    """Step downhill in one setting, for as long as each step is a clear gain."""

    def stepped(start: Settings, factor: float) -> Settings:
        return replace(start, **{name: getattr(start, name) * factor})

    factor = _FACTORS[name]
    if losses(stepped(settings, factor)).sum() > losses(settings).sum():
        factor = 1 / factor
    for _ in range(_MOST_STEPS):
        further = stepped(settings, factor)
        if not is_clear_gain(losses(settings), losses(further), errors):
            break
        settings = further
    return settings
