"""How often the embedded router tells a whole document's task, so that no model has to.

    python -m benchmarks.sorting

`as a message` is the chat's router on the document's opening. The other two are what `frontdesk extract` does: beside a
model, which gets what is left open, and alone. No model is called.
"""

import asyncio
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import yaml

from engine.documents.sorting import route
from engine.knowledge import Knowledge, Scope
from tasks import bundled
from tasks.loader import load_desk


async def measure(desk, documents, cache):
    tasks = {name: task for name, task in desk.tasks.items() if task.fields or task.output_schema}
    counts = {"as a message": Counter(), "beside a model": Counter(), "alone": Counter()}
    with closing(Knowledge.load(desk, cache)) as knowledge:
        for wanted, texts in documents.items():
            for text in texts:
                triage = await knowledge.triage(text, Scope(frozenset(tasks), ()))
                chosen = [triage.tasks[0] if triage.decision == "task" else None]
                for has_model in True, False:
                    routed = await route(text, tasks, knowledge, has_model)
                    chosen.append(routed.task and routed.task.name)
                for count, name in zip(counts.values(), chosen, strict=True):
                    outcome = "left open" if name is None else "right" if name == wanted else "wrong"
                    count[f"{'of no task' if wanted == 'none' else 'of a task'}, {outcome}"] += 1
    return counts


if __name__ == "__main__":
    for part, desks in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()).items():
        for name, documents in desks.items():
            desk = load_desk(bundled.folder("documents" if name == "bundled" else name))
            with tempfile.TemporaryDirectory() as scratch:
                for way, count in asyncio.run(measure(desk, documents, Path(scratch))).items():
                    print(f"{part}, {name}, {way}: {dict(sorted(count.items()))}")
