"""The terms of Chetviorkin's classifier: lemmas, signed by the polarity influencers before them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import State
from compsent.backends.words.bags import Analyser, Terms
from compsent.backends.words.languages import lemmatiser
from compsent.backends.words.tokens import Tokens, number, tokenise
from compsent.backends.words.vocabulary import NO_PREFIX, pack, term_keys, unpack
from compsent.errors import InputError
from compsent.options import read_documents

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

    def terms(self, tokens: Tokens) -> Terms:
        lemmas = map(lemmatiser(self.language), tokens.forms)
        words, places = number([*lemmas, "", "-", "+"])
        no_word, minus, plus = places[-3:]
        ids = places[tokens.ids]
        is_word = ids != no_word
        reverses = np.array([word in self.reversers for word in words])[ids]
        intensifies = np.array([word in self.intensifiers for word in words])[ids]
        word_follows = np.append(is_word[1:] & (tokens.owners[1:] == tokens.owners[:-1]), False)

        last = np.flatnonzero(~((reverses | intensifies) & word_follows))
        first = np.append(0, last + 1)[:-1]
        first, last = first[is_word[last]], last[is_word[last]]
        reversers_before = np.append(0, reverses.cumsum())
        odd = (reversers_before[last] - reversers_before[first]) % 2
        signs = np.where(first == last, NO_PREFIX, np.where(odd, minus, plus))
        return Terms(words, term_keys(signs, ids[last]), first, last)

    def state(self) -> State:
        return {
            "language": pack([self.language]),
            "reversers": pack(sorted(self.reversers)),
            "intensifiers": pack(sorted(self.intensifiers)),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        lists = (frozenset(unpack(state[name])) for name in ("reversers", "intensifiers"))
        return cls(unpack(state["language"])[0], *lists)


def lemma_of(entry: str, language: str) -> str:
    """The lemma of an entry in a word list, or "" if the entry is not one word."""
    tokens = tokenise([entry])
    return lemmatiser(language)(tokens.forms[0]) if len(tokens.ids) == 1 else ""
