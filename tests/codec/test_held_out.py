import numpy as np
import pytest

import compsent
from compsent import Examples


class Remembering(compsent.Codec):
    """A document costs nothing if its last word is in the shard, and else the shard's offset."""

    auto_count, auto_least, auto_whole = 16, 400, 0
    primed = ()

    def compress(self, data):
        return data

    def prime(self, history):
        type(self).primed += (history,)
        return lambda document: 0 if document.split()[-1] in history else 100 + sum(history) % 7


def held_out(sizes, group=1):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.arange(len(labels))
    texts = [f"{row:04} <{row // group:04}>" for row in rows]
    Remembering.primed = ()
    prepared = Remembering().prepare(texts)
    examples = Examples.of(rows, labels.tolist(), rows // group)
    return prepared, examples, prepared.hold_out(examples)


@pytest.mark.parametrize("sizes", [(300, 300), (300, 300, 20), (20, 20)])
@pytest.mark.parametrize("group", [1, 2, 10])
def test_no_shard_that_scores_a_document_holds_its_group(sizes, group):
    prepared, _, found = held_out(sizes, group)
    assert found.scores.min() * len(prepared.texts[0]) >= 100
    assert prepared.estimate(found.positions).min() * len(prepared.texts[0]) < 100


def test_the_rule_learns_from_the_shards_that_test_documents_meet():
    prepared, examples, found = held_out((300, 300))
    unseen = prepared.fitted().estimate(["9999 <9999>"])[0]
    other = 1 - examples.targets[found.positions]
    np.testing.assert_allclose(found.scores[np.arange(len(other)), other], unseen[other])
    prepared.hold_out(examples)
    assert list(Remembering.primed) == [shard.text for shard in prepared.fitted().shards]


def test_only_a_class_of_one_shard_is_cut_again():
    prepared, _, _ = held_out((300, 300, 20))
    again = set(Remembering.primed) - {shard.text for shard in prepared.fitted().shards}
    assert again
    assert all(int(line[:4]) >= 600 for text in again for line in text.splitlines())
