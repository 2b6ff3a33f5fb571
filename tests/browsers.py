"""Real browsers and a real proxy. Each skips its test if its program is not on PATH."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

_QUIET = "gpu quic background-networking component-update sync"
# Lets a test see that the content security policy blocked something of the page's own.
_REPORT_BLOCKED = """addEventListener("securitypolicyviolation",
    (event) => reportError(new Error(`blocked by ${event.violatedDirective}`)))"""


def program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not on PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """The program, from when it listens on this port of loopback."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet, **options) as process:
        try:
            deadline = time.monotonic() + 60
            while not _listens(port):
                assert process.poll() is None, f"{command[0]} stopped"
                assert time.monotonic() < deadline, f"{command[0]} does not listen"
                time.sleep(0.1)
            yield
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def chromium():
    path = program("chromium", "chromium-browser")
    from playwright.sync_api import sync_playwright

    flags = ["--no-first-run", *(f"--disable-{name}" for name in _QUIET.split())]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens a link in a new profile, or in a tab `beside` a page. No page may raise an error."""
    errors = []

    def at(link, beside=None, **options):
        page = (beside.context if beside else chromium.new_context(**options)).new_page()
        page.set_default_timeout(20_000)
        page.add_init_script(_REPORT_BLOCKED)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(link)
        return page

    yield at
    for context in chromium.contexts:
        context.close()
    assert not errors


@pytest.fixture
def firefox(tmp_path):
    """Marionette's client for a headless Firefox, which Playwright cannot drive."""
    path = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    port, profile = free_port(), tmp_path / "firefox"
    profile.mkdir()
    settings = {
        "marionette.port": port,
        # Firefox's own calls home go to a port of loopback on which nothing listens.
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.http_port": (closed := free_port()),
        "network.proxy.ssl_port": closed,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with running(command, port, env=os.environ | {"HOME": str(profile)}):
        client = Marionette("127.0.0.1", port=port)
        client.start_session()
        client.timeout.implicit = 20
        yield client
        client.delete_session()


@contextmanager
def https_proxy(folder, port, upstream, keeps_host=True):
    """Caddy at https://localhost:PORT, with a certificate of its own that nothing trusts."""
    host = "{hostport}" if keeps_host else "{upstream_hostport}"
    (folder / "Caddyfile").write_text(
        "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n}\n"
        f"https://localhost:{port} {{\n bind 127.0.0.1\n tls internal\n"
        f" reverse_proxy {upstream} {{\n header_up Host {host}\n }}\n}}\n"
    )
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with running([program("caddy"), "run"], port, cwd=folder, env=os.environ | homes):
        deadline = time.monotonic() + 30
        while not _has_certificate(port):  # it listens a moment before it has one
            assert time.monotonic() < deadline, "caddy has no certificate"
            time.sleep(0.1)
        yield


def _has_certificate(port):
    with suppress(OSError):
        return ssl.get_server_certificate(("localhost", port), timeout=5)
    return None


def showing(page, doc):
    """Waits until the document has been on screen long enough to be graded."""
    ready = f"#page:has(#docid:text-is('{doc}')) #skip[aria-disabled=false]"
    page.locator(ready).wait_for()


def press(page, doc, key):
    showing(page, doc)
    page.keyboard.press(key)


def saved(page, text):
    page.locator("#saved", has_text=text).wait_for()
