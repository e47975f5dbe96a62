"""How framebot's files are written and read: atomically, with a format version, without pickle."""

import io
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .errors import InputError, cause

MAX_BYTES, MAX_JSON_BYTES = 1 << 30, 64 << 20


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` whole or not at all, whenever the process dies or the disk fills."""
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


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
    path: Path, kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write an `.npz` of `arrays` and one more, `header`, that holds JSON."""
    text = json.dumps({"kind": kind, "format": version, **header})
    members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **members)
    write_atomically(path, buffer.getvalue())


@contextmanager
def read_archive(path: Path, kind: str, newest: int) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Give an archive's header and arrays. Whatever goes wrong while they are used is blamed on the file."""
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
