"""Desks made from labelled data, and written to disk as their authors would write them."""

import csv
import json
import random
from collections import defaultdict
from pathlib import Path

import yaml

from engine.knowledge import Knowledge, Scope
from tasks.loader import load_desk


def banking(data: Path, part: str):
    with (data / "banking77" / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["category"].lower().strip("?")) for row in csv.DictReader(file)]


def clinc(data: Path, part: str):
    return [tuple(row) for row in json.loads((data / "clinc150" / "data_full.json").read_bytes())[part]]


def json_lines(path: Path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def covid(data: Path):
    """Articles by id, and each query with the ids that answer it."""
    folder = data / "covid_faq_deepset"
    articles = {row["id"]: f"# {row['question']}\n\n{row['answer']}" for row in json_lines(folder / "articles.jsonl")}
    return articles, [(row["query"], row["relevant"]) for row in json_lines(folder / "queries.jsonl")]


def written(name):
    return yaml.load(Path(__file__).with_name(f"{name}.yaml").read_bytes(), yaml.BaseLoader)


def by_label(rows):
    texts = defaultdict(list)
    for text, label in rows:
        texts[label].append(text)
    return dict(texts)


def tasks_from(rows, examples: int | None = None, seed=0):
    """A task for each label, described by its name alone."""
    chance = random.Random(seed)
    return {
        label: (label.replace("_", " "), chance.sample(texts, min(examples or len(texts), len(texts))))
        for label, texts in by_label(rows).items()
    }


def write_desk(folder: Path, tasks=None, articles=None, embeddings=None):
    (folder / "tasks").mkdir(parents=True)
    (folder / "articles").mkdir()
    profile = {"name": "Benchmark"} | ({"models": {"embeddings": embeddings}} if embeddings else {})
    (folder / "desk.yaml").write_text(json.dumps(profile))
    for name, (description, examples) in (tasks or {}).items():
        task = {"description": description, "examples": examples, "reply": "Done."}
        (folder / "tasks" / f"{name}.yaml").write_text(json.dumps(task, ensure_ascii=False), encoding="utf-8")
    for name, text in (articles or {}).items():
        (folder / "articles" / f"{name}.md").write_text(text, encoding="utf-8")
    return load_desk(folder)


def learn(folder: Path, tasks=None, articles=None, embeddings=None):
    desk = write_desk(folder, tasks, articles, embeddings)
    return Knowledge.load(desk, folder / "cache"), Scope(frozenset(desk.tasks), None)
