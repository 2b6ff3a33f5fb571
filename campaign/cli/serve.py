from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from campaign.cli.console import labelled
from campaign.cli.live import AllowMissing, TrackOption, read_texts, read_track
from campaign.cli.options import ConfigArgument
from campaign.core.problems import missing_extra, quoted, refusal, suggestion
from campaign.render.blocks import printable

if TYPE_CHECKING:
    from campaign.ledger.live import LiveTrack
    from campaign.web.links import Links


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
    from contextlib import closing

    from campaign.ledger.assignments import Assignments

    with missing_extra("judging in the browser", "web"):
        from campaign.web.app import judging_app
        from campaign.web.links import Links
        from campaign.web.listening import Listener, PortTakenError, site_url

    live = read_track(config, track)
    names, renewed = _names(live, assessor or []), [live.spelt(name) for name in renew or []]
    for unknown in sorted(set(renewed) - set(names)):
        raise refusal("assessor", f"{quoted(unknown)} has no link", suggestion(unknown, names))

    def issued(url: str) -> Links:
        links = Links(live.path, names, url)
        for name in renewed:
            links.renew(name)
        return links

    try:
        listener = Listener(host, port, public_url)
    except PortTakenError:
        if not renewed:
            raise
        _print_links(issued(site_url(host, port, public_url)), renewed)
        labelled(
            "notice",
            f"port {port} is in use, so no server was started. A running server of this ledger "
            "now takes the new link, and refuses the old.",
        )
        return
    with closing(listener):
        # Before the corpus is read, which can take minutes: an old link must stop at once.
        links = issued(listener.site.url)
        texts = read_texts(live, allow_missing)
        with closing(Assignments(live, "browser")) as assignments:
            app = judging_app(assignments, texts, links, listener.site)
            if not listener.is_loopback:
                warning = "links and documents travel unencrypted. Put HTTPS in front of it."
                labelled("notice", warning)
            _print_links(links, names)
            typer.echo("Send each person their own link only. Ctrl+C stops the server.", err=True)
            listener.serve(app)


def _names(live: LiveTrack, given: Sequence[str]) -> list[str]:
    """Who gets a link. Where the config lists nobody, it is whoever was ever given one."""
    from campaign.core.records import ORGANISER
    from campaign.formats.links import read_entries

    named = [live.assessor(name) for name in given]
    listed = [each.name for each in live.settings.assessors]
    if live.settings.open_panel:
        linked = [name for name in [*read_entries(live.path), *named] if name != ORGANISER]
        listed = linked or listed
    spelt = {name.casefold(): live.spelt(name) for name in reversed(listed)}
    return [ORGANISER, *dict.fromkeys(spelt[name.casefold()] for name in listed)]


def _print_links(links: Links, names: Sequence[str]) -> None:
    width = max(map(len, names))
    for name in names:
        link = links.url(name) or "(revoked: --renew makes a new link)"
        typer.echo(printable(f"{name:<{width}}  {link}"))
