import asyncio
import subprocess
import sys

import pytest

from engine.knowledge import embeddings, encoders


@pytest.fixture
def encoded(monkeypatch):
    """Every text that reaches the model."""
    texts = []

    def open_encoder(source):
        encode = encoders.open_encoder(source)
        return lambda text: texts.append(text) or encode(text)

    monkeypatch.setattr(embeddings, "open_encoder", open_encoder)
    return texts


async def test_only_what_changed_is_embedded_again(blank, encoded):
    blank.lay_out().load()
    await blank.answer("hello")
    encoded.clear()
    blank.write("articles/public/shipping.md", "# Parking\n\nCustomers park behind the shop.")
    (blank.folder / "articles/public/returns.md").unlink()
    knowledge = blank.load()
    assert set(encoded) - {embeddings.PROBE} == {"Parking", "Parking. Customers park behind the shop."}
    assert await blank.answer("where can I park?") == "public/shipping"
    assert await knowledge.search("return postage", blank.everything, 3) == []


async def test_a_new_example_is_learnt(blank):
    blank.lay_out({"join": ["Become a member.", "sign me up"]}, {}).load()
    assert await blank.answer("gold tier upgrade") == "none"
    blank.lay_out({"join": ["Become a member.", "sign me up", "upgrade me to the gold tier"]}, {}).load()
    assert await blank.answer("gold tier upgrade") == "join"


async def test_a_message_is_embedded_once(blank, encoded):
    knowledge, text = blank.lay_out().load(), "my vase is in bits"
    await asyncio.gather(
        knowledge.triage(text, blank.everything),
        knowledge.search(text, blank.everything, 3),
        knowledge.nearest_tasks(text, blank.everything, 1),
        knowledge.closest(text, {"damaged": ["damaged"]}),
    )
    assert encoded.count(text) == 1


def test_a_warm_start_imports_nothing_for_learning_or_downloading(blank):
    blank.lay_out().load()
    program = """
import asyncio, pathlib, sys
from engine.knowledge import Knowledge, Scope
from tasks.loader import load_desk
desk = load_desk(pathlib.Path(sys.argv[1]))
knowledge = Knowledge.load(desk, desk.folder / "cache")
triage = asyncio.run(knowledge.triage("refund me", Scope(frozenset(desk.tasks), None)))
print(triage.tasks[0], *{"scipy", "fastembed", "huggingface_hub", "markdown_it", "lxml"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program, blank.folder], text=True) == "refund\n"


async def test_a_damaged_cache_is_learnt_again(blank):
    blank.lay_out().load()
    for file in (blank.folder / "cache").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    blank.load()
    assert await blank.answer("I want a refund") == "refund"


async def test_a_cache_that_cannot_be_written_only_costs_time(blank):
    blank.write("cache", "a file, where the folder should be")
    assert await blank.lay_out().answer("I want a refund") == "refund"


async def test_a_model_may_be_a_folder_in_the_desk(shop, blank):
    (blank.folder / "model").symlink_to(encoders.models_folder() / encoders.DEFAULT_MODEL)
    assert blank.lay_out(models={"embeddings": "model"}).load().notice is None
    assert await blank.answer("please reimburse me") == "refund"


@pytest.mark.parametrize(("setting", "cause"), [("none", "is `none`"), ("tasks", "must hold tokenizer.json")])
async def test_without_a_model_it_says_so_and_runs_on_words(blank, setting, cause):
    notice = blank.lay_out(models={"embeddings": setting}).load().notice
    assert "words alone" in notice
    assert cause in notice
    assert await blank.answer("refund my order") == "refund"
    assert await blank.answer("who pays the return postage") == "public/returns"
    assert await blank.answer("tell me about giraffes") == "none"
