"""What the training documents may choose."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Each is also an option of the backend. They are chosen in this order."""

    emphasis: bool = True  # whether position and repeats get learnt weights
    c: float = 0.7
    ratio: float = 1.0  # from 0 to 1: how far a class's own naive Bayes ratio scales a context
    phrase_weight: float = 1.0
    piece_weight: float = 0.4  # beside a whole word, which has some twenty pieces
