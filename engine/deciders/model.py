"""The model as decider: brief it, run the loop, and ground its closing step."""

import asyncio
import re
from collections.abc import Sequence
from typing import Any

from engine.actions import WebReader, research
from engine.actions.action import Found, Toolbox
from engine.actions.offered import offered_calls
from engine.deciders import decisions
from engine.deciders.briefing import brief
from engine.deciders.decisions import Decision, Heard, Request
from engine.deciders.grounding import Evidence, ground, tidy, without_claims
from engine.forms.filling import Answers
from engine.knowledge import Knowledge
from engine.loop import Budget, GaveUp, think
from engine.memory import merged
from engine.model import Model
from engine.prompt import prompt_data
from engine.step import Contract, Step
from engine.turn import Turn

NEAREST_TASKS = 8
NEAREST_PASSAGES = 3
MAX_OPTIONS = 8
OPTION_CHARS = 60

_NOT_PROSE = re.compile(r"</?think|[\"']action_(type|param)[\"']|\A\s*(```json|\{\s*\")")


def _object(required: Sequence[str] = (), **properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required)}


_WORDS = {"type": "string", "minLength": 1}
_LIST = {"type": ["array", "null"], "items": {"type": "string"}}
_FLAG = {"type": ["boolean", "null"]}
_REQUEST = {"task": _WORDS, "fields": {"type": ["object", "null"]}}

CLOSING = {
    "run_task": _object(
        ["task"],
        **_REQUEST,
        then={"type": ["array", "null"], "items": _object(["task"], **_REQUEST), "maxItems": 4},
        amend=_FLAG,
    ),
    "finish": _object(["answer"], answer=_WORDS, sources=_LIST, small_talk=_FLAG),
    "ask_user": _object(["question"], question=_WORDS, options=_LIST),
    "need_more_input": _object(["missing"], missing={"type": "array", "items": _WORDS, "minItems": 1}),
    "cancel_task": _object(),
    "handoff": _object(["reason"], reason={"type": "string"}, team={"type": ["string", "null"]}, urgent=_FLAG),
}


class ModelDecider:
    def __init__(self, model: Model, knowledge: Knowledge, web: WebReader) -> None:
        self.model = model
        self.knowledge = knowledge
        self.web = web
        self._contracts: dict[tuple[str, ...], Contract] = {}

    async def decide(self, turn: Turn, heard: Heard) -> Decision | GaveUp:
        limits, session = turn.desk.profile.limits, turn.session
        spent = session.tokens[1] if session.tokens and session.tokens[0] == turn.today else 0
        if spent >= limits.daily_tokens:
            return GaveUp("limit", "the conversation's tokens for today are spent")
        deadline = asyncio.get_running_loop().time() + limits.turn_time.total_seconds()
        budget = Budget(limits.rounds, min(limits.turn_tokens, limits.daily_tokens - spent), deadline)

        passages = await self.knowledge.search(heard.text, turn.scope, NEAREST_PASSAGES)
        nearest = await self.knowledge.nearest_tasks(heard.text, turn.scope, NEAREST_TASKS)
        at_hand = [each.task for each in (*session.forms, *session.confirmed, session.record) if each]
        tasks = [turn.task_named(name) for name in dict.fromkeys(at_hand + nearest) if name in turn.scope.tasks]
        offered = offered_calls(turn)
        toolbox = Toolbox([*research(self.knowledge, turn.scope, self.web, heard.day), *offered], limits)
        schemas = toolbox.schemas()
        extra = "\n".join(call.describe() for call in offered)
        prompt = brief(turn, heard, tasks, passages, [*_allowed_now(turn), *schemas], extra)

        if (names := tuple(schemas)) not in self._contracts:
            self._contracts[names] = Contract(CLOSING, schemas)
        contract = self._contracts[names]
        step = await think(self.model, prompt, contract, toolbox, budget, turn.log, lambda step: _objection(turn, step))
        session.tokens = turn.today, spent + budget.spent
        if isinstance(step, GaveUp):
            return step

        session.memory = merged(session.memory, step.memory)
        found = {each.article: Found(each.article, each.title, each.url) for each in passages} | toolbox.found
        looked_up = [result for call in offered for result in call.results]
        if step.action == "run_task":
            return await self._request(
                turn, heard, step.params, [*_said(turn, heard), *((text, turn.context()) for text in looked_up)]
            )
        sources = [*(each.text for each in passages), *step.read.values(), *(each.url or "" for each in found.values())]
        return _closing(turn, heard, step, found, sources, bool(looked_up))

    async def _request(self, turn: Turn, heard: Heard, params: dict[str, Any], evidence: Evidence) -> Request:
        async def answers(request: dict[str, Any], shown: dict[str, Any]) -> Answers:
            fields, context = turn.task_named(request["task"]).fields, turn.context(heard.day)
            return await ground(fields, request.get("fields") or {}, shown, evidence, context, self.knowledge)

        form = next((form for form in turn.session.forms if form.task == params["task"]), None)
        then = [Request(each["task"], await answers(each, {})) for each in params.get("then") or ()]
        first = await answers(params, form.card.proposal.values if form and form.card else {})
        return Request(params["task"], first, tuple(then), params.get("amend"))


def _said(turn: Turn, heard: Heard) -> Evidence:
    """The person's own words, newest first."""
    earlier = (line for line in reversed(turn.session.history) if line.who == "person" and line.text != heard.text)
    return [(heard.text, turn.context(heard.day)), *((line.text, turn.context(line.day)) for line in earlier)]


def _allowed_now(turn: Turn) -> list[str]:
    session = turn.session
    useful = {
        "run_task": turn.scope.tasks,
        "cancel_task": session.forms or session.confirmed or session.receipts,
        "handoff": turn.desk.profile.teams,
    }
    return [action for action in CLOSING if useful.get(action, True)]


def _objection(turn: Turn, step: Step) -> str | None:
    objections: dict[str, str] = prompt_data("chat")["objections"]
    if step.action == "run_task":
        for request in (step.params, *(step.params.get("then") or ())):
            if request["task"] not in turn.scope.tasks:
                tasks = ", ".join(sorted(turn.scope.tasks)[:30])
                return objections["unknown_task"].format(task=request["task"][:80], tasks=tasks)
    elif step.action in CLOSING:
        texts = [text for value in step.params.values() for text in (value if isinstance(value, list) else [value])]
        if any(isinstance(text, str) and _NOT_PROSE.search(text) for text in texts):
            return objections["not_prose"]
    return None


def _closing(
    turn: Turn, heard: Heard, step: Step, found: dict[str, Found], sources: Sequence[str], looked_up: bool
) -> Decision:
    params = step.params
    match step.action:
        case "cancel_task":
            return decisions.Cancel()
        case "handoff":
            return decisions.HandOff(
                tidy(params["reason"], sources)[:500], params.get("team"), bool(params.get("urgent"))
            )
        case "need_more_input":
            words = turn.words("need_more") + "".join(f"\n• {each}" for each in params["missing"])
        case _:
            words = params.get("answer" if step.action == "finish" else "question", "")

    text = tidy(words, sources)
    if not looked_up and (honest := without_claims(text, turn.wording)) != text:
        return decisions.FalseClaim(honest)
    if step.action != "finish":
        options = (tidy(option, sources)[:OPTION_CHARS] for option in params.get("options") or ())
        return decisions.Question(text, tuple(dict.fromkeys(filter(None, options)))[:MAX_OPTIONS])
    cited = tuple(found[name] for name in dict.fromkeys(params.get("sources") or ()) if name in found)
    if text and (cited or looked_up):
        return decisions.Reply(text, cited)
    if text and (params.get("small_talk") or "compute" in step.read or turn.wording.small_talk(heard.text)):
        return decisions.SmallTalk(text)
    return decisions.NoAnswer(text)
