"""The states of a request, and the only moves between them."""

from enum import StrEnum, auto


class State(StrEnum):
    INIT = "INIT"
    SEARCHING = "SEARCHING"
    WAIT_RESULT = "WAIT_RESULT"
    NEED_INFO = "NEED_INFO"
    CONFIRMING = "CONFIRMING"
    APPROVING = "APPROVING"
    EXECUTING = "EXECUTING"
    DONE = "DONE"


class On(StrEnum):
    READ = auto()
    RESULT = auto()
    QUESTION = auto()
    ANSWER = auto()
    PROPOSAL = auto()
    CHANGE = auto()
    STOP = auto()  # a cancellation, refusal, hand-off or expiry
    # No decider can cause the moves below: they come from the gate and the effect runner.
    CONSENT = auto()
    NEEDS_APPROVAL = auto()
    APPROVAL = auto()
    OUTCOME = auto()


_OPEN = (State.INIT, State.NEED_INFO, State.WAIT_RESULT, State.DONE)
_PROPOSED = (State.CONFIRMING, State.APPROVING)

_TABLE = (
    (_OPEN, On.READ, State.SEARCHING),
    ((State.SEARCHING,), On.RESULT, State.WAIT_RESULT),
    (_OPEN, On.QUESTION, State.NEED_INFO),
    (_OPEN, On.ANSWER, State.DONE),
    (_OPEN, On.PROPOSAL, State.CONFIRMING),
    (_PROPOSED, On.CHANGE, State.NEED_INFO),
    (_OPEN + _PROPOSED, On.STOP, State.DONE),
    ((State.CONFIRMING,), On.CONSENT, State.EXECUTING),
    ((State.CONFIRMING, State.EXECUTING), On.NEEDS_APPROVAL, State.APPROVING),
    ((State.APPROVING,), On.APPROVAL, State.EXECUTING),
    ((State.EXECUTING,), On.OUTCOME, State.DONE),
)

MOVES = {(start, on): end for starts, on, end in _TABLE for start in starts}


class IllegalMove(Exception):
    """A fault in the engine. The turn is dropped, so nothing comes of it."""


def move(state: State, on: On) -> State:
    if (state, on) not in MOVES:
        raise IllegalMove(f"no move from {state} on {on}")
    return MOVES[state, on]
