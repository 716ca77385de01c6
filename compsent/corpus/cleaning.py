"""The one step between a text as read and the text that a backend sees."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from html import unescape
from typing import Literal

from compsent.errors import InputError

# Only real elements count, and attributes need values: `<grin>` and `a <b and c> d` are text.
_BLOCK = "br|p|div|li|ul|ol|dl|dt|dd|h[1-6]|hr|table|thead|tbody|tr|td|th|blockquote|pre"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|strike|del|ins|mark|code|tt|cite|abbr"
    "|center|wbr|html|head|title|meta|body"
)
_ATTRIBUTE = r"""\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
_TAG = re.compile(rf"</?(?ai:({_BLOCK})|{_INLINE})(?:{_ATTRIBUTE})*+\s*+/?>")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "upper": str.upper, "keep": str}


@dataclass(frozen=True)
class Cleaning:
    """Call it on a text. Models store these fields, so what a value does must never change."""

    case: Literal["lower", "upper", "keep"] = "lower"
    unicode_form: Literal["NFC", "NFKC"] = "NFC"
    strip_html: bool = True
    enabled: bool = True  # if not, the text stays exactly as read

    def __post_init__(self) -> None:
        if self.case not in tuple(_CASES):
            raise InputError(f"case must be lower, upper or keep, not {self.case!r}")
        if self.unicode_form not in ("NFC", "NFKC"):
            raise InputError(f"unicode_form must be NFC or NFKC, not {self.unicode_form!r}")

    def __call__(self, text: str) -> str:
        if not self.enabled:
            return text
        if self.strip_html:
            text = _without_html(text)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():
            text = unicodedata.normalize(self.unicode_form, _encodable(text)).replace("\xa0", " ")
        return self.recased(text.strip())

    def recased(self, text: str) -> str:
        """The last step alone."""
        return _CASES[self.case](text)


def _without_html(text: str) -> str:
    if "<" in text:
        text = text.replace("<br />", "\n")  # by far the commonest tag, and quicker this way
    if "<" in text:
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    return text


def _encodable(text: str) -> str:
    """JSON can hold half an emoji, which UTF-8 cannot."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
