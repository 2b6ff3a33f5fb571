"""Writing one file whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from campaign.core.problems import refusal
from campaign.core.signals import uninterrupted

SCRATCH_PATTERN = r"\.campaign-[0-9a-f]{16}"


def write_file(path: Path, text: str | bytes, *, new_mode: int = 0o666) -> None:
    """A file that is replaced keeps its mode. Whether it may be replaced is for the caller."""
    data = encoded(text)
    with reporting(path):
        if stream := redirected_stream(path):  # as in `-o /dev/stdout >> log`
            with open(stream, "wb", closefd=False) as file:
                file.write(data)
        elif path.exists() and not path.is_file():  # a pipe or a device cannot be swapped
            path.write_bytes(data)
        else:
            target = real_path(path)
            scratch = scratch_in(target.parent)
            with uninterrupted(), folder_made(target.parent):
                try:
                    write_replacement(scratch, data, target, new_mode)
                    scratch.replace(target)
                finally:
                    scratch.unlink(missing_ok=True)


def write_replacement(scratch: Path, data: bytes, target: Path, new_mode: int = 0o666) -> None:
    """A new file, ready to be renamed to `target`, with the permissions of any file there."""
    old = target.stat() if target.is_file() else None
    mode = 0o600 if old else new_mode
    with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if old:
        if hasattr(os, "chown"):
            # Only root can restore another owner, but any member can restore the group.
            with suppress(OSError):
                os.chown(scratch, -1, old.st_gid)
                os.chown(scratch, old.st_uid, -1)
        with suppress(PermissionError):  # some file systems have no modes
            scratch.chmod(stat.S_IMODE(old.st_mode))


def scratch_in(folder: Path) -> Path:
    return folder / f".campaign-{secrets.token_hex(8)}"


@contextmanager
def folder_made(folder: Path) -> Iterator[None]:
    """Any folders that had to be made are removed again, if the block leaves them empty."""
    lacking = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for each in lacking:
            with suppress(OSError):
                each.rmdir()


def redirected_stream(path: Path) -> int | None:
    """1 or 2, if stdout or stderr goes to this ordinary file."""
    for stream in (1, 2):
        with suppress(OSError):
            if path.is_file() and os.path.samestat(path.stat(), os.fstat(stream)):
                return stream
    return None


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, which raises on a loop of links."""
    return Path(os.path.realpath(path))


def encoded(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else text


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot be written: {error.strerror or error}"
        raise refusal("output", cause, "Choose another place.", os.fspath(path)) from None


def check_writable(folder: Path) -> None:
    """Raises the error that making a file in `folder` would, without making one."""
    nearest = next(each for each in (folder, *folder.parents) if each.exists() or not each.name)
    if not nearest.is_dir():
        raise NotADirectoryError(f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise PermissionError(f"you may not write in {nearest}")
