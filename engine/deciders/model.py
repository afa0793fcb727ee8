"""The model as decider: brief it, run the loop, and ground its closing step."""

import asyncio
from typing import Any

from engine.actions import WebReader, research
from engine.actions.action import Found, Toolbox
from engine.actions.offered import offered_calls
from engine.deciders.briefing import brief
from engine.deciders.closing import Seen, closing
from engine.deciders.decisions import Decision, Heard, Request
from engine.deciders.grounding import Evidence, ground
from engine.deciders.prose import tidy
from engine.deciders.steps import allowed_now, contract_for, fields_of, objection
from engine.forms.filling import Answers
from engine.knowledge import Knowledge
from engine.loop import Budget, GaveUp, think
from engine.memory import merged
from engine.model import Model
from engine.turn import Turn

NEAREST_TASKS = 8
NEAREST_PASSAGES = 3


class ModelDecider:
    def __init__(self, model: Model, knowledge: Knowledge, web: WebReader) -> None:
        self.model = model
        self.knowledge = knowledge
        self.web = web

    async def decide(self, turn: Turn, heard: Heard) -> Decision | GaveUp:
        limits, session = turn.desk.profile.limits, turn.session
        spent = session.spent_on(turn.today)
        if spent >= limits.daily_tokens:
            return GaveUp("limit", "the conversation's tokens for today are spent")

        passages = await self.knowledge.nearest_passages(heard.text, turn.scope, NEAREST_PASSAGES)
        nearest = await self.knowledge.nearest_tasks(heard.text, turn.scope, NEAREST_TASKS)
        # In a rush, messages queue to be embedded. That is not the model's time: the embedded decider would wait too.
        deadline = asyncio.get_running_loop().time() + limits.turn_time.total_seconds()
        budget = Budget(limits.rounds, min(limits.turn_tokens, limits.daily_tokens - spent), deadline)

        at_hand = [each.task for each in (*session.forms, *session.confirmed, session.record) if each]
        tasks = [turn.task_named(name) for name in dict.fromkeys(at_hand + nearest) if name in turn.scope.tasks]
        said = _said(turn, heard)
        offered = offered_calls(turn, said)
        toolbox = Toolbox([*research(self.knowledge, turn.scope, self.web, heard.day), *offered], limits)
        schemas = toolbox.schemas()
        extra = [call.describe() for call in offered]
        prompt = brief(turn, heard, tasks, passages, [*allowed_now(turn), *schemas], extra)

        # Some servers put the schema before the prompt, so one that changed with each message would spoil their cache.
        contract = contract_for(schemas, tasks if len(turn.scope.tasks) <= NEAREST_TASKS else ())
        step = await think(self.model, prompt, contract, toolbox, budget, turn.log, lambda step: objection(turn, step))
        session.spend(turn.today, budget.spent)
        if isinstance(step, GaveUp):
            return step

        found = {each.article: Found(each.article, each.title, each.url) for each in passages} | toolbox.found
        looked_up = [result for call in offered for result in call.results]
        seen = Seen([each.text for each in passages], step.read, found, bool(looked_up), [text for text, _ in said])
        session.memory = merged(session.memory, step.memory, lambda note: tidy(note, [*seen.said, *seen.sources()]))
        if step.action != "run_task":
            return closing(turn, heard, step, seen)
        return await self._request(turn, heard, step.params, [*said, *((text, turn.context()) for text in looked_up)])

    async def _request(self, turn: Turn, heard: Heard, params: dict[str, Any], evidence: Evidence) -> Request:
        async def answers(request: dict[str, Any], shown: dict[str, Any]) -> Answers:
            task, context = turn.task_named(request["task"]), turn.context(heard.day)
            return await ground(task.fields, fields_of(request, task), shown, evidence, context, self.knowledge)

        form = turn.session.form_for(params["task"])
        then = [Request(each["task"], await answers(each, {})) for each in params.get("then") or ()]
        first = await answers(params, form.card.proposal.values if form and form.card else {})
        return Request(params["task"], first, tuple(then), params.get("amend"))


def _said(turn: Turn, heard: Heard) -> Evidence:
    """The person's own words, newest first."""
    earlier = (line for line in reversed(turn.session.history) if line.who == "person" and line.text != heard.text)
    return [(heard.text, turn.context(heard.day)), *((line.text, turn.context(line.day)) for line in earlier)]
