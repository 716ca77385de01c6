"""From labelled rows to the examples that a backend learns from.

Copies add nothing to learn, but swell their class's counts and crowd its text out of a codec's
shards. So the learnt rule trains without them. The other rules are the literature's, and take
every row.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from compsent.arrays import Rows, lengths_of, numbered, take
from compsent.corpus.copies import Grouping
from compsent.examples import Examples
from compsent.training.method import Rule

_A_HANDFUL = 24  # of texts; of so few, only repeats reach a backend's minimum counts
_MOST_NEAR_COPIES = 0.2  # of a class; fewer do no harm, and each has some words of its own
_ONE_IN = 10  # of a large set of near copies is kept, as it may be a template


def select_examples(
    texts: Sequence[str], rows: Rows, labels: Sequence[Any], grouping: Grouping, rule: Rule
) -> Examples:
    """`labels` and `grouping` are those of the rows."""
    examples = Examples.of(rows, labels, grouping.together)
    if rule != "learnt" or len(np.unique(grouping.alike)) == len(rows):
        return examples
    # The shortest of several copies is most likely the original.
    by_length = np.argsort(lengths_of(take(texts, rows)), kind="stable")
    targets = examples.targets
    if examples.memberships is not None:  # each set of labels stands for a class
        targets = numbered(map(bytes, examples.memberships))
    copies = _copies(by_length, grouping.equal, targets)
    if len(copies) < _A_HANDFUL:
        times = min(map(len, copies))
        kept = np.concatenate([positions[:times] for positions in copies])
    else:
        kept = _thinned(np.array([positions[0] for positions in copies]), grouping.alike, targets)
    chosen = examples.take(np.sort(kept))
    return Examples.of(chosen.rows, chosen.labels, numbered(chosen.groups.tolist()))


def _copies(positions: Rows, equal: Rows, targets: Rows) -> list[list[int]]:
    """The positions of each text under each of its labels.

    A label that a text has under half as often as another is taken for a slip.
    """
    keys = zip(equal[positions].tolist(), targets[positions].tolist(), strict=True)
    found = _gather(keys, positions)
    commonest: Counter[int] = Counter()
    for (text, _), own in found.items():
        commonest[text] = max(commonest[text], len(own))
    sound = {key for key, own in found.items() if 2 * len(own) >= commonest[key[0]]}
    attested = {target for _, target in sound}
    return [own for key, own in found.items() if key in sound or key[1] not in attested]


def _thinned(positions: Rows, alike: Rows, targets: Rows) -> Rows:
    """Less the near copies of the classes that have many.

    Near copies with different labels all stay: the words in which they differ are what matters.
    """
    spare = np.zeros(len(targets), dtype=bool)
    for own in _gather(alike[positions].tolist(), positions).values():
        if len(own) > 1 and len(set(targets[own].tolist())) == 1:
            spare[own] = True
            spare[own[::_ONE_IN]] = False
    shares = np.bincount(targets, spare) / np.bincount(targets[positions])
    spare &= (shares > _MOST_NEAR_COPIES)[targets]
    kept = positions[~spare[positions]]
    return kept if len(kept) >= _A_HANDFUL else positions


def _gather(keys: Iterable[Hashable], positions: Rows) -> dict[Any, list[int]]:
    found: dict[Any, list[int]] = {}
    for key, position in zip(keys, positions.tolist(), strict=True):
        found.setdefault(key, []).append(position)
    return found
