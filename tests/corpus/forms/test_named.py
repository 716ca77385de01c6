import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from compsent.corpus import read_corpus
from compsent.corpus.forms import named


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """A small stand-in for the archive, on a loopback mirror."""
    path = tmp_path / "mirror" / named.POLARITY_ARCHIVE
    path.parent.mkdir()
    with tarfile.open(path, "w:gz") as tar:
        for name in ("txt_sentoken/pos/cv950_2.txt", "txt_sentoken/neg/cv012_1.txt", "README"):
            member = tarfile.TarInfo(name)
            member.size = 4
            tar.addfile(member, io.BytesIO(b"film"))
    monkeypatch.setattr(named, "POLARITY_SHA256", hashlib.sha256(path.read_bytes()).hexdigest())
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=path.parent)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("COMPSENT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("COMPSENT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        yield path
        server.shutdown()


def test_downloads_once(archive):
    corpus = read_corpus("polarity")
    assert (corpus.labels, corpus.folds) == (["neg", "pos"], ["0", "9"])
    archive.unlink()
    assert read_corpus("polarity") == corpus


def test_a_failure_says_where_to_put_the_file(archive, refusal, tmp_path):
    archive.unlink()
    assert f"put it in {tmp_path / 'cache'}" in refusal("polarity")


def test_a_wrong_archive_is_not_kept(archive, refusal, tmp_path):
    archive.write_bytes(b"something else")
    assert "checksum is wrong" in refusal("polarity")
    assert not list((tmp_path / "cache").iterdir())


def test_a_file_of_the_same_name_comes_first(archive, save, pairs, reviews):
    save(reviews, "polarity")
    assert pairs("polarity") == reviews
