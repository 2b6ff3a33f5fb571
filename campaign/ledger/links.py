"""Whose link is whose."""

import hmac
import threading
from collections.abc import Sequence
from pathlib import Path

from campaign.core.problems import quoted, refusal, suggestion
from campaign.formats.links import issue_secrets, read_secrets, revoke_secret, tag_of


class DeadLinkError(Exception):
    """The link was renewed or revoked, or never was one."""


class Links:
    """Every call reads the file of links, so a change by another process holds at once."""

    def __init__(self, ledger: Path, names: Sequence[str], site_url: str) -> None:
        """Makes a link for each of `names` who has never had one. No other name's link works."""
        self.names = list(names)
        self._ledger, self._site_url = ledger, site_url
        self._lock = threading.Lock()
        issue_secrets(ledger, names)

    def holder(self, secret: str) -> str:
        """The name that the link acts under. Raises `DeadLinkError` if there is none."""
        given = secret.encode(errors="replace")
        for name, known in read_secrets(self._ledger).items():
            # Compared in constant time, so that the time taken says nothing of a secret.
            if hmac.compare_digest(given, known.encode()) and name in self.names:
                return name
        raise DeadLinkError

    def tag(self, secret: str) -> str:
        """The part that stays when the link is renewed. A browser files unsent answers under it."""
        return tag_of(secret)

    def url(self, name: str) -> str | None:
        """None while the link is revoked."""
        secret = read_secrets(self._ledger).get(name)
        return f"{self._site_url}/as/{secret}/" if secret else None

    def renew(self, name: str) -> None:
        """Gives them a new link, also if the last was revoked. The old one stops."""
        self._check(name)
        with self._lock:
            issue_secrets(self._ledger, [name], renewed=[name])

    def revoke(self, name: str) -> None:
        """Leaves them without a link until it is renewed."""
        self._check(name)
        with self._lock:
            revoke_secret(self._ledger, name)

    def _check(self, name: str) -> None:
        if name not in self.names:
            raise refusal("assessor", f"{quoted(name)} has no link", suggestion(name, self.names))
