"""Copies of a text, and the groups of documents that must stay together."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from compsent.arrays import Rows, numbered, take
from compsent.corpus import near_copies

_LARGEST_GROUP = 0.1  # of the distinct texts; past this, texts that are alike are a template
_BATCH = 2**17  # bytes, which stay in the processor's cache


@dataclass(frozen=True)
class Grouping:
    """Three numbers for each of some rows, each shared by more rows than the one before."""

    equal: Rows  # by copies
    alike: Rows  # by near copies too
    together: Rows  # by the rows of a given group too: these must stay together

    def take(self, positions: Rows) -> "Grouping":
        return Grouping(self.equal[positions], self.alike[positions], self.together[positions])


class Copies:
    """Finds the copies, and with `near` the near copies, among any rows of some cleaned texts."""

    digests: Rows
    """Equal for copies: texts that differ only in case, spacing and punctuation."""

    def __init__(self, texts: Sequence[str], *, near: bool = True) -> None:
        self.texts = texts
        digests, signatures, batch, size = [], [], [], 0
        for text in texts:
            words = near_copies.plain_words(text)
            # A text of punctuation alone, such as ":)", is a copy only of itself.
            letters = words.translate(None, b" ") or text.encode(errors="surrogatepass")
            digests.append(blake2b(letters, digest_size=8).digest())
            batch.append(words if near else b"")
            size += len(batch[-1])
            if size >= _BATCH:
                signatures.append(near_copies.signatures(batch))
                batch, size = [], 0
        self.digests = np.frombuffer(b"".join(digests), "<i8").astype(np.intp)
        self._signatures = np.concatenate([*signatures, near_copies.signatures(batch)])

    def grouping(self, rows: Rows, given: Sequence[str] | None = None) -> Grouping:
        """The `groups` of these rows, without and with those that are given."""
        alike = self.groups(rows)
        return Grouping(self.digests[rows], alike, self.groups(rows, given) if given else alike)

    def groups(self, rows: Rows, given: Sequence[str] | None = None) -> Rows:
        """A number for each of these rows, which its copies and its `given` group share.

        `given` names a group, or "" for none, for each of all the texts. The groups depend on
        these rows alone, and not on their order.
        """
        digests = self.digests[rows].tolist()
        names = take(given, rows) if given else [""] * len(rows)
        seeds = numbered(name or digest for name, digest in zip(names, digests, strict=True))
        # One row stands for all the copies in one given group.
        distinct = dict(zip(zip(digests, names, strict=True), range(len(rows)), strict=True))
        chosen = np.array([distinct[key] for key in sorted(distinct)], dtype=np.intp)
        largest = max(2, _LARGEST_GROUP * len(chosen))
        sets = _DisjointSets(np.bincount(seeds[chosen]).tolist(), largest)
        self._join_copies(rows[chosen], seeds[chosen].tolist(), sets)
        return numbered(map(sets.root, seeds.tolist()))

    def _join_copies(self, rows: Rows, members: list[int], sets: "_DisjointSets") -> None:
        """`rows` are in the order of their digests, and `members` are their places in `sets`."""
        for place in np.flatnonzero(np.diff(self.digests[rows]) == 0).tolist():
            if sets.can_join(members[place], members[place + 1]):
                sets.join(members[place], members[place + 1])
        texts = take(self.texts, rows)
        for one, other in near_copies.candidates(self._signatures[rows]).tolist():
            joinable = sets.can_join(members[one], members[other])
            if joinable and near_copies.are_near(texts[one], texts[other]):
                sets.join(members[one], members[other])


class _DisjointSets:
    """Union-find, in which no union may grow past `largest`."""

    def __init__(self, sizes: list[int], largest: float) -> None:
        self._parents, self._sizes, self._largest = list(range(len(sizes))), sizes, largest

    def root(self, member: int) -> int:
        while self._parents[member] != member:
            member = self._parents[member]
        return member

    def can_join(self, one: int, other: int) -> bool:
        one, other = self.root(one), self.root(other)
        return one != other and self._sizes[one] + self._sizes[other] <= self._largest

    def join(self, one: int, other: int) -> None:
        smaller, larger = sorted(map(self.root, (one, other)), key=self._sizes.__getitem__)
        self._parents[smaller] = larger
        self._sizes[larger] += self._sizes[smaller]
