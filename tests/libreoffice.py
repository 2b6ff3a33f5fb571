"""A real LibreOffice Calc, with a profile of its own. Tests skip if it is not installed."""

import json
import subprocess
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from browsers import program

_CSV = "Text - txt - csv (StarCalc)"
# A CSV filter's options are the separator's code, the quote's, and the encoding: 76 is UTF-8.
_FILTERS = {
    ".csv": {"FilterName": _CSV, "FilterOptions": "44,34,76"},
    ".semicolons.csv": {"FilterName": _CSV, "FilterOptions": "59,34,76"},
    ".xlsx": {"FilterName": "Calc MS Excel 2007 XML"},
    ".xls": {"FilterName": "MS Excel 97"},
    ".ods": {"FilterName": "calc8"},
}


@contextmanager
def running_calc(profile):
    """Gives a function that opens a file, types into cells such as `C2`, and saves it anew."""
    soffice, pipe = program("soffice", "libreoffice"), uuid.uuid4().hex
    typing = [_python_with_uno(soffice), "-I", Path(__file__).with_name("calc_typist.py"), pipe]
    options = f"-env:UserInstallation={profile.as_uri()}", f"--accept=pipe,name={pipe};urp;"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([soffice, "--headless", "--norestore", *options]) as assignments:
        try:
            with subprocess.Popen(typing, text=True, **pipes) as typist:

                def fill(file, cells, saved):
                    job = {"open": file.as_uri(), "type": cells, "save": saved.as_uri()}
                    job |= {"opening": _filter(file), "saving": _filter(saved)}
                    print(json.dumps(job), file=typist.stdin, flush=True)
                    return json.loads(typist.stdout.readline())

                yield fill
        finally:
            with suppress(subprocess.TimeoutExpired):
                assignments.wait(10)
            assignments.terminate()


def _filter(file):
    return _FILTERS["".join(file.suffixes)]


def _python_with_uno(soffice):
    """LibreOffice brings its own Python, except where a Linux distribution has packaged it."""
    for python in (Path(soffice).resolve().with_name("python"), Path("/usr/bin/python3")):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-I", "-c", "import uno"], capture_output=True, check=True)
            return python
    pytest.skip("LibreOffice's Python bridge (python3-uno) is not installed")
