import pytest

from tasks.problems import DeskError

WORDS_ALONE = {"embeddings": "none"}


def read(blank, name, content):
    knowledge = blank.lay_out({}, {name: content}, models=WORDS_ALONE).load()
    (article,) = knowledge.articles(blank.everything)
    return article


def test_markdown_becomes_plain_text(blank):
    article = read(
        blank,
        "help/pay.md",
        "\ufeff---\r\nurl: https://shop.example/pay\r\n---\r\n# Paying\r\n\r\n"
        "Use **Visa** or [PayPal](https://pay.example), at ~~9~~ 5 EUR.<!-- ask Bo -->\n\n"
        "3. Open `Billing`\n4. Pay\n\n| Plan | Price |\n|---|---|\n| Pro | 12 |\n",
    )
    assert (article.id, article.title, article.url) == ("help/pay", "Paying", "https://shop.example/pay")
    assert article.text == (
        "Use Visa or PayPal (https://pay.example), at 5 EUR.\n\n3. Open Billing\n4. Pay\n\nPlan | Price\nPro | 12"
    )


def test_a_placeholder_in_angle_brackets_is_kept(blank):
    assert read(blank, "a.md", "Text STOP <order number> to <b>555</b>.").text == "Text STOP <order number> to 555."


def test_a_page_loses_its_menus_and_scripts(blank):
    article = read(
        blank,
        "wifi.html",
        "<html><head><title>Site</title><link rel=canonical href='https://it.example/wifi'><script>x()</script></head>"
        "<body><nav>Home</nav><h1>Wi-Fi</h1><p>Join Corp &amp; sign in.<h2>Guests</h2><ul><li>Ask us</ul>"
        "<footer>Legal</footer>",
    )
    assert (article.title, article.url) == ("Wi-Fi", "https://it.example/wifi")
    assert article.text == "Join Corp & sign in.\n\nGuests\n• Ask us"


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.md", "---\ntitle: 2024\n---\n# Other\n\nText.", "2024"),
        ("opening-hours.md", "We open at nine.", "Opening hours"),
        ("a.txt", "Parking\n\nUse the *north* gate.", "Parking"),
        ("empty.md", "", "Empty"),
    ],
)
def test_every_article_has_a_title(blank, name, content, title):
    assert read(blank, name, content).title == title


async def test_a_passage_carries_the_headings_above_it(blank):
    read(blank, "a.md", "# Delivery\n## Spain\n### Cost\n4 EUR\n## France\n### Cost\n9 EUR")
    best, *_ = await blank.loaded[-1].search("cost in France", blank.everything, 2)
    assert (best.heading, best.text) == ("France › Cost", "9 EUR")


async def test_the_end_of_a_long_section_is_found_and_fits_a_chat(blank):
    read(blank, "a.md", "# Terms\n\n" + "Nothing here matters much. " * 200 + "Zeppelins are excluded.")
    (best,) = await blank.loaded[-1].search("zeppelins", blank.everything, 1)
    assert best.text.endswith("Zeppelins are excluded.")
    assert len(best.text) <= 900


def test_every_file_that_cannot_be_read_is_named(blank):
    articles = {
        "latin.md": "# Hi\n\nCafé".encode("cp1252"),
        "wide.txt": "Hi".encode("utf-16-le"),
        "front.md": "---\ntitle: Returns: how\n---\nText",
        "deep.html": "<div>" * 500,
        "twice.html": "<p>One",
        "twice.md": "Two",
        "._resource.md": b"\xff",
        "photo.png": b"\xff",
    }
    with pytest.raises(DeskError) as raised:
        blank.lay_out({}, articles, models=WORDS_ALONE).load()
    places = [(problem.file.name, problem.line) for problem in raised.value.problems]
    assert places == [("deep.html", 1), ("front.md", 1), ("latin.md", 3), ("twice.md", 1), ("wide.txt", 1)]
