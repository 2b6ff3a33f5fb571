"""The secrets in the links to the judging pages. They lie beside the ledger, never in it.

A secret starts with a tag, which is random and stays the same when the link is renewed. A browser
files unsent answers under the tag, so they go to the same person's next link and to nobody else's.
Of a revoked link, only the tag is kept.
"""

import json
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from campaign.core.problems import refusal
from campaign.formats.writing import write_file

_TAG_LENGTH = 12
_SECRET_BYTES = 24
_OWNER_ONLY = 0o600


def links_file(ledger: Path) -> Path:
    return Path(f"{ledger.resolve()}.links")


def tag_of(secret: str) -> str:
    return secret[:_TAG_LENGTH]


def read_secrets(ledger: Path) -> dict[str, str]:
    """By name, without those that are revoked."""
    return {name: entry for name, entry in read_entries(ledger).items() if entry != tag_of(entry)}


def read_entries(ledger: Path) -> dict[str, str]:
    """Each name's secret, or its tag alone if the link is revoked."""
    path = links_file(ledger)
    try:
        known = dict(json.loads(path.read_bytes()))
        if all(map(_is_entry, known.values())):
            return known
    except FileNotFoundError:
        return {}
    except ValueError, TypeError:
        pass
    remedy = "Delete it, and send everyone their new link."
    raise refusal("links", "this is not a file of secret links", remedy, str(path))


def issue_secrets(ledger: Path, names: Iterable[str], renewed: Collection[str] = ()) -> None:
    """A link lasts, or stays revoked, from one start to the next, unless it is `renewed`."""
    known = read_entries(ledger)
    due = [name for name in names if name not in known or name in renewed]
    if due:
        _write(ledger, known | {name: _new_secret(known.get(name)) for name in due})


def revoke_secret(ledger: Path, name: str) -> None:
    known = read_entries(ledger)
    if name in known:
        _write(ledger, known | {name: tag_of(known[name])})


def _new_secret(old: str | None) -> str:
    tag = tag_of(old or secrets.token_urlsafe(_TAG_LENGTH))
    return tag + secrets.token_urlsafe(_SECRET_BYTES)


def _is_entry(entry: object) -> bool:
    return isinstance(entry, str) and (len(entry) == _TAG_LENGTH or len(entry) >= _SECRET_BYTES)


def _write(ledger: Path, entries: dict[str, str]) -> None:
    write_file(links_file(ledger), json.dumps(entries, indent=2), new_mode=_OWNER_ONLY)
