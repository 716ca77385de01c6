"""The ways in which Python callers name a trained model."""

import os

from compsent.errors import InputError
from compsent.storage import model_file
from compsent.training.classifier import Classifier


def classifier_of(model: object) -> Classifier:
    """That of a model file, or of a fitted `TextClassifier`."""
    if isinstance(model, str | os.PathLike):
        return model_file.load(model)
    if not isinstance(classifier := getattr(model, "classifier_", None), Classifier):
        raise InputError(f"{model!r:.60} is no model; give a model file or a fitted TextClassifier")
    return classifier
