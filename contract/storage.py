"""How framebot's files are written and read: atomically, with a format version, without pickle."""

import errno
import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import InputError, cause

if TYPE_CHECKING:
    from numpy import ndarray

Model = TypeVar("Model")
MAX_BYTES, MAX_JSON_BYTES = 1 << 30, 64 << 20
_LITTER = re.compile(r"\.DS_Store|\._.*|\.directory|\.gitkeep|Thumbs\.db|desktop\.ini|\..*\.lock", re.IGNORECASE)
"""What file managers leave in a folder, and our own locks."""


def kept_while_unchanged(read: Callable[..., Model]) -> Callable[..., Model]:
    """For a model that each life of each bot asks for. `read` takes its path first."""

    @lru_cache(maxsize=8)
    def kept(_: Any, *arguments: Any) -> Model:
        return read(*arguments)

    def load(path: Path, *more: Any) -> Model:
        found = path.stat() if path.exists() else None
        return kept(found and (found.st_ino, found.st_size, found.st_mtime_ns), path, *more)

    return load


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """An error from a write, unlike one from an opening, names no file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, cause(error), str(path)) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to write, which then takes the place of `path`. A device or a pipe is written as it is."""
    with writing(path):
        if path.exists() and not path.is_file():
            yield path
            return
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        partial = (target := path.resolve()).with_name(f".{target.name}.partial")
        try:
            partial.touch()
            yield partial
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` whole or not at all, whenever the process dies or the disk fills."""
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(content)
        file.flush()
        if partial != path:
            os.fsync(file.fileno())


def fresh_folder(folder: Path, *besides: Path | None) -> None:
    """Refuse one that holds anything but litter, and the files named."""
    own = [path.resolve() for path in besides if path]
    held = folder.iterdir() if folder.is_dir() else [folder] * folder.exists()
    if any(not _LITTER.fullmatch(path.name) and path.resolve() not in own for path in held):
        raise InputError(f"{folder}: already exists and is not empty; name a new folder")


def keep_apart(written: Mapping[str, Path | None], read: Iterable[object] = ()) -> None:
    """Refuse to write two things to one file, or any over what is read. `written` is by option."""
    others = [(Path(name), "a file that is being used") for name in read if name and isinstance(name, str | Path)]
    for option, path in written.items():
        for other, use in others:
            if path and (
                path.samefile(other) if path.exists() and other.exists() else path.resolve() == other.resolve()
            ):
                raise InputError(f"{option} {path}: that would overwrite {use}")
        others += [(path, f"the file of {option}")] if path else []


def check_format(header: Any, kind: str, newest: int) -> None:
    """Refuse a header of another kind of file, or of a later release."""
    if not isinstance(header, dict) or header.get("kind") != kind or not isinstance(header.get("format"), int):
        raise InputError(f"not a framebot {kind}")
    if header["format"] > newest:
        raise InputError(f"{kind} format {header['format']} is newer than this framebot reads; upgrade framebot")


def write_json(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps({"kind": kind, "format": version, **content}).encode() + b"\n")


@contextmanager
def read_json(path: Path, kind: str, newest: int) -> Iterator[dict[str, Any]]:
    """Give a JSON file's fields. Whatever goes wrong while they are used is blamed on the file."""
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise ValueError(f"a {kind} has at most {MAX_JSON_BYTES >> 20} MB")
        check_format(fields := json.loads(path.read_text(encoding="utf-8-sig")), kind, newest)
        yield fields
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: damaged, or not a framebot {kind} ({cause(error)})") from error


def write_archive(
    path: Path, kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, "ndarray"]
) -> None:
    """Write an `.npz` of `arrays` and one more, `header`, that holds JSON."""
    import numpy as np  # slow to import

    text = json.dumps({"kind": kind, "format": version, **header})
    members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **members)
    write_atomically(path, buffer.getvalue())


@contextmanager
def read_archive(path: Path, kind: str, newest: int) -> Iterator[tuple[dict[str, Any], dict[str, "ndarray"]]]:
    """Give an archive's header and arrays. Whatever goes wrong while they are used is blamed on the file."""
    import numpy as np

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"unpacks to more than {MAX_BYTES >> 20} MB")
            # Reading a member to its end is what checks its CRC.
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
            }
        header = json.loads(arrays.pop("header").tobytes()) if "header" in arrays else None
        check_format(header, kind, newest)
        yield dict(header or {}), arrays
    except (InputError, FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    except Exception as error:  # zipfile, zlib and NumPy raise a dozen unrelated types for damaged bytes
        raise InputError(f"{path}: damaged, or not a framebot {kind} ({cause(error)})") from error
