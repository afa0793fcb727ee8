"""How well messages are routed: on BANKING77, on CLINC150, on desks that lack half of what is asked, on small desks."""

import asyncio
import random
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.understanding import desks
from bot.commands.route import VERDICTS, Scored
from engine.knowledge import Knowledge, Scope
from tasks import bundled
from tasks.loader import load_desk


def score(knowledge, scope, rows):
    async def triage_all():
        return [Scored(text, label, await knowledge.triage(text, scope)) for text, label in rows]

    return asyncio.run(triage_all())


def route(rows, tasks=None, articles=None):
    """The scored rows, and the seconds of CPU that learning took."""
    with TemporaryDirectory() as folder:
        start = time.process_time()
        knowledge, scope = desks.learn(Path(folder), tasks, articles)
        seconds = time.process_time() - start
        return score(knowledge, scope, rows), seconds


def accuracy(scored):
    return mean(row.triage.tasks[0] == row.label for row in scored if row.label)


def show_verdicts(name, scored):
    print(name)
    for kind, fits in (("something fits", True), ("nothing fits", False)):
        if counts := Counter(row.verdict for row in scored if bool(row.label) is fits):
            shares = ", ".join(f"{verdict} {counts[verdict] / counts.total():.1%}" for verdict in VERDICTS)
            print(f"  {kind} ({counts.total()}): {shares}")


def banking(data):
    train, test = desks.banking(data, "train"), desks.banking(data, "test")
    scored, seconds = route(test, desks.tasks_from(train))
    show_verdicts(f"BANKING77, all examples: accuracy {accuracy(scored):.2%}, learnt in {seconds:.0f} s of CPU", scored)
    for examples in (10, 3):
        runs = [route(test, desks.tasks_from(train, examples, seed)) for seed in range(3)]
        each = [accuracy(scored) for scored, _ in runs]
        show_verdicts(
            f"BANKING77, {examples} examples a task: accuracy {mean(each):.2%} "
            f"({', '.join(f'{one:.2%}' for one in each)}), learnt in {runs[0][1]:.1f} s of CPU",
            [row for scored, _ in runs for row in scored],
        )


def clinc(data, part="test"):
    rows = desks.clinc(data, part) + [(text, None) for text, _ in desks.clinc(data, f"oos_{part}")]
    scored, seconds = route(rows, desks.tasks_from(desks.clinc(data, "train")))
    show_verdicts(
        f"CLINC150: accuracy {accuracy(scored):.2%} with no threshold, learnt in {seconds:.0f} s of CPU", scored
    )
    for threshold, kept in (("`none`", ("task", "choose")), ("`task`", ("task",))):
        inside = mean(row.triage.decision in kept and row.triage.tasks[0] == row.label for row in scored if row.label)
        outside = mean(row.triage.decision not in kept for row in scored if not row.label)
        print(f"  at the threshold of {threshold}: in-scope accuracy {inside:.2%}, out-of-scope recall {outside:.1%}")


def half_unknown(data):
    """Half of the messages are about intents of the same bank that the desk does not have."""
    train, test = desks.banking(data, "train"), desks.banking(data, "test")
    for size, examples in ((1, 3), (6, 3), (25, 10)):
        scored = []
        for seed in range(5):
            chance, every = random.Random(seed), desks.tasks_from(train, examples, seed)
            tasks = {name: every[name] for name in chance.sample(sorted(every), size)}
            inside = [(text, label) for text, label in test if label in tasks]
            outside = chance.sample([(text, None) for text, label in test if label not in tasks], len(inside))
            scored += route(inside + outside, tasks)[0]
        show_verdicts(f"BANKING77, only {size} of its tasks, {examples} examples each", scored)


def labelled(messages):
    return [(text, None if label == "none" else label) for label, texts in messages.items() for text in texts]


def small_desks():
    runs = [
        route(labelled(desk["messages"]), desk.get("tasks"), desk.get("articles"))[0]
        for desk in desks.written("small_desks").values()
    ]
    show_verdicts("Small desks (model-labelled; used for tuning)", [row for scored in runs for row in scored])
    shop = load_desk(bundled.folder("shop"))
    with TemporaryDirectory() as cache:
        knowledge, scope = Knowledge.load(shop, Path(cache)), Scope(frozenset(shop.tasks), None)
        scored = score(knowledge, scope, labelled(desks.written("demo_messages")))
    show_verdicts("The demo shop (model-labelled; the odds were not fitted on them)", scored)


def main(data: Path):
    banking(data)
    clinc(data)
    half_unknown(data)
    small_desks()
