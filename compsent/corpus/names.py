"""The usual names of columns and of a split's parts, and finding the column that a user names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from compsent.corpus.cells import is_number, listed, quoted, spell
from compsent.errors import InputError


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


TEXT = _names(
    "text texts review reviews content body sentence sentences tweet tweets comment comments"
    " message document feedback phrase utterance word reviewtext texte texto текст отзыв слово"
    " 文本 评论"
)
LABEL = _names("label labels class sentiment polarity target y cats метка класс тональность 标签")
RATING = _names("rating ratings star stars score rate overall оценка рейтинг 评分")
TOPIC = _names("category categories topic topics tag tags intent intents emotion категория тема")
FOLD = _names("fold kfold")
SPLIT = _names("split sheet set subset partition")
# Facts about a row. `at` is for created_at.
METADATA = _names(
    "id idx date time timestamp at url email user username author annotator origin"
    " file filename path domain"
)
USUAL = TEXT | LABEL | RATING | TOPIC | FOLD | METADATA | _names("split group title name index")
_QUALIFIERS = _names("customer product movie full raw clean cleaned original input true gold")

PARTS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing"), "test"),
    **dict.fromkeys(("dev", "val", "valid", "validation", "eval"), "dev"),
}


@lru_cache(maxsize=1000)
def words(name: str) -> tuple[str, ...]:
    """`ReviewText`, `review_text` and ` Review text` all give review, text."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def head_word(name: str) -> str:
    """What a column holds: `rating` in `User rating 2 (1-5)`, `id` in `tweet_id`."""
    found = [word for word in words(re.sub(r"[(\[（].*", "", name)) if not word.isdigit()]
    return found[-1] if found else ""


def plain_name(name: str) -> str:
    """Without letter case, spaces and punctuation."""
    return "".join(words(name)) or name


def part_in(name: str) -> str | None:
    """The part of a split that a file or key is named after: `val` in `val_text.txt`."""
    return next((word for word in reversed(words(name)) if word in PARTS), None)


def could_be_name(cell: str) -> bool:
    """It is neither a sentence nor a number."""
    is_sentence = cell.endswith((".", "!", "。", "！")) or len(cell.split()) > 4
    return len(cell) <= 40 and not is_sentence and not is_number(cell)


def is_usual(cell: str) -> bool:
    """`Review` or `review_text`, but not the document `Great review`."""
    cell = cell.strip()
    if not could_be_name(cell) or head_word(cell) not in USUAL:
        return False
    return " " not in cell or (USUAL | _QUALIFIERS).issuperset(words(cell.partition("(")[0])[:-1])


def column_names(header: Sequence[object]) -> list[str]:
    """Distinct names. Columns that have no name, or share one, are told apart by their numbers."""
    given = [spell(name).strip() for name in header]
    counts = Counter(given)
    return [
        f"column {number}" if not name else name if counts[name] == 1 else f"{name} {number}"
        for number, name in enumerate(given, 1)
    ]


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def match_column(name: str, columns: Sequence[str]) -> str | None:
    """The one column with this name, however it is spelt."""
    matches = [column for column in columns if plain_name(column) == plain_name(name)]
    return name if name in columns else matches[0] if len(matches) == 1 else None


def find_column(name: str, columns: Sequence[str], source: str) -> str:
    """The column with this name, or else with this number from 1."""
    if column := match_column(name, columns):
        return column
    if name.isdecimal() and 1 <= int(name[:9]) <= len(columns):
        return columns[int(name) - 1]
    choices = listed(map(quoted, columns), 30) or "none"
    raise InputError(f"{source} has no column {quoted(name)}; its columns are {choices}")
