"""What the organiser can do from the page.

Each request that is not `confirmed` changes nothing, and is answered with a question to put to the
organiser. A confirmed one is answered with what was done.
"""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from campaign import InputError, Problem, Withdrawn
from campaign.api.ledgers import checked_time
from campaign.api.organising import Organiser
from campaign.api.sessions import ORGANISER, Links, Session
from campaign.render.blocks import printable
from campaign.render.words import counted
from campaign.web.assessor import Answer, Undo

Reply = dict[str, str]

_CHANGED_ELSEWHERE = "your ruling on this pair was changed in another tab. Reload to see it"


class Request(BaseModel):
    """An action, asked for or confirmed."""

    confirmed: bool = False


class Person(Request):
    """An action on one assessor."""

    name: str


class Answers(Person):
    """An action on some of an assessor's answers."""

    topics: list[str] = []
    since: str = ""


class Numbered(Request):
    """An action on an import or a withdrawal."""

    number: Annotated[int, Field(ge=1)]


class Link(Person):
    """An action on someone's link."""

    change: Literal["show", "renew", "revoke"]


def add_actions(routes: APIRouter, session: Session, links: Links) -> None:
    _add_withdrawals(routes, session)
    _add_adjudications(routes, session)

    @routes.post("/recall")
    def recall(said: Person) -> Reply:
        if not said.confirmed:
            return {
                "question": f"Return the pairs on the sheets of {said.name} to the queue?",
                "detail": "If a sheet still comes back, some pairs may be judged and paid twice.",
            }
        pairs = counted(session.recall_sheets(said.name), "pair")
        return {"done": f"Returned {pairs} to the queue."}

    @routes.post("/link")
    def link(said: Link) -> Reply:
        name = said.name
        if said.change == "revoke" and name == ORGANISER:
            raise InputError(
                Problem("assessor", "revoking your own link would lock you out", "Renew it.")
            )
        if said.change != "show" and not said.confirmed:
            return {
                "question": f"{said.change.capitalize()} the link of {name}?",
                "detail": "Any link that they have now stops at once. Their answers stay, and "
                "those waiting in their browser are sent when they open a new link there.",
            }
        if said.change == "revoke":
            links.revoke(name)
            return {"done": f"The link of {name} is revoked."}
        if said.change == "renew":
            links.renew(name)
        if name not in links.names or (url := links.url(name)) is None:
            raise InputError(Problem("assessor", f"{name} has no link", "Make one."))
        reply = {"question": f"The link of {name}", "link": url}
        if name == ORGANISER and said.change == "renew":
            reply["next"] = url  # the address of the page that asked has just stopped working
        return reply


def _add_withdrawals(routes: APIRouter, session: Session) -> None:
    organiser = Organiser(session)

    @routes.post("/withdraw-answers")
    def withdraw_answers(said: Answers) -> Reply:
        since = checked_time(said.since) if said.since else None
        if said.confirmed:
            return {"done": _withdrew(session.withdraw_answers(said.name, said.topics, since))}
        would = organiser.would_withdraw(said.name, said.topics, since)
        return {
            "question": f"Withdraw {_answers(would)}?",
            "detail": f"The {would.source} stop counting, and their pairs return to the "
            "queue. The work stays in the spend. You can take this back.",
        }

    @routes.post("/withdraw-import")
    def withdraw_import(said: Numbered) -> Reply:
        if said.confirmed:
            return {"done": _withdrew(session.withdraw_import(said.number))}
        would = organiser.would_withdraw_import(said.number)
        return {
            "question": f"Withdraw import {said.number}, with {_answers(would)}?",
            "detail": "It will count as never made, and cost nothing. You can take this back.",
        }

    @routes.post("/take-back")
    def take_back(said: Numbered) -> Reply:
        if said.confirmed:
            done = session.take_back(said.number)
            return {"done": f"Withdrawal {said.number} is taken back, for {_answers(done)}."}
        would = organiser.would_take_back(said.number)
        return {
            "question": f"Take withdrawal {said.number} back, for {_answers(would)}?",
            "detail": "They count again, except where the same person has answered since.",
        }


def _add_adjudications(routes: APIRouter, session: Session) -> None:
    """A ruling is quick to change, so it needs no confirmation."""

    @routes.post("/rule")
    def rule(said: Answer) -> Reply:
        key, note = session.key(said.topic, said.docid), printable(said.note)
        receipt = session.answer(
            ORGANISER, key, said.grade, said.seconds, note, said.token, said.seen
        )
        if receipt.stale:
            raise InputError(Problem("ruling", _CHANGED_ELSEWHERE, ""))
        return {"done": "Your ruling is saved."}

    @routes.post("/undo-ruling")
    def undo_adjudication(said: Undo) -> Reply:
        key = session.key(said.topic, said.docid)
        if session.undo(ORGANISER, key, said.seconds, said.token, said.seen).stale:
            raise InputError(Problem("ruling", _CHANGED_ELSEWHERE, ""))
        return {"done": "Your ruling is undone."}


def _withdrew(done: Withdrawn) -> str:
    return f"Withdrew {_answers(done)}: {done.source}. This is withdrawal {done.number}."


def _answers(withdrawn: Withdrawn) -> str:
    return counted(withdrawn.answers, "answer")
