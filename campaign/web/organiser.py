"""The organiser's page."""

from collections.abc import Callable, Mapping

from fastapi import FastAPI
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment

from campaign.pipeline.office import Office
from campaign.pipeline.status import status_of
from campaign.report import status as words
from campaign.report.progress import progress_sentences
from campaign.web.links import Links


def add_organiser_routes(
    app: FastAPI, office: Office, texts: Mapping[str, str], links: Links, pages: Environment
) -> Callable[[], Response]:
    """Returns the overview, which is what the organiser's link itself opens."""

    def overview() -> Response:
        with office.current() as track:
            status = status_of(track)
        remarks = list(progress_sentences(status.progress))[1:]
        page = pages.get_template("organiser.html")
        return HTMLResponse(page.render(status=status, remarks=remarks, words=words))

    return overview
