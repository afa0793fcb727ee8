"""Which decider takes a message: the model if there is one and it answers, and otherwise the embedded one."""

from dataclasses import dataclass

from engine.acting import act
from engine.deciders.decisions import Heard, Request
from engine.deciders.embedded import Embedded
from engine.deciders.model import ModelDecider
from engine.loop import GaveUp
from engine.turn import Turn


@dataclass(frozen=True)
class Deciders:
    embedded: Embedded
    model: ModelDecider | None

    async def answer(self, turn: Turn, heard: Heard) -> None:
        decision = await self.model.decide(turn, heard) if self.model else None
        gave_up = decision.why if isinstance(decision, GaveUp) else None
        by = "model"
        if decision is None or isinstance(decision, GaveUp):
            by, decision = "embedded", await self.embedded.decide(turn, heard)
        details = {"task": decision.task, "values": decision.values} if isinstance(decision, Request) else {}
        turn.log("decision", by=by, decision=type(decision).__name__, gave_up=gave_up, **details)
        await act(turn, decision, heard, troubled=gave_up is not None)
