"""The rule for every single file that a command writes.

It is never an input. Any other file is replaced only with `--force`, or if it is plainly what this
command wrote before.
"""

from collections.abc import Callable
from pathlib import Path

from campaign.core.problems import InputError, refusal
from campaign.formats.writing import (
    check_writable,
    real_path,
    redirected_stream,
    reporting,
    write_file,
)
from campaign.output.inputs import Inputs


class OutputFile:
    """Make it before the work, so that a refusal wastes none."""

    def __init__(
        self,
        path: Path,
        inputs: Inputs,
        force: bool,
        is_own: Callable[[Path], bool] | None = None,
        own: str = "",
    ) -> None:
        """`is_own` recognises this command's earlier file, which `own` describes in words."""
        self.path, self._force, self._own = path, force, own
        with reporting(path):
            if path.is_dir():
                raise refusal("output", "this is a folder", "Name a file.", str(path))
            if path.is_file() or not path.exists():  # nothing is lost in a pipe or a device
                if inputs.among([real_path(path)]):
                    remedy = "Name another file. `--force` never replaces an input."
                    raise refusal("output", "the output would replace an input", remedy, str(path))
                if not redirected_stream(path):
                    check_writable(real_path(path).parent)
            self._found = self._state()
            if self._found and not (is_own and is_own(real_path(path))):
                raise self.not_own()

    def write(self, text: str | bytes) -> None:
        with reporting(self.path):
            if self._state() not in (None, self._found):
                raise self._needs_force("the file was changed while this command ran")
        write_file(self.path, text)

    def not_own(self) -> InputError:
        if self._own:
            return self._needs_force(f"the file exists, and is not {self._own}")
        return self._needs_force("the file exists")

    def _needs_force(self, cause: str) -> InputError:
        remedy = "Name another, or replace it with `--force`."
        return refusal("output", cause, remedy, str(self.path))

    def _state(self) -> tuple[int, int] | None:
        """The size and time of the file that writing would destroy, unless that is allowed."""
        path = real_path(self.path)  # as written, it may pass through a folder that does not exist
        if self._force or not path.is_file() or redirected_stream(path):
            return None
        status = path.stat()
        return status.st_size, status.st_mtime_ns
