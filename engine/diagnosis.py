"""Trying the configured model on a real prompt, for `frontdesk check --live`."""

from datetime import datetime
from typing import Any

from engine.agent import Agent
from engine.events import File, Person, Place, Said
from engine.model import count_tokens
from engine.ports import Standing
from engine.prompt import prompt_data
from engine.session import Line, Session

KEPT_SHARE = 0.6  # a server that counts fewer than this share of a full prompt's tokens has dropped some


class _NoRecords:
    async def delivered_at(self, message: str) -> datetime | None:
        return None

    async def download(self, file: File) -> bytes:
        raise OSError("there are no files in a trial")


async def diagnose_model(agent: Agent) -> list[str]:
    """What is wrong: it cannot be reached, writes no valid step in some language, or cannot hold a full prompt."""
    trials, languages = prompt_data("trials"), agent.desk.profile.languages
    problems = []
    for language in languages:
        asked = await _ask(agent, language, trials["questions"].get(language, trials["questions"]["en"]), [])
        if down := asked.get("down"):
            return [f"The model cannot be reached: {down}"]
        if not asked["valid"]:
            problems.append(f"The model wrote no valid step in `{language}`: {asked['attempts'][-1].problem}")

    budget = agent.desk.profile.limits.prompt_tokens
    line = trials["filler"] * 4
    history = [Line("person", line) for _ in range(budget // count_tokens(line) + 1)]
    asked = await _ask(agent, languages[0], trials["questions"]["en"], history)
    advice = "Raise the server's context size, or lower `limits.prompt_tokens`."
    if down := asked.get("down"):
        problems.append(f"The model did not answer a prompt of {budget} tokens: {down} {advice}")
    elif 0 < (counted := asked["attempts"][0].prompt_tokens) < budget * KEPT_SHARE:
        problems.append(f"The server counted only {counted} tokens of a prompt of about {budget}. {advice}")
    return problems


async def _ask(agent: Agent, language: str, text: str, history: list[Line]) -> dict[str, Any]:
    """The log's entry for the first model call of one turn. A turn writes nothing, so this changes nothing."""
    said = Said(agent.clock(), Person("terminal:check"), Place("terminal", "check"), "1", text)
    session = Session("check", language=language, history=history, told_languages=True)
    result = await agent.turn(session, [said], Standing(), _NoRecords())
    return next(entry for entry in result.log if entry["kind"] == "model")
