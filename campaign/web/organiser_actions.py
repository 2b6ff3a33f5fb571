"""What the organiser can do from the page.

Each request that is not `confirmed` changes nothing, and is answered with a question to put to the
organiser. A confirmed one is answered with what was done.
"""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from campaign.core.problems import counted, refusal
from campaign.core.records import ORGANISER, Record
from campaign.formats.sheets import read_time
from campaign.judging import withdrawal
from campaign.ledger.assignments import Assignments, Withdrawn
from campaign.render.blocks import printable
from campaign.web.assessor import Answer, Undo
from campaign.web.links import Links

Reply = dict[str, str]

_CHANGED_ELSEWHERE = "your ruling on this pair was changed in another tab. Reload to see it"


class Request(BaseModel):
    confirmed: bool = False


class Person(Request):
    name: str


class Answers(Person):
    topics: list[str] = []
    since: str = ""


class Numbered(Request):
    number: Annotated[int, Field(ge=1)]


class Link(Person):
    change: Literal["show", "renew", "revoke"]


def add_actions(routes: APIRouter, assignments: Assignments, links: Links) -> None:
    _add_withdrawals(routes, assignments)
    _add_adjudications(routes, assignments)

    @routes.post("/recall")
    def recall(said: Person) -> Reply:
        if not said.confirmed:
            return {
                "question": f"Return the pairs on the sheets of {said.name} to the queue?",
                "detail": "If a sheet still comes back, some pairs may be judged and paid twice.",
            }
        pairs = counted(assignments.recall_sheets(said.name), "pair")
        return {"done": f"Returned {pairs} to the queue."}

    @routes.post("/link")
    def link(said: Link) -> Reply:
        name = said.name
        if said.change == "revoke" and name == ORGANISER:
            raise refusal("assessor", "revoking your own link would lock you out", "Renew it.")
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
            raise refusal("assessor", f"{name} has no link", "Make one.")
        reply = {"question": f"The link of {name}", "link": url}
        if name == ORGANISER and said.change == "renew":
            reply["next"] = url  # the address of the page that asked has just stopped working
        return reply


def _add_withdrawals(routes: APIRouter, assignments: Assignments) -> None:
    log = assignments.track.worklog

    def answers_in(marks: list[Record]) -> str:
        return counted(len(set(map(log.subject, marks))), "answer")

    @routes.post("/withdraw-answers")
    def withdraw_answers(said: Answers) -> Reply:
        try:
            since = read_time(said.since) if said.since else None
        except ValueError as error:
            raise refusal("withdrawal", *error.args) from None
        if said.confirmed:
            done = assignments.withdraw_answers(said.name, said.topics, since)
            return {"done": _withdrew(done)}
        with assignments.current():
            marks = withdrawal.of_assessor(log, said.name, said.topics, since, "browser")
            return {
                "question": f"Withdraw {answers_in(marks)}?",
                "detail": f"The {marks[0].source} stop counting, and their pairs return to the "
                "queue. The work stays in the spend. You can take this back.",
            }

    @routes.post("/withdraw-import")
    def withdraw_import(said: Numbered) -> Reply:
        if said.confirmed:
            return {"done": _withdrew(assignments.withdraw_import(said.number))}
        with assignments.current():
            marks = withdrawal.of_import(log, said.number, "browser")
            return {
                "question": f"Withdraw import {said.number}, with {answers_in(marks)}?",
                "detail": "It will count as never made, and cost nothing. You can take this back.",
            }

    @routes.post("/take-back")
    def take_back(said: Numbered) -> Reply:
        if said.confirmed:
            answers = counted(assignments.take_back(said.number).answers, "answer")
            return {"done": f"Withdrawal {said.number} is taken back, for {answers}."}
        with assignments.current():
            marks = withdrawal.taking_back(log, said.number, "browser")
            return {
                "question": f"Take withdrawal {said.number} back, for {answers_in(marks)}?",
                "detail": "They count again, except where the same person has answered since.",
            }


def _add_adjudications(routes: APIRouter, assignments: Assignments) -> None:
    """A ruling is quick to change, so it needs no confirmation."""

    @routes.post("/rule")
    def rule(said: Answer) -> Reply:
        key, note = assignments.key(said.topic, said.docid), printable(said.note)
        receipt = assignments.answer(
            ORGANISER, key, said.grade, said.seconds, note, said.token, said.seen
        )
        if receipt.stale:
            raise refusal("ruling", _CHANGED_ELSEWHERE, "")
        return {"done": "Your ruling is saved."}

    @routes.post("/undo-ruling")
    def undo_adjudication(said: Undo) -> Reply:
        key = assignments.key(said.topic, said.docid)
        if assignments.undo(ORGANISER, key, said.seconds, said.token, said.seen).stale:
            raise refusal("ruling", _CHANGED_ELSEWHERE, "")
        return {"done": "Your ruling is undone."}


def _withdrew(done: Withdrawn) -> str:
    answers = counted(done.answers, "answer")
    return f"Withdrew {answers}: {done.source}. This is withdrawal {done.number}."
