"""Read-only calls that a desk offers to the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.actions.action import Result
from engine.audience import audiences_of, is_for
from engine.calls import CallFailed
from engine.prompt import prompt_data
from engine.turn import Turn
from tasks import jsonio
from tasks.calls import Offer
from tasks.expressions import ExpressionError, fill
from tasks.values import Context, Value, accept, read, traces, typed


@dataclass
class OfferedCall:
    name: str
    offer: Offer
    turn: Turn
    evidence: list[tuple[str, Context]]  # the person's words, and what any of these calls has returned
    results: list[str] = field(default_factory=list)

    @property
    def description(self) -> str:
        return self.offer.description

    @property
    def parameters(self) -> dict[str, Any]:
        fields = self.offer.fields
        return {
            "type": "object",
            "properties": {name: {"type": ["string", "number", "boolean", "null"]} for name in fields},
            "required": [name for name, each in fields.items() if not each.optional and each.default is None],
        }

    def describe(self) -> str:
        names = ", ".join(
            f'"{name}" ({" or ".join(each.options) or each.type})' for name, each in self.offer.fields.items()
        )
        return f"- {self.name} {{{names}}}: {self.description}"

    async def execute(self, params: Mapping[str, Any]) -> Result:
        turn, words, context = self.turn, prompt_data("loop"), self.turn.context()
        arguments: dict[str, Any] = {}
        for name, each in self.offer.fields.items():
            given = fill(each.default, turn.variables()) if params.get(name) is None else params[name]
            if given is None and each.optional:
                arguments[name] = None
                continue
            reading = read(each, given, context) if isinstance(given, str) else accept(each, given, context)
            if not isinstance(reading, Value):
                return Result("error", words["bad_value"].format(name=name, type=each.type))
            is_filled_in = each.type in ("code", "email") and params.get(name) is not None
            if is_filled_in and not traces(each, reading.stored, self.evidence):
                return Result("refused", words["untraced"].format(name=name))
            arguments[name] = typed(each, reading.stored)
        variables, owned_if = turn.variables() | arguments, self.offer.owned_if
        try:
            found = await turn.rulebook.look_up(self.name, arguments, "result", owned_if, variables, turn.log)
        except (CallFailed, ExpressionError) as error:
            turn.log("fault", call=self.name, reason=str(error))
            return Result("error", words["call_failed"])
        if found is None:
            turn.session.misses += bool(owned_if)
            return Result("ok", words["not_found"])
        self.results.append(jsonio.dumps(found))
        self.evidence.append((self.results[-1], context))
        return Result("ok", self.results[-1])


def offered_calls(turn: Turn, said: Sequence[tuple[str, Context]]) -> list[OfferedCall]:
    """Those that this chat may use. Owned data is for private chats only."""
    offers = {name: call.offer for name, call in turn.desk.calls.items() if call.offer}
    readers = audiences_of(turn.desk, turn.person, turn.place) if offers else []
    evidence = [*said, *((receipt.text, turn.context()) for receipt in turn.session.receipts)]
    return [
        OfferedCall(name, offer, turn, evidence)
        for name, offer in offers.items()
        if is_for(offer.for_, readers) and (turn.place.private or not offer.owned_if)
    ]
