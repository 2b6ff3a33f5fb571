"""The organiser's pages. They open for the organiser's link alone."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, HTTPException
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment

from campaign.core.records import ORGANISER
from campaign.judging.withdrawal import batches
from campaign.judging.worklog import Key
from campaign.ledger import assessor_tables as assessors
from campaign.ledger import status_report as words
from campaign.ledger.assignments import Assignments
from campaign.ledger.documents.highlight import highlighted
from campaign.ledger.documents.readable import readable
from campaign.ledger.review import Review, Search
from campaign.ledger.status import Status, status_of
from campaign.render import blocks
from campaign.web.links import DeadLinkError, Links
from campaign.web.organiser_actions import add_actions
from campaign.web.views import first_line

_PAGE_SIZE = 50
_Search = Annotated[Search, Depends()]


def add_organiser_routes(
    app: FastAPI,
    assignments: Assignments,
    texts: Mapping[str, str],
    links: Links,
    pages: Environment,
) -> Callable[[], Response]:
    """Returns the overview, which is what the organiser's link itself opens."""

    def only_the_organiser(secret: str) -> None:
        if links.holder(secret) != ORGANISER:
            raise DeadLinkError

    routes = APIRouter(prefix="/as/{secret}", dependencies=[Depends(only_the_organiser)])
    site = _Pages(assignments, texts, links, pages)
    routes.get("/person")(site.person)
    routes.get("/pairs")(site.pairs)
    routes.get("/pair")(site.pair)
    routes.get("/corrections")(site.corrections)
    add_actions(routes, assignments, links)
    app.include_router(routes)
    return site.overview


class _Pages:
    def __init__(
        self, assignments: Assignments, texts: Mapping[str, str], links: Links, pages: Environment
    ) -> None:
        self._assignments, self._track, self._texts = assignments, assignments.track, texts
        self._links, self._pages = links, pages

    def overview(self) -> Response:
        status = self._status()
        known = {each.assessor for each in status.assessors} | {ORGANISER}
        return self._render(
            "overview",
            status=status,
            not_started=[name for name in self._links.names if name not in known],
        )

    def person(self, name: str) -> Response:
        person = next((each for each in self._status().assessors if each.assessor == name), None)
        if person is None and name not in self._links.names:
            raise HTTPException(404)
        with self._assignments.current() as track:
            judged = {topic for topic, _ in track.worklog.trails.get(name, ())}
        return self._render(
            "person",
            name=name,
            person=person,
            topics=[track.topics[at] for at in sorted(judged)],
            may_have_link=name in self._links.names,
            has_link=self._links.url(name) is not None,
        )

    def pairs(self, search: _Search, page: int = 1) -> Response:
        with self._assignments.current() as track:
            review, names = Review(track, search), list(track.worklog.names)
            last = max(math.ceil(len(review.found) / _PAGE_SIZE), 1)
            page = min(max(page, 1), last)
            keys = review.found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
            rows = [self._row(review, key, search) for key in keys]
        for row, (_, docid) in zip(rows, keys, strict=True):
            row["line"] = first_line(self._texts.get(docid, ""))
        return self._render(
            "pairs",
            search=search,
            names=names,
            rows=rows,
            total=len(review.found),
            page=page,
            last=last,
            query=_query(search),
            unfiltered=search == Search(search.show),
        )

    def pair(self, search: _Search, of: str, docid: str) -> Response:
        """`of` is the pair's topic. The search is that of the list which it was opened from."""
        with self._assignments.current() as track:
            if of not in track.worklog.topics:
                raise HTTPException(404)
            key = track.worklog.position(of), docid
            review = Review(track, search)
            row, own = self._row(review, key, search), track.worklog.answers.get(key, {})
            seen = own[ORGANISER].number if ORGANISER in own else 0
            before, after = (each and self._href(each, search) for each in review.neighbours(key))
            page = review.found.index(key) // _PAGE_SIZE + 1 if key in review.found else 1
        if not row["said"] and key not in track.dispatcher.candidate:
            raise HTTPException(404)
        text = self._texts.get(docid)
        return self._render(
            "pair",
            row=row,
            seen=seen,
            before=before,
            after=after,
            back=f"pairs?{_query(search)}&page={page}",
            text=None if text is None else highlighted(readable(text), track.topics[key[0]]),
        )

    def corrections(self) -> Response:
        with self._assignments.current() as track:
            imports = batches(track.worklog, "import")
            withdrawals = batches(track.worklog, "withdrawal")
        return self._render("corrections", imports=imports, withdrawals=withdrawals)

    def _status(self) -> Status:
        with self._assignments.current() as track:
            return status_of(track)

    def _row(self, review: Review, key: Key, search: Search) -> dict[str, object]:
        adjudication = self._track.worklog.adjudication(key)
        return {
            "topic": self._track.topics[key[0]],
            "id": self._track.worklog.topics[key[0]],
            "docid": key[1],
            "href": self._href(key, search),
            "said": review.said(key),
            "open": review.is_open(key),
            "adjudication": adjudication and adjudication.record,
        }

    def _href(self, key: Key, search: Search) -> str:
        pair = urlencode({"of": self._track.worklog.topics[key[0]], "docid": key[1]})
        return f"pair?{pair}&{_query(search)}"

    def _render(self, view: str, **values: object) -> Response:
        html = self._pages.get_template(f"organiser/{view}.html").render(
            view=view,
            track=self._track,
            organiser=ORGANISER,
            words=words,
            people=assessors,
            decimal=blocks.decimal,
            **values,
        )
        return HTMLResponse(html)


def _query(search: Search) -> str:
    return urlencode({name: value for name, value in asdict(search).items() if value})
