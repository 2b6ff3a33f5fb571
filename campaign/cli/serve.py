from typing import Annotated

import typer

from campaign.cli.console import labelled
from campaign.cli.live import AllowMissing, TrackOption, read_texts, read_track
from campaign.cli.options import ConfigArgument
from campaign.core.problems import missing_extra, quoted, refusal, suggestion
from campaign.report.blocks import printable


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
        list[str] | None, typer.Option(metavar="NAME", help="Replace this person's link.")
    ] = None,
    allow_missing: AllowMissing = False,
    track: TrackOption = None,
) -> None:
    """Judge in the browser. Prints a secret link for each assessor and for the organiser."""
    from contextlib import closing

    from campaign.core.records import ORGANISER
    from campaign.formats.links import read_entries
    from campaign.pipeline.office import Office

    with missing_extra("judging in the browser", "web"):
        from campaign.web.app import judging_app
        from campaign.web.links import Links
        from campaign.web.listening import Listener

    live = read_track(config, track)
    texts, names = read_texts(live, allow_missing), list(map(live.assessor, assessor or []))
    listed = [each.name for each in live.settings.assessors]
    if live.settings.open_panel:
        listed = [
            name for name in [*read_entries(live.path), *names] if name != ORGANISER
        ] or listed
    spelt = {name.casefold(): live.spelt(name) for name in reversed(listed)}
    names = [ORGANISER, *dict.fromkeys(spelt[name.casefold()] for name in listed)]
    for unknown in sorted(set(renew or []) - set(names)):
        raise refusal("assessor", f"{quoted(unknown)} has no link", suggestion(unknown, names))
    with (
        closing(Listener(host, port, public_url)) as listener,
        closing(Office(live, "browser")) as office,
    ):
        links = Links(live.path, names, listener.site.url)
        for name in renew or []:
            links.renew(name)
        app = judging_app(office, texts, links, listener.site)
        if not listener.is_loopback:
            labelled("notice", "links and documents travel unencrypted. Put HTTPS in front of it.")
        width = max(map(len, names))
        for name in names:
            typer.echo(printable(f"{name:<{width}}  {links.url(name) or 'revoked'}"))
        typer.echo("Send each person their own link only. Ctrl+C stops the server.", err=True)
        listener.serve(app)
