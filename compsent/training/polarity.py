"""Which of two classes is the positive one, to judge by their names."""

import re
from collections.abc import Sequence

_POSITIVE = (
    "+ pos positive good great excellent happy joy love like liked satisfied favorable favourable "
    "recommended fresh up high better best yes y true agree approve approved pro bullish "
    "positiv gut ja positif bon oui positivo bueno bom sí "
    "да хорошо хороший позитив позитивный положительный 正面 好评 积极 好 👍"
)
_NEGATIVE = (
    "- neg negative bad poor terrible sad sadness angry anger hate dislike disliked rotten down "
    "low worse worst no n false disagree reject rejected con bearish "
    "negativ schlecht nein négatif mauvais non negativo malo ruim "
    "нет плохо плохой негатив негативный отрицательный 负面 差评 消极 差 👎"
)
_LEANINGS = dict.fromkeys(_POSITIVE.split(), 1) | dict.fromkeys(_NEGATIVE.split(), -1)
_NEGATION = re.compile(r"(not|non|no|un|in|ir|dis|не)[\s_-]*")


def usual_positive(classes: Sequence[object]) -> int:
    """The position of the larger number, the unnegated name or the kinder word; else the last."""
    first, second = (str(label).casefold() for label in classes)
    try:
        return int(float(second) > float(first))
    except ValueError:
        pass
    for position, (plain, other) in enumerate([(first, second), (second, first)]):
        if other.endswith(plain) and _NEGATION.fullmatch(other.removesuffix(plain)):
            return position if _leaning(plain) >= 0 else 1 - position
    return int(_leaning(second) >= _leaning(first))


def _leaning(name: str) -> int:
    return sum(_LEANINGS.get(word, 0) for word in re.split(r"[\s_]+|(?<=\w)-", name))
