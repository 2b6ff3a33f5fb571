"""The organiser's pages. They open for the organiser's link alone."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, HTTPException
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment

from campaign.api.organising import STATUS_WORDING, Organiser, ReviewedPair, Search
from campaign.api.sessions import ORGANISER, DeadLinkError, Links, Session
from campaign.render import blocks
from campaign.web.organiser_actions import add_actions
from campaign.web.views import first_line

_Search = Annotated[Search, Depends()]


def add_organiser_routes(
    app: FastAPI, session: Session, links: Links, pages: Environment
) -> Callable[[], Response]:
    """Returns the overview, which is what the organiser's link itself opens."""

    def only_the_organiser(secret: str) -> None:
        if links.holder(secret) != ORGANISER:
            raise DeadLinkError

    routes = APIRouter(prefix="/as/{secret}", dependencies=[Depends(only_the_organiser)])
    site = _Pages(session, links, pages)
    routes.get("/person")(site.person)
    routes.get("/pairs")(site.pairs)
    routes.get("/pair")(site.pair)
    routes.get("/corrections")(site.corrections)
    add_actions(routes, session, links)
    app.include_router(routes)
    return site.overview


class _Pages:
    """A method for each of the organiser's pages."""

    def __init__(self, session: Session, links: Links, pages: Environment) -> None:
        self._session, self._organiser = session, Organiser(session)
        self._links, self._pages = links, pages

    def overview(self) -> Response:
        status = self._organiser.status()
        known = {each.assessor for each in status.assessors} | {ORGANISER}
        return self._render(
            "overview",
            status=status,
            not_started=[name for name in self._links.names if name not in known],
        )

    def person(self, name: str) -> Response:
        people = self._organiser.status().assessors
        person = next((each for each in people if each.assessor == name), None)
        if person is None and name not in self._links.names:
            raise HTTPException(404)
        return self._render(
            "person",
            name=name,
            person=person,
            topics=self._organiser.topics_judged(name),
            may_have_link=name in self._links.names,
            has_link=self._links.url(name) is not None,
        )

    def pairs(self, search: _Search, page: int = 1) -> Response:
        found = self._organiser.pairs(search, page)
        rows = [
            _row(pair, search) | {"line": first_line(self._session, pair.docid)}
            for pair in found.pairs
        ]
        return self._render(
            "pairs",
            search=search,
            names=found.assessors,
            rows=rows,
            total=found.total,
            page=found.page,
            last=found.last,
            query=_query(search),
            unfiltered=search == Search(search.show),
        )

    def pair(self, search: _Search, of: str, docid: str) -> Response:
        """`of` is the pair's topic. The search is that of the list which it was opened from."""
        if (found := self._organiser.pair(search, of, docid)) is None:
            raise HTTPException(404)
        text = self._session.text(docid)
        return self._render(
            "pair",
            row=_row(found.pair, search),
            seen=found.seen,
            before=found.before and _href(*found.before, search),
            after=found.after and _href(*found.after, search),
            back=f"pairs?{_query(search)}&page={found.page}",
            text=None if text is None else self._session.highlighted(text, found.key),
        )

    def corrections(self) -> Response:
        imports, withdrawals = self._organiser.corrections()
        return self._render("corrections", imports=imports, withdrawals=withdrawals)

    def _render(self, view: str, **values: object) -> Response:
        html = self._pages.get_template(f"organiser/{view}.html").render(
            view=view,
            track=self._session.track,
            organiser=ORGANISER,
            decimal=blocks.decimal,
            **STATUS_WORDING,
            **values,
        )
        return HTMLResponse(html)


def _row(pair: ReviewedPair, search: Search) -> dict[str, object]:
    return {**vars(pair), "href": _href(pair.id, pair.docid, search)}


def _href(topic: str, docid: str, search: Search) -> str:
    return f"pair?{urlencode({'of': topic, 'docid': docid})}&{_query(search)}"


def _query(search: Search) -> str:
    return urlencode({name: value for name, value in asdict(search).items() if value})
