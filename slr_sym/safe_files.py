"""Writing that loses nothing: each file carries a checksum, and only an unedited one is replaced."""

import hashlib
import itertools
import os
import re
import secrets
import shutil
import stat
import warnings
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from slr_sym.errors import InputError

# Stored files carry this stamp, so its wording and its hash must never change.
_STAMP = re.compile(rb"^(?:%|<!--) slr-sym checksum ([0-9a-f]{16})(?: -->)?(?:\n|\Z)", re.MULTILINE)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16].encode()


def stamped(content: bytes, suffix: str) -> bytes:
    """The content with its checksum in a comment at the end."""
    form = b"%% slr-sym checksum %s\n" if suffix in (".tex", ".pdf") else b"<!-- slr-sym checksum %s -->\n"
    content += b"\n" if suffix == ".png" else b""  # readers stop at a PNG's last chunk
    # A PDF must end with its startxref lines. A comment just before them moves no object.
    end = content.rindex(b"startxref") if suffix == ".pdf" else len(content)
    return content[:end] + form % _checksum(content) + content[end:]


def _obstacle(path: Path) -> str | None:
    """Why replacing this file would lose somebody's work, or None if it is absent or just as we wrote it."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{path} is not a regular file; choose another name")
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    if path.suffix.lower() not in (".pdf", ".png"):
        content = content.replace(b"\r\n", b"\n")  # Git on Windows changes line ends, which is no edit
    stamp = _STAMP.search(content)
    if stamp is None:
        return "was not written by slr-sym"
    unstamped = content[: stamp.start()] + content[stamp.end() :]
    return None if _checksum(unstamped) == stamp[1] else "has been edited since slr-sym wrote it"


def refuse_to_overwrite(paths: Iterable[Path], force: bool, named: Collection[Path] = ()) -> dict[Path, str]:
    """The files at risk, each with its reason. Without `force`, raise an error that names them all."""
    at_risk = {path: obstacle for path in paths if (obstacle := _obstacle(path))}
    if at_risk and not force:
        reasons = "; ".join(f"{path} {obstacle}" for path, obstacle in at_risk.items())
        fates = []
        if replaced := [str(path) for path in at_risk if path in named]:
            fates.append(f"replaces {', '.join(replaced)}")
        if kept := [str(path) for path in at_risk if path not in named]:
            fates.append(f"keeps {', '.join(kept)} under another name")
        raise InputError(f"{reasons}. Choose another name, or give --force, which {' and '.join(fates)}")
    return at_risk


def write_all(files: Mapping[Path, bytes], force: bool = False, named: Collection[Path] = ()) -> None:
    """Stamp and write the files. None is replaced until all of them are safely on disk.

    `force` gives up only what the user `named`. Any other file at risk is first copied, with a warning.
    """
    at_risk = refuse_to_overwrite(files, force, named)
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()  # write through a link, as an editor does
            draft = target.with_name(f".slr-sym-{secrets.token_hex(6)}")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                staged[draft] = target
                _create(draft, stamped(content, path.suffix.lower()), like=target)
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from error
        for path, obstacle in at_risk.items():
            if path not in named:
                warnings.warn(f"{path} {obstacle}, so it is kept as {_keep(path)}", stacklevel=2)
        for draft, target in staged.items():
            draft.replace(target)
    finally:
        for draft in staged:
            draft.unlink(missing_ok=True)


def _create(path: Path, content: bytes, like: Path) -> None:
    """Put a new file on disk, with the permissions of `like` if that exists."""
    with path.open("xb") as stream:
        if like.exists():
            shutil.copymode(like, path)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _keep(path: Path) -> Path:
    """Copy notes.tex to the first free name of notes.kept.tex, notes.kept-2.tex and so on."""
    endings = itertools.chain(["kept"], (f"kept-{number}" for number in itertools.count(2)))
    names = (path.with_stem(f"{path.stem}.{ending}") for ending in endings)
    copy = next(name for name in names if not os.path.lexists(name))
    try:
        _create(copy, path.read_bytes(), like=path)
    except OSError as error:
        raise InputError(f"cannot keep {path} as {copy}: {error.strerror}") from error
    return copy
