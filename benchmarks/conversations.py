"""What the speed benchmarks' customers say to the demo shop, and what they must be told."""

import random
from collections.abc import Iterator
from itertools import product

ORDER, PAID, RECEIPT = "A-1001", "49.90", "Refund R-"
BY_THE_MODEL = "Certainly."  # how the stand-in begins an answer, which the embedded decider would not

GREETINGS = ["Hi", "Hello", "Good morning", "Good evening", "Hey there", "Dear shop"]
NAMES = """Ana Ben Carla Dev Elif Femi Greta Hugo Ines Jon Kim Lena Marc Nora Omar Pia Quinn Rosa Sam Tara Uma Vic Wen
    Yara Zoe Aldo Bea Cruz Dora Emil""".split()  # noqa: SIM905
ITEMS = ["teapot", "bowl", "casserole", "jug", "serving dish", "salad plate", "cafetiere", "mug", "pepper mill", "pan"]
WISHES = ["I want a refund", "Please refund it", "I would like my money back", "Can you reimburse me?"]
DAMAGE = ["broken", "cracked", "chipped", "smashed", "scratched"]

FACTS = {  # a question, and words from the passage that answers it
    "How long does delivery of a {} take?": "2 to 4 working days",
    "What does shipping cost for a {}?": "Shipping costs 4.90 EUR",
    "Do you ship to the United States? It is for a {}.": "every country in the European Union",
    "Who pays the return postage if I send back the {}?": "We pay the return postage",
    "How should I pack the {} for a return?": "Use the original box",
}


def complaints() -> Iterator[str]:
    """No two are alike, so no cache can answer for the embedding model."""
    for greeting, name, item, damage, wish in _shuffled(GREETINGS, NAMES, ITEMS, DAMAGE, WISHES):
        yield f"{greeting}, this is {name}. My {item} arrived {damage}. {wish}"


def questions() -> Iterator[tuple[str, str]]:
    for greeting, name, item, question in _shuffled(GREETINGS, NAMES, ITEMS, FACTS):
        yield f"{greeting}, {name} here. {question.format(item)}", FACTS[question]


def _shuffled(*parts) -> list[tuple[str, ...]]:
    combinations = list(product(*parts))
    random.Random(0).shuffle(combinations)
    return combinations


class Customers:
    """They talk to a bot: anything with `say(user, text)`, `confirm(user)` and `refunded(user)`."""

    def __init__(self):
        self._complaints, self._questions = complaints(), questions()

    async def refund(self, bot, user):
        """Three turns: the request, the order number, and Confirm. The shop's books are checked too."""
        await self.request_refund(bot, user)
        expect("<0.00>", f"<{await bot.refunded(user)}>")
        expect(RECEIPT, await bot.confirm(user))
        expect(f"<{PAID}>", f"<{await bot.refunded(user)}>")

    async def request_refund(self, bot, user):
        expect("order number", await bot.say(user, next(self._complaints)))
        expect(PAID, await bot.say(user, ORDER))

    async def ask(self, bot, user, turns=3):
        """Free text that needs the model and an article, every turn."""
        for _ in range(turns):
            question, fact = next(self._questions)
            reply = await bot.say(user, question)
            expect(fact, reply)
            expect(BY_THE_MODEL, reply)


def expect(words, got):
    if words not in got:
        raise AssertionError(f"expected {words!r}, got {got!r}")
