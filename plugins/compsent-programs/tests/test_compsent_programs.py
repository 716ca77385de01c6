import os
import shutil
import subprocess

import pytest
from compsent_programs import compsent_backends

from compsent import create, read_corpus

COMMAND_LINES = {
    "xz:level=2": ("xz -2 -T1 data", "data.xz"),
    "zpaq:level=3": ("zpaq add out.zpaq data -method 3", "out.zpaq"),
    "bzip3": ("bzip3 -e data", "data.bz3"),
    "7z": ("7z a -mhc=off -mmt=1 out.7z data", "out.7z"),
    "rar": ("rar a out.rar data", "out.rar"),
}


def installed(spec):
    if lack := compsent_backends()[spec.partition(":")[0]].lacking():
        pytest.skip(lack)
    return create(spec)


@pytest.mark.parametrize("spec", COMMAND_LINES)
def test_sizes_equal_the_command_lines_and_the_data_comes_back(spec, tmp_path):
    codec, data = installed(spec), "\n".join(read_corpus("demo").texts).encode()
    line, result = COMMAND_LINES[spec]
    program, *arguments = line.split()
    (tmp_path / "data").write_bytes(data)
    os.utime(tmp_path / "data", (946_684_800,) * 2)  # archives store the time
    path = shutil.which(program) or shutil.which("7zz") or "7za"
    subprocess.run([path, *arguments], cwd=tmp_path, check=True, capture_output=True)
    assert len(codec.compress(data)) == (tmp_path / result).stat().st_size
    for original in (data, b""):
        assert codec.decompress(codec.compress(original)) == original


def test_a_program_classifies():
    demo = read_corpus("demo")
    codec = installed("zpaq:level=3").fit(demo.texts, demo.labels)
    best = codec.estimate(demo.texts[:4]).argmin(axis=1)
    assert [codec.classes[number] for number in best] == list(demo.labels[:4])
