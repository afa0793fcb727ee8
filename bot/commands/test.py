"""`frontdesk test`: a desk's conversation tests."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bot.assembly import build_agent
from bot.commands.audiences import withheld
from bot.commands.output import refuse_to_replace, remark, save, show
from bot.logs import start_logging
from bot.mistake import Mistake
from bot.model_use import ModelUse
from bot.printable import share
from bot.scripts.junit import junit
from bot.scripts.playing import Run, play
from bot.settings import Settings
from engine.agent import Agent
from tasks.desk import Desk, Web
from tasks.loader import load_desk
from tasks.loader.scripts import load_scripts
from tasks.problems import suggestion
from tasks.script import Script

STOOD_IN = " (where the model gave no valid step, the embedded decider stood in)"


@dataclass(frozen=True)
class Options:
    names: list[str]
    repeat: int
    model: str | None  # in place of the configured one; empty for none
    junit: Path | None
    transcripts: bool


def run(folder: Path, options: Options) -> bool:
    """Print the results, and return whether every run of every test passed."""
    refuse_to_replace(options.junit, ".xml")
    desk, settings = _without_the_web(load_desk(folder)), Settings.of(folder)
    scripts = _chosen(desk, options.names)
    if options.model is not None:
        settings = replace(settings, environ={**settings.environ, "FRONTDESK_MODEL": options.model})
    start_logging(settings, structured=False)
    agent = build_agent(desk, settings)
    remark(agent.knowledge.notice)
    model = settings.get("FRONTDESK_MODEL")
    show(f"{desk.profile.name}, under {f'the model {model}' if model else 'the embedded decider'}\n")
    results = asyncio.run(_play_all(agent, scripts, options))

    _sum_up([runs for _, runs in results], options.repeat, has_model=bool(model))
    if options.junit:
        save(options.junit, junit(desk.profile.name, results))
    return all(run.verdict == "passed" for _, runs in results for run in runs)


def _without_the_web(desk: Desk) -> Desk:
    return replace(desk, profile=desk.profile.model_copy(update={"web": Web()}))


def _chosen(desk: Desk, names: list[str]) -> list[Script]:
    scripts = load_scripts(desk)
    if not scripts:
        raise Mistake(f"There is no test in {desk.folder / 'tests'}, so nothing was proved. Add a .yaml file there.")
    known = {script.path.stem for script in scripts}
    wanted = {Path(name).stem if name.endswith((".yaml", ".yml")) else name for name in names}
    if name := min(wanted - known, default=None):
        raise Mistake(f"There is no test called `{name}`. {suggestion(name, known)}")
    return [script for script in scripts if script.path.stem in (wanted or known)]


async def _play_all(agent: Agent, scripts: list[Script], options: Options) -> list[tuple[Script, list[Run]]]:
    results = []
    try:
        for script in scripts:
            runs = [await play(script, agent) for _ in range(options.repeat)]
            _show(agent.desk, script, runs, options.transcripts)
            results.append((script, runs))
    finally:
        await agent.close()
    return results


def _show(desk: Desk, script: Script, runs: list[Run], transcripts: bool) -> None:
    bad = [run for run in runs if run.verdict != "passed"]
    run = (bad or runs)[0]
    score = f" ({len(runs) - len(bad)} of {len(runs)} runs passed)" if bad and len(runs) > 1 else ""
    helped = STOOD_IN if any(each.use.fallbacks for each in runs) else ""
    show(f"{run.verdict.upper() if bad else 'ok':<7}{script.name}{score}{helped}")
    if bad or transcripts:
        show("\n".join(["", *run.transcript, ""]))
    for problem in run.problems:
        show(f"{script.path}:{script.line_of(run.step)}: {problem}\n")
    if bad and (note := withheld(desk, script.user)):
        show(f"{note} `user` sets a test's channel.\n")


def _sum_up(tests: list[list[Run]], repeat: int, has_model: bool) -> None:
    def of_tests(holds: Callable[[Run], bool], words: str) -> str:
        count = sum(all(map(holds, runs)) for runs in tests)
        return f"{count} of {len(tests)} {words} ({share(count, len(tests))})."

    runs = [run for each in tests for run in each]
    passed = sum(run.verdict == "passed" for run in runs)
    if repeat == 1:
        show(f"\n{passed} of {len(tests)} passed.")
    else:
        show("\n" + of_tests(lambda run: run.verdict == "passed", "passed every time"))
        show(f"{passed} of {len(runs)} runs passed ({share(passed, len(runs))}).")
    if any(run.use.fallbacks for run in runs):
        show(of_tests(lambda run: run.verdict == "passed" and not run.use.fallbacks, "passed on the model alone"))
    if has_model or repeat > 1:
        for label, value in sum((run.use for run in runs), ModelUse()).rows():
            show(f"{label}: {value}")
