"""A long run says so at once, off a terminal too. These sleep, and are killed once they have."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from compsent.cli.waiting import waiting

MINUTES = {
    ("compare", "demo", "-b", "dawdles"): (50, 200),
    ("train", "demo", "-b", "dawdles", "-o", "model"): (50, 200),
    ("study", "demo", "-b", "words,crawls", "--jobs", "1"): (5, 30),
}


def test_long_runs_are_announced(toys, tmp_path):
    def announcement(arguments):
        command, env = [sys.executable, "-m", "compsent", *arguments], os.environ | toys
        with subprocess.Popen(
            command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True
        ) as run:
            try:
                return next(line for line in run.stderr if line.startswith("This will take"))
            finally:
                run.terminate()

    with ThreadPoolExecutor() as threads:
        lines = list(threads.map(announcement, MINUTES))
    for line, (least, most) in zip(lines, MINUTES.values(), strict=True):
        number, unit = re.search(r"about ([\d.]+) (minutes|hours).* Quicker: ", line).groups()
        assert least < float(number) * (60 if unit == "hours" else 1) < most
    assert "crawls takes longest" in lines[2]


def test_an_estimate_is_repeated_only_if_it_doubles_for_good(capsys, monkeypatch):
    with waiting("Or else.") as wait:
        for now, total in {1: 9000, 2: 50, 3: 300, 20: 500, 21: 9000, 22: 900, 35: 900}.items():
            monkeypatch.setattr(type(wait), "elapsed", now)
            wait.expect(total - now, informed=now > 1)
    assert capsys.readouterr().err.splitlines() == [
        f"This will take about {minutes} minutes. Or else." for minutes in (5, 15)
    ]
