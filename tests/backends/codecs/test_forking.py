import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller

import numpy as np
import psutil
import pytest

import compsent
from compsent.backends.codecs.helper import Helpers
from compsent.backends.codecs.streams import Stream
from compsent.runtime import Runtime

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.fixture
def started():
    """Lists the processes that the test has started and not reaped."""
    before = set(psutil.Process().children())
    return lambda: list(set(psutil.Process().children()) - before)


@pytest.fixture(autouse=True)
def one_core():
    with Runtime(threads=1).applied():
        yield


@pytest.mark.parametrize("spec", ["lzma:shard=9k", "brotli", "brotli:shard=9k:exact=true"])
def test_the_route_without_fork_gives_the_same_numbers(spec, sample, started, monkeypatch):
    texts, labels, probes = sample
    forked = compsent.create(spec).fit(texts, labels)
    expected = forked.estimate(probes)
    assert len(started()) == 1
    monkeypatch.delattr(os, "fork")
    replayed = compsent.create(spec).fit(texts, labels)
    np.testing.assert_array_equal(replayed.estimate(probes), expected)
    assert len(started()) == 1


def test_one_helper_serves_every_fit_and_ends_with_its_estimator(sample, started):
    texts, labels, probes = sample
    codec = compsent.create("brotli").fit(texts, labels)
    assert not started()
    scores, helpers = codec.estimate(probes), started()
    np.testing.assert_array_equal(codec.fit(texts, labels[::-1]).estimate(probes), scores[:, ::-1])
    assert started() == helpers
    del codec
    assert not started()


@pytest.mark.parametrize(("spec", "helpers"), [("lzma:shard=9k", 3), ("brotli", 2), ("bz2", 0)])
def test_cores_share_the_shards_and_change_no_score(spec, helpers, sample, started):
    texts, labels, probes = sample
    codec = compsent.create(spec).fit(texts, labels)
    expected = codec.estimate(probes)
    with Runtime(threads=3).applied():
        np.testing.assert_array_equal(codec.estimate(probes), expected)
    assert len(started()) == helpers


def test_a_helper_that_died_while_idle_is_replaced(sample, started):
    texts, labels, probes = sample
    codec = compsent.create("brotli").fit(texts, labels)
    expected, (helper,) = codec.estimate(probes), started()
    helper.kill()
    wait_for(lambda: not running(helper))
    np.testing.assert_array_equal(codec.estimate(probes), expected)


@pytest.mark.parametrize("name", ["ppmd", "lzma", "zstd"])
def test_threads_and_pickled_copies_agree(name, sample):
    texts, labels, _ = sample
    codec = compsent.create(name).fit(texts, labels)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda text: codec.estimate([text])[0], texts))
    np.testing.assert_array_equal(rows, pickle.loads(pickle.dumps(codec)).estimate(texts))


FRAGILE = """
import os, signal
class Encoder:
    def feed(self, document):
        return os.kill(os.getpid(), signal.SIGKILL) if document else 1 / 0
"""


@pytest.mark.parametrize(("document", "cause"), [(b"crash", "Killed"), (b"", "ZeroDivisionError")])
def test_a_crashed_fork_is_an_exception(document, cause, started, tmp_path, monkeypatch):
    (tmp_path / "fragile.py").write_text(FRAGILE)
    monkeypatch.syspath_prepend(tmp_path)
    stream = Stream("fragile:Encoder", (), [], "feed", methodcaller("feed", b""))
    with pytest.raises(RuntimeError, match=cause):
        Helpers().read([stream, stream], [document], cores=2)
    assert not started()


def python(script):
    return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True)


STUCK = """
import time
from operator import methodcaller
from compsent.backends.codecs.helper import Helpers
from compsent.backends.codecs.streams import Stream
endless = Stream("threading:Event", (), [], "wait", methodcaller("wait"))
helper = Helpers()
try:
    helper.read([endless], [None])
except KeyboardInterrupt:
    time.sleep(60)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_no_process_outlasts_an_interrupted_or_killed_parent(ending):
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with python(handler + STUCK) as parent:
        try:
            family = psutil.Process(parent.pid).children
            wait_for(lambda: len(family(recursive=True)) == 2)
            descendants = family(recursive=True)
            parent.send_signal(ending)
            wait_for(lambda: not any(map(running, descendants)))
        finally:
            parent.kill()


FORKED_COPY = """
import os, sys, compsent
codec = compsent.create("brotli").fit([str(7**4000) * 3, str(3**8000) * 3], "ab")
expected = codec.estimate(["12345"])
child = os.fork()
if child:
    os.waitpid(child, 0)
print((codec.estimate(["12345"]) == expected).all())
"""


def test_a_forked_copy_has_its_own_helper():
    with python(FORKED_COPY) as process:
        assert process.communicate()[0].split() == ["True", "True"]


HURRIED = """
import signal
class Encoder:
    def __init__(self):
        signal.setitimer(signal.ITIMER_REAL, 1e-4, 1e-4)
    def feed(self, document):
        return document
"""


def test_a_fork_does_not_take_itself_for_an_orphan(tmp_path, monkeypatch):
    """Quick ticks make the rare one that comes just before a fork all but certain."""
    (tmp_path / "hurried.py").write_text(HURRIED)
    monkeypatch.syspath_prepend(tmp_path)
    stream = Stream("hurried:Encoder", (), [], "feed", methodcaller("feed", b""))
    assert Helpers().read([stream], [b"abc"] * 300) == [[(3, b"")]] * 300


def test_documents_that_share_a_fork_get_the_scores_that_each_gets_alone(sample):
    texts, labels, _ = sample
    codec = compsent.create("brotli").fit(texts, labels)
    alone = [codec.estimate([text])[0] for text in texts[:25]]
    np.testing.assert_array_equal(codec.estimate(texts[:25]), alone)
