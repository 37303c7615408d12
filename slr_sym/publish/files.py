"""Writing that loses nothing: each file carries a checksum, and only an unedited one is replaced."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from slr_sym.errors import InputError

# Stored files carry this stamp, so its wording and its hash must never change.
_STAMP = re.compile(rb"^(?:%|<!--) slr-sym checksum ([0-9a-f]{16})(?: -->)?(?:\n|\Z)", re.MULTILINE)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16].encode()


def stamped(content: bytes, suffix: str) -> bytes:
    """The content with its checksum in a comment at the end."""
    form = b"%% slr-sym checksum %s\n" if suffix in (".tex", ".pdf") else b"<!-- slr-sym checksum %s -->\n"
    # A PDF must end with its startxref lines. A comment just before them moves no object.
    end = content.rindex(b"startxref") if suffix == ".pdf" else len(content)
    return content[:end] + form % _checksum(content) + content[end:]


def _obstacle(path: Path) -> str | None:
    content = path.read_bytes()
    if path.suffix.lower() != ".pdf":
        content = content.replace(b"\r\n", b"\n")  # Git on Windows changes line ends, which is no edit
    stamp = _STAMP.search(content)
    if stamp is None:
        return "was not written by slr-sym"
    unstamped = content[: stamp.start()] + content[stamp.end() :]
    return None if _checksum(unstamped) == stamp[1] else "has been edited since slr-sym wrote it"


def refuse_to_overwrite(paths: Iterable[Path], force: bool) -> None:
    """Raise unless each path is free, or holds a file just as we wrote it."""
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file; choose another name")
        if not force and path.exists() and (obstacle := _obstacle(path)):
            raise InputError(f"{path} {obstacle}; choose another name, or replace it with --force")


def write_all(files: Mapping[Path, bytes], force: bool = False) -> None:
    """Stamp and write the files. None is replaced until all of them are safely on disk."""
    refuse_to_overwrite(files, force)
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()  # write through a link, as an editor does
            draft = target.with_name(f".slr-sym-{secrets.token_hex(6)}")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("xb") as stream:
                    staged[draft] = target
                    stream.write(stamped(content, path.suffix.lower()))
                    stream.flush()
                    os.fsync(stream.fileno())
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from error
            if target.exists():
                shutil.copymode(target, draft)
        for draft, target in staged.items():
            draft.replace(target)
    finally:
        for draft in staged:
            draft.unlink(missing_ok=True)
