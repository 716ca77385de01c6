"""Limits far above real use, so that a wrong or hostile file is refused quickly."""

from compsent.errors import InputError

MAX_BYTES = 1_000_000_000  # of one source, decompressed
MAX_LINES = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000  # of a table, the empty ones included
MAX_WORKBOOK = 1_500_000_000  # bytes of memory while it is opened
MAX_DOCUMENT = 50_000_000  # characters
MAX_CLASSES = 1_000


def check_limit(amount: int, limit: int, unit: str, place: str) -> None:
    """Refuse an `amount` of `unit` that is past its limit."""
    if amount > limit:
        raise InputError(f"{place} is past the limit of {limit:,} {unit}; use a part of it")
