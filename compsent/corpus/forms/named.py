"""Corpora known by name."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from compsent.corpus.forms.objects import from_items, read_json
from compsent.corpus.records import Hints, Origin, Records
from compsent.errors import InputError

POLARITY_HOME = "https://www.cs.cornell.edu/people/pabo/movie-review-data"
POLARITY_ARCHIVE = "review_polarity.tar.gz"
POLARITY_SHA256 = "fc0dccc2671af5db3c5d8f81f77a1ebfec953ecdd422334062df61ede36b2179"

DEMO = "the built-in demo corpus (model-written, model-labelled)"


def demo() -> Records:
    with (Path(__file__).parents[1] / "demo.jsonl").open(encoding="utf-8") as file:
        records = read_json(iter(file.readlines()), DEMO, Hints())
    records.form = ""
    return records


def polarity() -> Records:
    """Pang and Lee's movie reviews. A file cvNNN belongs to their fold NNN // 100."""
    import tarfile

    reviews = []
    with tarfile.open(_fetch_polarity()) as archive:
        for member in archive:
            name = re.fullmatch(r"txt_sentoken/(neg|pos)/cv(\d)\d\d_\d+\.txt", member.name)
            if name and (file := archive.extractfile(member)):
                text = file.read().decode("latin-1")
                reviews.append({"text": text, "label": name[1], "fold": name[2], "file": name[0]})
    reviews.sort(key=lambda review: review["file"])
    return from_items(reviews, "polarity v2.0 (Pang and Lee 2004)", "", Origin("document"))


def _fetch_polarity() -> str:
    import pooch

    cache = Path(os.environ.get("COMPSENT_CACHE") or pooch.os_cache("compsent")).expanduser()
    mirror = os.environ.get("COMPSENT_MIRROR") or POLARITY_HOME
    url = f"{mirror.rstrip('/')}/{POLARITY_ARCHIVE}"
    pooch.get_logger().setLevel("WARNING")
    try:
        return str(pooch.retrieve(url, f"sha256:{POLARITY_SHA256}", POLARITY_ARCHIVE, cache))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if "hash" in str(error) else type(error).__name__
        raise InputError(
            f"polarity: could not download {url} ({cause}); fetch"
            f" {POLARITY_HOME}/{POLARITY_ARCHIVE} yourself and put it in {cache}"
        ) from error


CORPORA: dict[str, Callable[[], Records]] = {"demo": demo, "polarity": polarity}
