"""Frontdesk, LangGraph, the OpenAI Agents SDK and Pydantic AI, taking turns at the same conversations.

    pip install -e '.[benchmarks]'
    python -m benchmarks.peers [--rounds 3]

Each has a process of its own, and a SQLite file in WAL mode with synchronous=FULL. A turn is timed from the message
coming in to its reply being stored and handed out. Any wrong reply or refund stops the run.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from importlib.metadata import version
from multiprocessing import get_context
from statistics import median

from benchmarks.conversations import questions
from benchmarks.measuring import compile_packages, machine, spread, table, verdict
from benchmarks.peers.trials import PEERS, TURNS, Trial, measure
from benchmarks.stand_in import stand_in
from tests.fakes.serving import FRONTDESK, environment

US = "Frontdesk"
BUSY, ALONE = Trial("refund", 100, at_once=100), Trial("refund", 20, at_once=1)
ASKING = Trial("ask", 100, at_once=100)
ASKING_FIRST = replace(ASKING, searches_first=True)
SLOW = Trial("refund", 1, at_once=1, latency=0.5)


class Race:
    def __init__(self, processes, model, rounds):
        self.processes, self.model, self.rounds = processes, model, rounds
        self.targets = []

    def run(self, trial, contenders=(US, *PEERS)):
        """Each contender's results, a round at a time. The order rotates, so that a noisy spell is shared."""
        results = {name: [] for name in contenders}
        for round_ in range(self.rounds):
            first = round_ % len(contenders)
            for name in (*contenders[first:], *contenders[:first]):
                results[name].append(self.processes[name].submit(measure, name, trial, self.model).result())
        return results

    def judge(self, what, target, costs):
        """How many times less Frontdesk needs than the best of the others, round by round."""
        best = min(costs.keys() - {US}, key=lambda name: median(costs[name]))
        ratios = [theirs / ours for ours, theirs in zip(costs[US], costs[best], strict=True)]
        self.targets.append([what, best, spread(ratios, 2), f"≥ {target}", verdict(median(ratios) >= target)])


def each(results, field, times=1):
    return {name: [getattr(run, field) * times for run in runs] for name, runs in results.items()}


def columns(title, cells):
    """`cells` has a heading for each column, with its values by contender and its digits."""
    names = next(iter(cells.values()))[0]
    rows = [[name, *(spread(values[name], digits) for values, digits in cells.values())] for name in names]
    table(title, ["", *cells], rows)


def under_load(results):
    return {
        "Turns/s at 100": ({name: [TURNS / run.seconds for run in runs] for name, runs in results.items()}, 0),
        "CPU ms a turn": (each(results, "cpu_seconds", 1000 / TURNS), 1),
        "Model calls": (each(results, "calls"), 0),
        "kB stored": (each(results, "stored_bytes", 1 / 1000), 1),
    }


def refunds(race):
    busy, alone = race.run(BUSY), race.run(ALONE)
    columns("A three-turn refund", under_load(busy) | {"ms a turn at 1": (each(alone, "seconds", 1000 / TURNS), 1)})
    race.judge("Refund: turns a second at 100 conversations", 3, each(busy, "seconds"))
    race.judge("Refund: time a turn at one conversation", 2, each(alone, "seconds"))
    race.judge("Refund: bytes stored", 1, each(busy, "stored_bytes"))


def articles(race):
    for trial, how in ((ASKING, "search with a tool"), (ASKING_FIRST, "are handed the articles")):
        results = race.run(trial)
        columns(f"Three questions; the peers {how}", under_load(results))
        race.judge(f"Questions: turns a second; the peers {how}", 2, each(results, "seconds"))


def slow_model(race):
    results = race.run(SLOW)
    race.judge("Refund: whole conversation with a 500 ms model", 3, each(results, "seconds"))
    results[f"{US}, default `burst_wait`"] = race.run(replace(SLOW, bursts=True), [US])[US]
    cells = {
        "Seconds": (each(results, "seconds"), 2),
        "Prompt tokens, cacheable": (each(results, "cacheable_tokens"), 0),
        "Prompt tokens, not cacheable": (each(results, "fresh_tokens"), 0),
    }
    columns("The whole refund with a 500 ms model", cells)


def seconds_until(words, command, stdin="", **settings):
    began = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *command], env=environment(**settings), text=True, **pipes) as process:
        print(stdin, file=process.stdin)
        process.stdin.close()
        if not any(words in line for line in process.stdout):
            raise AssertionError(f"{command} never printed {words!r}")
        seconds = time.perf_counter() - began
        process.stdout.read()
    return seconds


def starts(race):
    compile_packages()
    (question, fact), url = next(questions()), race.model.url()
    chat, langgraph = [*FRONTDESK, "chat"], ["-m", "benchmarks.peers.langgraph_start", url, question]
    ways = {
        US: lambda: seconds_until("We pay the return postage", chat, "Who pays for return postage?"),
        "LangGraph": lambda: seconds_until("Reply:", langgraph),
        f"{US}, with a model": lambda: seconds_until(fact, chat, question, **race.model.environ()),
    }
    _, *rounds = [{name: start() for name, start in ways.items()} for _ in range(1 + race.rounds)]
    seconds = {name: [round_[name] for round_ in rounds] for name in ways}
    columns("A warm start, to the answer to a first question", {"Seconds": (seconds, 2)})
    race.judge("Warm start to the first demo reply", 1, {name: seconds[name] for name in (US, "LangGraph")})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    versions = ", ".join(f"{name} {version(name)}" for name in ("langgraph", "openai-agents", "pydantic-ai-slim"))
    print(f"{machine()}; {versions}. Medians of {rounds} rounds, with their ranges.")
    with stand_in() as model, ExitStack() as stack:
        processes = {name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for name in (US, *PEERS)}
        race = Race(processes, model, rounds)
        for part in (refunds, articles, slow_model, starts):
            part(race)
    table("Targets", ["", "Best peer", "Times better", "Target", ""], race.targets)


if __name__ == "__main__":
    main()
