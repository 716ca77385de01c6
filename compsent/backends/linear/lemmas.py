"""The terms of Chetviorkin's classifier: lemmas, signed by the polarity influencers before them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from compsent.arrays import State
from compsent.backends.linear.languages import Language, lemmatiser
from compsent.backends.linear.terms import NO_PREFIX, Analyser, Terms, term_keys
from compsent.backends.linear.tokens import Tokens, pack, tokenise, unpack
from compsent.errors import InputError
from compsent.options import read_documents

_MOST_KEPT = 2**18  # lemmas, which are slow to look up

_REVERSERS = {
    "ru": "не нет",
    "en": "not no never without hardly",
}
_INTENSIFIERS = {
    "ru": "полный очень сильно такой просто абсолютно настолько самый",
    "en": "very really so such simply absolutely totally completely utterly extremely most",
}


@dataclass(frozen=True)
class Lemmas(Analyser):
    """Lemmas without punctuation. "not good" is the one term -good, and "very good" is +good.

    In a run of influencers, an odd number of reversers gives minus: "not very good" is -good.
    An influencer with no word straight after it is an ordinary word.
    """

    language: str
    reversers: frozenset[str] = frozenset()
    intensifiers: frozenset[str] = frozenset()
    _looked_up: dict[str, str] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def with_influencers(cls, language: str, source: str = "auto") -> Self:
        """`source` is `auto` for the language's own list, `none`, or a file."""
        if source == "none":
            return cls(language)
        if source == "auto":
            lists = (_REVERSERS.get(language, ""), _INTENSIFIERS.get(language, ""))
            return cls(language, *(frozenset(words.split()) for words in lists))
        signed: dict[str, set[str]] = {"-": set(), "+": set()}
        for line in filter(None, map(str.strip, read_documents(source))):
            lemma = lemma_of(line[1:], language)
            if line[0] not in signed or not lemma:
                raise InputError(
                    f"{source}: {line[:40]!r} is not an influencer; "
                    "write a sign and one word on each line, such as -not or +very"
                )
            signed[line[0]].add(lemma)
        return cls(language, frozenset(signed["-"]), frozenset(signed["+"]))

    def lemmas(self, forms: Sequence[str]) -> list[str]:
        """The lemma of each token, or "" for one that is no word."""
        known, look_up = self._looked_up, lemmatiser(self.language)
        if len(known) > _MOST_KEPT:
            known.clear()
        return [known.get(form) or known.setdefault(form, look_up(form)) for form in forms]

    def terms(self, tokens: Tokens) -> Terms:
        words, ids = [*self.lemmas(tokens.forms), "-", "+"], tokens.ids
        minus, plus = len(words) - 2, len(words) - 1
        is_word = np.array([word != "" for word in words])[ids]
        reverses = np.array([word in self.reversers for word in words])[ids]
        intensifies = np.array([word in self.intensifiers for word in words])[ids]
        word_follows = np.append(is_word[1:] & (tokens.owners[1:] == tokens.owners[:-1]), False)

        last = np.flatnonzero(~((reverses | intensifies) & word_follows))
        first = np.append(0, last + 1)[:-1]
        first, last = first[is_word[last]], last[is_word[last]]
        reversers_before = np.append(0, reverses.cumsum())
        odd = (reversers_before[last] - reversers_before[first]) % 2
        signs = np.where(first == last, NO_PREFIX, np.where(odd, minus, plus))
        return Terms(term_keys(words, signs, ids[last]), first, last)

    def state(self) -> State:
        return {
            "language": pack([self.language]),
            "reversers": pack(sorted(self.reversers)),
            "intensifiers": pack(sorted(self.intensifiers)),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        lists = (frozenset(unpack(state[name])) for name in ("reversers", "intensifiers"))
        return cls(Language("auto", "").parse(unpack(state["language"])[0]), *lists)


def lemma_of(entry: str, language: str) -> str:
    """The lemma of an entry in a word list, or "" if the entry is not one word."""
    tokens = tokenise([entry])
    return lemmatiser(language)(tokens.forms[0]) if len(tokens.ids) == 1 else ""
