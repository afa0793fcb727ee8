"""How well articles are found, on the COVID FAQ, and what a library of 698 banking articles costs."""

import asyncio
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.understanding import desks
from engine.knowledge import Knowledge, Scope

EVERYTHING = Scope(frozenset(), None)


async def triage_all(knowledge, texts):
    return [await knowledge.triage(text, EVERYTHING) for text in texts]


def covid(data, folder, embeddings):
    articles, queries = desks.covid(data)
    knowledge, _ = desks.learn(folder, articles=articles, embeddings=embeddings)
    for name, rows in (("even rows (used for tuning)", queries[::2]), ("odd rows", queries[1::2])):
        triages = asyncio.run(triage_all(knowledge, [text for text, _ in rows]))
        found = [
            [passage.article in relevant for passage in triage.passages]
            for triage, (_, relevant) in zip(triages, rows, strict=True)
        ]
        decisions = Counter(triage.decision for triage in triages)
        print(
            f"COVID FAQ, {'words alone, ' if embeddings else ''}{name}: top-1 {mean(any(f[:1]) for f in found):.1%}, "
            f"top-3 {mean(map(any, found)):.1%}; decisions {dict(decisions.most_common())}"
        )


def scale(data, folder):
    documents = desks.json_lines(data / "tau2_banking_kb" / "documents.jsonl")
    articles = {re.sub(r"\W", "_", row["id"]): f"# {row['title']}\n\n{row['content']}" for row in documents}
    desk = desks.write_desk(folder, articles=articles)

    def load(name):
        start = time.perf_counter()
        knowledge = Knowledge.load(desk, folder / "cache")
        print(f"{len(articles)} articles, {name}: {time.perf_counter() - start:.2f} s")
        return knowledge

    load("first start")
    load("nothing changed")
    (folder / "articles" / f"{next(iter(articles))}.md").write_text("# Changed\n\nThis one has new text.")
    knowledge = load("one changed")
    questions = [text for text, _ in desks.banking(data, "train")[::20]]
    start = time.process_time()
    asyncio.run(triage_all(knowledge, questions))
    print(f"A search, with its embedding: {(time.process_time() - start) / len(questions) * 1000:.1f} ms of CPU")


def main(data: Path):
    with TemporaryDirectory() as folder:
        covid(data, Path(folder) / "hybrid", None)
        covid(data, Path(folder) / "words", "none")
        scale(data, Path(folder) / "scale")
