"""The routes. Whoever holds a link acts under its name, and under no other."""

import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel, Field
from starlette.types import ASGIApp

from campaign.core.problems import InputError
from campaign.core.records import ORGANISER
from campaign.formats.sheets import MAX_SECONDS
from campaign.pipeline.office import Office
from campaign.pipeline.status import status_of
from campaign.report import status as words
from campaign.report.blocks import printable
from campaign.report.progress import progress_sentences
from campaign.web import views
from campaign.web.guard import Guard, Site

_HISTORY = 200
_Id = Annotated[str, Field(min_length=1, max_length=1000)]


class Pair(BaseModel):
    topic: _Id
    docid: _Id


class Undo(Pair):
    token: _Id
    seconds: Annotated[float, Field(ge=0, le=MAX_SECONDS, allow_inf_nan=False)] = 0


class Answer(Undo):
    grade: Annotated[int, Field(strict=True)] | None
    note: Annotated[str, Field(max_length=2000)] = ""


def judging_app(
    office: Office, texts: Mapping[str, str], secrets: Mapping[str, str], site: Site
) -> ASGIApp:
    """`secrets` are by name."""
    app = FastAPI(openapi_url=None)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_exception_handler(InputError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    pages = Environment(loader=PackageLoader("campaign.web"), autoescape=True)
    pages.undefined = StrictUndefined
    track = office.track
    pages.globals |= {"campaign": track.reader.config.campaign.name, "words": words}
    # Looked up by digest, so that the time taken says nothing of a secret.
    names = {_digest(secret): name for name, secret in secrets.items()}

    def holder(secret: str) -> str:
        if (name := names.get(_digest(secret))) is None:
            raise HTTPException(404, "This link is not valid. Ask the organiser for yours.")
        return name

    @app.get("/")
    def entrance() -> Response:
        return PlainTextResponse("Open the link that the organiser sent you.")

    @app.get("/as/{secret}/")
    def home(secret: str) -> Response:
        if holder(secret) != ORGANISER:
            return judging(secret)
        with office.current():
            status = status_of(track)
        remarks = list(progress_sentences(status.progress))[1:]
        page = pages.get_template("organiser.html")
        return HTMLResponse(page.render(status=status, remarks=remarks))

    @app.get("/as/{secret}/judge")
    def judging(secret: str) -> Response:
        name, page = holder(secret), pages.get_template("judge.html")
        return HTMLResponse(page.render(name=name, settings=track.settings, organiser=ORGANISER))

    @app.post("/as/{secret}/hand")
    def hand(secret: str) -> Response:
        return JSONResponse(views.state(office, texts, holder(secret)))

    @app.post("/as/{secret}/answer")
    def answer(secret: str, said: Answer) -> Response:
        name, key = holder(secret), office.key(said.topic, said.docid)
        office.answer(name, key, said.grade, said.seconds, printable(said.note), said.token)
        return hand(secret)

    @app.post("/as/{secret}/undo")
    def undo(secret: str, said: Undo) -> Response:
        name, key = holder(secret), office.key(said.topic, said.docid)
        office.undo(name, key, said.seconds, said.token)
        return JSONResponse(views.state(office, texts, name, key))

    @app.post("/as/{secret}/skip")
    def skip(secret: str, pair: Pair) -> Response:
        office.skip(holder(secret), office.key(pair.topic, pair.docid))
        return hand(secret)

    @app.post("/as/{secret}/history")
    def history(secret: str) -> Response:
        records = [each.record for each in office.history(holder(secret), _HISTORY)]
        shown = ("topic", "docid", "grade", "note")
        return JSONResponse([{name: getattr(each, name) for name in shown} for each in records])

    @app.post("/as/{secret}/revisit")
    def revisit(secret: str, pair: Pair) -> Response:
        name, key = holder(secret), office.key(pair.topic, pair.docid)
        with office.current():
            card = views.card(track, name, key)
        if not card["own"]:
            raise HTTPException(404, "You have not judged this document.")
        return JSONResponse(card | views.text_of(track, texts, key))

    return Guard(app, site)


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, InputError)
    problem = error.problems[0]
    if problem.kind != "ledger-io":
        return JSONResponse({"detail": f"{problem.cause}."}, 422)
    print(f"error: {printable(str(problem))}", file=sys.stderr)
    return JSONResponse({"detail": f"{problem.cause}. Tell the organiser."}, 503)


def _malformed(request: Request, error: Exception) -> Response:
    return JSONResponse({"detail": "the request is malformed."}, 422)


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
