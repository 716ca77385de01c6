"""The usual names of columns, and finding the column that a user names."""

import re
import unicodedata
from collections.abc import Sequence

from compsent.corpus.cells import listed, quoted
from compsent.errors import InputError


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


TEXT = _names(
    "text texts review reviews content body sentence tweet comment comments message document"
    " feedback phrase utterance word reviewtext texte texto текст отзыв слово 文本 评论"
)
LABEL = _names("label labels class sentiment polarity target y метка класс тональность 标签")
RATING = _names("rating ratings star stars score rate overall оценка рейтинг 评分")
TOPIC = _names("category topic tag tags intent emotion категория тема")
FOLD = _names("fold kfold")
SPLIT = _names("split sheet set subset partition")
QUALIFIERS = _names("customer user product movie full raw clean cleaned original input true gold")
USUAL = TEXT | LABEL | RATING | TOPIC | FOLD | {"split", "id"}


def words(name: str) -> list[str]:
    """`ReviewText`, `review_text` and ` Review text` all give review, text."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def head_word(name: str) -> str:
    """What a column holds: `rating` in `User rating 2 (1-5)`, `id` in `tweet_id`."""
    found = [word for word in words(re.sub(r"[(\[（].*", "", name)) if not word.isdigit()]
    return found[-1] if found else ""


def same_name(one: str, other: str) -> bool:
    """Equal but for letter case, spaces and punctuation."""
    return "".join(words(one)) == "".join(words(other)) != ""


def find_column(name: str | int, columns: Sequence[str], source: str) -> str:
    """The column with this name, however it is spelt, or else with this number from 1."""
    name = str(name)
    if name in columns:
        return name
    matches = [column for column in columns if same_name(name, column)]
    if len(matches) == 1:
        return matches[0]
    if name.isdecimal() and 1 <= int(name[:9]) <= len(columns):
        return columns[int(name) - 1]
    choices = listed(map(quoted, columns), 30) or "none"
    raise InputError(f"{source} has no column {quoted(name)}; its columns are {choices}")
