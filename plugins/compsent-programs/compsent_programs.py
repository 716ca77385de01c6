"""Command-line compressors as backends for compsent. Each is held to one thread."""

from compsent import Program, hookimpl
from compsent.options import Choice, Integer


class Xz(Program):
    """The program xz."""

    level = Integer(6, "compression level", low=0, high=9)
    program, how_to_get = "xz", "install xz-utils (Debian) or xz (Homebrew)"
    compressing = ("--stdout", "--threads=1", "-{level}")
    decompressing = ("--stdout", "--threads=1", "--decompress")


class Zpaq(Program):
    """The program zpaq, which mixes contexts from level 4 up."""

    level = Integer(4, "compression method", low=1, high=5)
    program, suffix, how_to_get = "zpaq", ".zpaq", "install zpaq (Debian, Homebrew)"
    compressing = ("add", "{packed}", "{plain}", "-method", "{level}", "-threads", "1")
    decompressing = ("extract", "{packed}", "-threads", "1")


class Bzip3(Program):
    """The program bzip3."""

    block = Integer(16, "block size in MiB", low=1, high=511)
    program, how_to_get = "bzip3", "install bzip3 (Debian, Homebrew)"
    compressing = ("-e", "-c", "-b", "{block}")
    decompressing = ("-d", "-c")


class SevenZip(Program):
    """The program 7-Zip."""

    level = Integer(5, "compression level", low=1, high=9)
    method = Choice("lzma2", "compression method", choices=["lzma2", "ppmd", "bzip2", "deflate"])
    program, suffix = ("7zz", "7z", "7za"), ".7z"
    how_to_get = "install 7zip (Debian) or sevenzip (Homebrew)"
    # Compressing the archive's header would only add noise to the sizes.
    compressing = ("a", "-m0={method}", "-mx={level}", "-mmt=1", "-mhc=off", "{packed}", "{plain}")
    decompressing = ("e", "-mmt=1", "{packed}")


class Rar(Program):
    """The program rar, which the first paper tried."""

    level = Integer(3, "compression level", low=1, high=5)
    program, suffix = "rar", ".rar"
    how_to_get = "it is not free: install rar from Debian's non-free section, or from RARLAB"
    compressing = ("a", "-cfg-", "-m{level}", "-mt1", "{packed}", "{plain}")
    decompressing = ("e", "-cfg-", "-mt1", "{packed}")


@hookimpl
def compsent_backends() -> dict[str, type[Program]]:
    return {"xz": Xz, "zpaq": Zpaq, "bzip3": Bzip3, "7z": SevenZip, "rar": Rar}
