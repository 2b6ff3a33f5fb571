"""The site: its two pages, the way in to them, and what it says when a request fails."""

import sys
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from campaign import InputError
from campaign.api.sessions import ORGANISER, DeadLinkError, Links, Session
from campaign.render.blocks import printable
from campaign.web.assessor import add_assessor_routes
from campaign.web.guard import Guard, Site
from campaign.web.organiser import add_organiser_routes

_SERVER_FAULTS = ("ledger-io", "links")
"""The request is sound, so the browser keeps it and tries again."""


def judging_app(session: Session, links: Links, site: Site) -> ASGIApp:
    # The framework's own redirects name a scheme, and behind an HTTPS proxy it guesses http.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    pages = Environment(loader=PackageLoader("campaign.web"), autoescape=True)
    pages.undefined = StrictUndefined
    pages.globals["campaign"] = session.campaign_name
    assessor_page = add_assessor_routes(app, session, links, pages)
    overview = add_organiser_routes(app, session, links, pages)

    def message(heading: str, advice: str, status: int = 200) -> Response:
        """It is for anyone, so it does not name the campaign."""
        page = pages.get_template("message.html")
        return HTMLResponse(page.render(campaign=heading, heading=heading, advice=advice), status)

    @app.get("/")
    def entrance() -> Response:
        return message("You need your own link", "Open the one that the organiser sent you.")

    @app.get("/as/{secret}")
    def without_slash(secret: str) -> Response:
        links.holder(secret)
        return RedirectResponse(f"/as/{secret}/")

    @app.get("/as/{secret}/")
    def home(secret: str) -> Response:
        return overview() if links.holder(secret) == ORGANISER else assessor_page(secret)

    def not_found(request: Request, error: Exception) -> Response:
        if request.method == "GET":
            advice = (
                "It may be cut short, or replaced by a newer one. Ask the organiser for yours, and "
                "open it in this browser: any answers that are waiting here will then be sent."
            )
            return message("This link does not work", advice, 404)
        if isinstance(error, HTTPException):
            return JSONResponse({"detail": error.detail}, 404)
        return JSONResponse({"detail": "this link no longer works.", "dead": True}, 404)

    def malformed(request: Request, error: Exception) -> Response:
        if request.method == "GET":
            return message("This address does not work", "Go back, or open your link again.", 422)
        return JSONResponse({"detail": "the request is malformed."}, 422)

    app.add_exception_handler(404, not_found)
    app.add_exception_handler(DeadLinkError, not_found)
    app.add_exception_handler(InputError, _refused)
    app.add_exception_handler(RequestValidationError, malformed)
    return Guard(app, site)


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, InputError)
    problem = error.problems[0]
    if problem.kind not in _SERVER_FAULTS:
        return JSONResponse({"detail": f"{problem.cause}."}, 422)
    print(f"error: {printable(str(problem))}", file=sys.stderr)
    return JSONResponse({"detail": f"{problem.cause}. Tell the organiser."}, 503)
