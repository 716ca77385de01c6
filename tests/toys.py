"""Small estimators that behave, and misbehave, in known ways."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

import compsent
from compsent.options import File, Real


class Words(compsent.CrossEntropyEstimator):
    """How often a class's training text has the document's words."""

    higher_is_better = True

    def learn(self, texts, targets):
        self.counts = [Counter() for _ in self.classes]
        for text, target in zip(texts, targets, strict=True):
            self.counts[target].update(text.split())

    def estimate(self, texts):
        rows = [[sum(np.log1p(c[w]) for w in text.split()) for c in self.counts] for text in texts]
        return np.array(rows, dtype=float)


class Sliced(Words):
    """Takes its time, and lets workers share a fold."""

    slow_to_estimate = True
    pause = Real(0.0, "Seconds a call.", low=0, high=10)

    def estimate(self, texts):
        time.sleep(self.pause)
        return super().estimate(texts)


class Dawdles(Words):
    """Would take an hour to fit, and says so."""

    threaded = True

    def learn(self, texts, targets):
        for done in range(36_000 if len(texts) > 2 else 0):
            self.report_progress(done, 36_000)
            time.sleep(0.1)
        super().learn(texts, targets)


class Crawls(Words):
    """Takes a tenth of a second to score a text, and does not say so."""

    slow_to_estimate = True

    def estimate(self, texts):
        time.sleep(len(texts) / 10)
        return super().estimate(texts)


class Cased(Words):
    """Asks for letter case."""

    keeps_case = True


class Counted(Words):
    """Writes a line to `log` for each fit."""

    log = File("", "Where to write.")

    def learn(self, texts, targets):
        with Path(self.log).open("a") as log:
            print(len(texts), file=log)
        super().learn(texts, targets)


class Raises(Words):
    """Raises."""

    def learn(self, texts, targets):
        raise RuntimeError("no\nluck")


class Crashes(Words):
    """Takes its process with it."""

    def learn(self, texts, targets):
        os.kill(os.getpid(), signal.SIGSEGV)


class Chatters(Words):
    """Prints."""

    def learn(self, texts, targets):
        os.write(1, b"chatter\n")
        super().learn(texts, targets)


class Hangs(Words):
    """Starts a child, writes both process ids to `flag`, and waits."""

    flag = File("", "Where to write.")

    def learn(self, texts, targets):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        Path(f"{self.flag}.part").write_text(f"{os.getpid()} {child.pid}")
        Path(f"{self.flag}.part").replace(self.flag)
        child.wait()


@compsent.hookimpl
def compsent_backends():
    toys = (Words, Sliced, Dawdles, Crawls, Cased, Raises, Crashes, Chatters, Hangs)
    return {toy.__name__.lower(): toy for toy in toys}
