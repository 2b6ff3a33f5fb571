"""The secrets in the links to the judging pages. They lie beside the ledger, never in it."""

import json
import secrets
from collections.abc import Iterable
from pathlib import Path

from campaign.core.problems import refusal
from campaign.formats.writing import write_file

_SECRET_BYTES = 24
_OWNER_ONLY = 0o600


def links_file(ledger: Path) -> Path:
    return Path(f"{ledger.resolve()}.links")


def read_secrets(ledger: Path) -> dict[str, str]:
    """By name."""
    path = links_file(ledger)
    try:
        known = dict(json.loads(path.read_bytes()))
        if all(isinstance(each, str) and len(each) >= _SECRET_BYTES for each in known.values()):
            return known
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        pass
    remedy = "Delete it, and send everyone their new link."
    raise refusal("links", "this is not a file of secret links", remedy, str(path))


def issue_secrets(
    ledger: Path, names: Iterable[str], renewed: Iterable[str] = ()
) -> dict[str, str]:
    """A name keeps its secret from one start to the next, unless it is `renewed`."""
    known, path = read_secrets(ledger), links_file(ledger)
    kept = {name: secret for name, secret in known.items() if name not in renewed}
    issued = {name: kept.get(name) or secrets.token_urlsafe(_SECRET_BYTES) for name in names}
    if kept | issued != known:
        write_file(path, json.dumps(kept | issued, indent=2), new_mode=_OWNER_ONLY)
    return issued
