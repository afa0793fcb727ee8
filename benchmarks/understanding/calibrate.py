"""Fits engine/knowledge/odds.json: `python -m benchmarks.understanding.calibrate DATA`.

Desks of every size are simulated from training rows. The intents that a desk lacks supply the messages that sound
right and fit nothing. No test row is read, and of the COVID queries only the even ones.
"""

import json
import random
import sys
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import engine.knowledge
from benchmarks.understanding import desks
from engine.knowledge import cues
from engine.knowledge.articles import read_articles
from engine.knowledge.cache import Cache
from engine.knowledge.embeddings import Embedder
from engine.knowledge.encoders import DEFAULT_MODEL
from engine.knowledge.library import Library, Stock
from engine.knowledge.router import Router, Samples

SMALL_DESK_WEIGHT = 20  # their messages are few, and the only ones not written like the examples


class RememberingEmbedder(Embedder):
    """The same sentences serve in hundreds of desks."""

    def __init__(self, name):
        super().__init__(name, Path())
        self.seen = {}

    def _vector(self, text):
        if text not in self.seen:
            self.seen[text] = super()._vector(text)
        return self.seen[text]


def intent_desks(data, chance):
    """Tasks, articles, labelled messages and their weight. On most desks, over half of the messages fit no task."""
    far = [text for text, _ in desks.clinc(data, "oos_train")]
    domains = list(json.loads((data / "clinc150" / "domains.json").read_bytes()).values())
    for rows in (desks.banking(data, "train"), desks.clinc(data, "train")):
        pool = desks.by_label(rows)
        for size, examples, _ in product((1, 2, 4, 10, 25, 60, 130), (1, 3, 6, 15, 60), range(2)):
            order = chance.sample(list(pool), len(pool))
            if domains[0][0] in pool and size <= 25:  # a real desk has one subject
                order = [name for domain in chance.sample(domains, 1 + size // 10) for name in domain]
                chance.shuffle(order)
            if size > len(order) - 5:
                continue
            mixed = {name: chance.sample(texts, len(texts)) for name, texts in pool.items()}
            tasks = {name: (name.replace("_", " "), mixed[name][10:][:examples]) for name in order[:size]}
            inside = [(chance.choice(mixed[name][:10]), [name]) for name in chance.choices(order[:size], k=100)]
            lacking = chance.choices(order[size:], k=round(130 * (1 - size / len(order))))
            near = [chance.choice(mixed[name]) for name in lacking]
            yield tasks, {}, inside + [(text, []) for text in near + chance.sample(far, 40)], 1


def article_desks(data, chance):
    articles, queries = desks.covid(data)
    far = [(text, []) for text, _ in desks.clinc(data, "oos_train")]
    yield {}, articles, queries[::2] + far, 1
    for size in (3, 3, 8, 8, 20, 20, 60):
        answered = chance.sample(queries[::2], size)
        kept = {name for _, relevant in answered for name in relevant}
        near = [(text, []) for text, relevant in queries[::2] if kept.isdisjoint(relevant)]
        messages = answered + chance.sample(near, size // 3) + chance.sample(far, size)
        yield {}, {name: articles[name] for name in sorted(kept)}, messages, 1


def written_desks():
    for desk in desks.written("small_desks").values():
        for kind in ("tasks", "articles"):
            known = desk.get(kind, {})
            messages = [
                (text, [label] if label in known else [])
                for label, texts in desk["messages"].items()
                for text in texts
                if label in known or label == "none"  # tasks and articles are weighed against each other later
            ]
            yield *((known, {}) if kind == "tasks" else ({}, known)), messages, SMALL_DESK_WEIGHT


def observe(embedder, tasks, articles, messages):
    """For each message: the question to fit, whether its meaning was read, the evidence, and the truth."""
    with tempfile.TemporaryDirectory() as folder:
        desk, cache = desks.write_desk(Path(folder), tasks, articles), Cache(Path(folder) / "cache")
        router = Router(sorted(tasks), Samples.of(desk.tasks, embedder, cache), embedder, cache) if tasks else None
        library = Library(None, Stock.of(read_articles(desk.folder / "articles", cache), embedder, cache), cache)
    texts = [cues.gist(text) for text, _ in messages]
    for text, vector, (_, right) in zip(texts, embedder.embed_all(texts), messages, strict=True):
        if router:
            ranking = router.rank(text, vector)
            yield "task", ranking.evidence, ranking.tasks[0] in right
        elif hits := library.search(text, vector, 3):
            yield "article", hits[0].evidence, any(hit.passage.article in right for hit in hits)


def gather(data, embedders):
    chance = random.Random(0)
    rows = defaultdict(list)
    for *desk, weight in [*intent_desks(data, chance), *article_desks(data, chance), *written_desks()]:
        for embedder in embedders:
            for question, evidence, truth in observe(embedder, *desk):
                rows[question, "meaning" if "meaning" in evidence else "words"].append((evidence, truth, weight))
    return rows


def fit(rows):
    """A logistic regression, lightly penalised."""
    names = [*rows[0][0], "base"]
    x = np.array([[*evidence.values(), 1] for evidence, _, _ in rows])
    truth, weight = np.array([row[1:] for row in rows], float).T

    def loss(w):
        odds = x @ w
        cost = weight @ (np.logaddexp(0, odds) - truth * odds) + w @ w / 4
        return cost, x.T @ (weight * (expit(odds) - truth)) + w / 2

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def main(data: Path):
    odds = defaultdict(dict)
    embedders = [RememberingEmbedder(DEFAULT_MODEL), RememberingEmbedder("none")]
    for (question, matching), rows in sorted(gather(data, embedders).items()):
        odds[question][matching] = fit(rows)
    Path(engine.knowledge.__file__).with_name("odds.json").write_text(json.dumps(odds, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
