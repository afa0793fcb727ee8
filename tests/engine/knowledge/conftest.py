import json

import pytest

from engine.knowledge import Knowledge, Scope
from tasks.loader import load_desk

TASKS = {
    "refund": [
        "The customer wants money back. Not for questions about the returns policy.",
        *("I want my money back", "please refund my order", "can I get a refund", "我要退款", "quiero un reembolso"),
    ],
    "order_status": [
        "The customer asks where an order is.",
        *("where is my order", "has my parcel shipped", "track my package", "我的订单到哪了", "dónde está mi pedido"),
    ],
    "reset_password": ["Someone cannot sign in.", "reset my password", "I am locked out", "I forgot my login"],
}
ARTICLES = {
    "public/returns.md": "# Returns policy\n\nYou can return any item within 30 days, opened or not.\n\n"
    "## Who pays for return postage\n\nWe pay when the item is faulty.",
    "public/shipping.md": "# Shipping times and costs\n\nDelivery takes 2 to 4 working days and costs 4.90 EUR.",
    "public/invoices.md": "# 电子凭证\n\n每月五日以后可以在应用里下载发票。",
    "public-staff/discount.md": "# Staff discount\n\nEmployees get 25% off with the code OTTER.",
}


class Shop:
    """A desk on disk, which a test may change and load again."""

    def __init__(self, folder):
        self.folder = folder
        self.loaded = []

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def lay_out(self, tasks=TASKS, articles=ARTICLES, **profile):
        self.write("desk.yaml", json.dumps({"name": "Shop", **profile}))
        for name, (description, *examples) in tasks.items():
            task = {"description": description, "examples": examples, "reply": "Done."}
            self.write(f"tasks/{name}.yaml", json.dumps(task, ensure_ascii=False))
        for name, content in articles.items():
            self.write(f"articles/{name}", content)
        return self

    def load(self):
        desk = load_desk(self.folder)
        self.everything = Scope(frozenset(desk.tasks), None)
        self.loaded.append(Knowledge.load(desk, self.folder / "cache"))
        return self.loaded[-1]

    async def answer(self, text, scope=None):
        """The task or article that is taken, or else the decision."""
        triage = await (self.loaded or [self.load()])[-1].triage(text, scope or self.everything)
        taken = {"task": triage.tasks, "article": [passage.article for passage in triage.passages]}
        return taken.get(triage.decision, [triage.decision])[0]


@pytest.fixture
def blank(tmp_path):
    shop = Shop(tmp_path)
    yield shop
    for knowledge in shop.loaded:
        knowledge.close()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("shop")).lay_out()
    shop.knowledge = shop.load()
    yield shop
    shop.knowledge.close()
