"""The assessor's page and its requests. Whoever holds a link acts under its name, and no other."""

from collections.abc import Callable
from typing import Annotated

from fastapi import FastAPI, HTTPException
from fastapi.responses import HTMLResponse, JSONResponse, Response
from jinja2 import Environment
from pydantic import BaseModel, Field

from campaign.api.sessions import MAX_SECONDS, ORGANISER, Key, Links, Session
from campaign.render.blocks import printable
from campaign.web.guidelines import rendered_guidelines
from campaign.web.views import View, Views

_Id = Annotated[str, Field(min_length=1, max_length=1000)]
_Number = Annotated[int, Field(strict=True, ge=0, lt=2**63)]


class Pair(BaseModel):
    """A topic and a document."""

    topic: _Id
    docid: _Id


class Hand(BaseModel):
    """A request for the next pairs."""

    showing: Pair | None = None
    """The reply says which answer to it stands, as another tab may have given one."""


class Skip(Pair):
    """A pair passed over, with the time spent on it."""

    token: _Id | None = None
    seconds: Annotated[float, Field(ge=0, le=MAX_SECONDS, allow_inf_nan=False)] = 0


class Undo(Skip):
    """A request to take an answer back."""

    token: _Id
    seen: _Number | _Id = 0
    """The standing answer that the sender last saw: its number or its token, or 0 for none."""


class Answer(Undo):
    """A grade, or None for "cannot judge", with any note."""

    grade: Annotated[int, Field(strict=True)] | None
    note: Annotated[str, Field(max_length=2000)] = ""


def add_assessor_routes(
    app: FastAPI, session: Session, links: Links, pages: Environment
) -> Callable[[str], Response]:
    """Returns the page for a secret, which is what an assessor's link itself opens."""
    views, guidelines = Views(session), rendered_guidelines(session.guidelines)

    def key_of(pair: Pair) -> Key:
        return session.key(pair.topic, pair.docid)

    def brought_back(name: str, key: Key) -> View:
        return views.state(name, first=key) | {"pair": views.card(name, key)}

    @app.get("/as/{secret}/judge")
    def page(secret: str) -> Response:
        html = pages.get_template("judge.html").render(
            name=links.holder(secret),
            tag=links.tag(secret),
            settings=session.settings,
            guidelines=guidelines,
            organiser=ORGANISER,
        )
        return HTMLResponse(html)

    @app.post("/as/{secret}/hand")
    def hand(secret: str, said: Hand) -> Response:
        name = links.holder(secret)
        state = views.state(name)
        if said.showing:
            state["pair"] = views.standing(name, key_of(said.showing))
        return JSONResponse(state)

    @app.post("/as/{secret}/answer")
    def answer(secret: str, said: Answer) -> Response:
        name, key, note = links.holder(secret), key_of(said), printable(said.note)
        receipt = session.answer(name, key, said.grade, said.seconds, note, said.token, said.seen)
        outcome = {"stale": receipt.stale, "pair": views.standing(name, key)}
        return JSONResponse(views.state(name) | outcome)

    @app.post("/as/{secret}/undo")
    def undo(secret: str, said: Undo) -> Response:
        name, key = links.holder(secret), key_of(said)
        receipt = session.undo(name, key, said.seconds, said.token, said.seen)
        return JSONResponse(brought_back(name, key) | {"stale": receipt.stale})

    @app.post("/as/{secret}/skip")
    def skip(secret: str, said: Skip) -> Response:
        name = links.holder(secret)
        session.skip(name, key_of(said), said.seconds, said.token)
        return JSONResponse(views.state(name))

    @app.post("/as/{secret}/resume")
    def resume(secret: str, pair: Pair) -> Response:
        """Takes a skip back."""
        return JSONResponse(brought_back(links.holder(secret), key_of(pair)))

    @app.post("/as/{secret}/history")
    def history(secret: str) -> Response:
        return JSONResponse(views.history(links.holder(secret)))

    @app.post("/as/{secret}/revisit")
    def revisit(secret: str, pair: Pair) -> Response:
        card = views.card(links.holder(secret), key_of(pair))
        if not card["own"]:
            raise HTTPException(404, "you have no answer to this document.")
        return JSONResponse(card)

    return page
