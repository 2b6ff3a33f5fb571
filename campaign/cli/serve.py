from collections.abc import Sequence
from contextlib import closing
from typing import Annotated

import typer

import campaign
from campaign.api.process import missing_extra
from campaign.cli.console import (
    labelled,
    working,
)
from campaign.cli.options import AllowMissing, ConfigArgument, TrackOption
from campaign.render.blocks import printable
lazy from campaign.api.sessions import Links


def serve(
    config: ConfigArgument,
    assessor: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Someone to make a link for, if the config lists nobody."
        ),
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="To listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 8000,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where assessors reach it, as through a proxy."),
    ] = None,
    renew: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Replace this person's link, also while a server runs."),
    ] = None,
    allow_missing: AllowMissing = False,
    track: TrackOption = None,
) -> None:
    """Judge in the browser. Prints a secret link for each assessor and for the organiser."""
    with missing_extra("judging in the browser", "web"):  # a lazy import would fail outside this
        from campaign.web.app import judging_app
        from campaign.web.listening import Listener, PortTakenError, site_url

    with working() as progress:
        ledger = campaign.Ledger(config, track, progress=progress)
        names, renewed = ledger.link_holders(assessor or [], renew or [])
    try:
        listener = Listener(host, port, public_url)
    except PortTakenError:
        if not renewed:
            raise
        _print_links(ledger.links(site_url(host, port, public_url), names, renewed), renewed)
        labelled(
            "notice",
            f"port {port} is in use, so no server was started. A running server of this ledger "
            "now takes the new link, and refuses the old.",
        )
        return
    with closing(listener):
        # Before the corpus is read, which can take minutes: an old link must stop at once.
        links = ledger.links(listener.site.url, names, renewed)
        with working() as progress:
            ledger.progress = progress
            session = ledger.session("browser", allow_missing=allow_missing)
        with closing(session):
            app = judging_app(session, links, listener.site)
            if not listener.is_loopback:
                warning = "links and documents travel unencrypted. Put HTTPS in front of it."
                labelled("notice", warning)
            _print_links(links, names)
            typer.echo("Send each person their own link only. Ctrl+C stops the server.", err=True)
            listener.serve(app)


def _print_links(links: Links, names: Sequence[str]) -> None:
    width = max(map(len, names))
    for name in names:
        link = links.url(name) or "(revoked: --renew makes a new link)"
        typer.echo(printable(f"{name:<{width}}  {link}"))
