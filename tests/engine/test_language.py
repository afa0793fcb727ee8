import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.language import detect, requested

OFFERED = ("en", "zh", "es")

SENTENCES = {
    "en": [
        "where is my order",
        "refund A-1001 please, it arrived broken",
        "WHERE IS MY STUFF",
        "send it to 北京市朝阳区建国路88号",
        "hello",
    ],
    "es": [
        "¿Dónde está mi pedido?",
        "quiero un reembolso",
        "llego roto",
        "sí, pero es el 3B",
        "hablar con una persona",
        "Hola",
    ],
    "zh": [
        "我的订单Ａ－１００２到哪了",
        "退货运费谁出？",
        "转人工",
        "我的 iPhone 15 Pro Max 坏了",
        "电脑开机黑屏",
        "你好",
    ],
    "de": ["Wo ist meine Bestellung?", "Das Paket ist leider kaputt angekommen", "Ich möchte mein Geld zurück"],
    "fr": ["Où est ma commande ?", "Je voudrais un remboursement", "Mon colis n'est pas arrivé"],
    "pt": ["Onde está o meu pedido?", "Quero meu dinheiro de volta", "A encomenda não chegou"],
    "it": ["Dov'è il mio ordine?", "Vorrei un rimborso per favore"],
    "nl": ["Waar blijft mijn bestelling?"],
    "ru": ["Где мой заказ?", "Посылка пришла повреждённой"],
    "ja": ["注文はどこですか", "返金をお願いします"],
    "ko": ["제 주문은 어디에 있나요?"],
    "ar": ["أين طلبي من فضلك؟"],
}


@pytest.mark.parametrize("current", OFFERED)
def test_ordinary_sentences_give_their_language(current):
    found = {text: detect(text, current, OFFERED) for texts in SENTENCES.values() for text in texts}
    assert found == {text: language for language, texts in SENTENCES.items() for text in texts}


@pytest.mark.parametrize("current", OFFERED)
def test_values_names_and_lone_words_never_change_the_language(current):
    texts = [
        *(
            "ok",
            "OK!",
            "no",
            "20",
            "49,90 EUR",
            "A-1001",
            "👍",
            "",
            "ana@example.es",
            "https://example.com/where-is-my-order",
        ),
        *(
            "Calle Mayor 5, Madrid",
            "calle de la paz 5, 2A, 28013 madrid",
            "Avenida de los Reyes Católicos 12",
            "10 Downing Street",
        ),
        *(
            "北京市朝阳区建国路88号",
            "Rue de la Paix 3, Paris",
            "Müllerstraße 12, Berlin",
            "José de la Cruz",
            "张伟",
            "Иван Петров",
            "ул. Ленина 5, кв. 3",
            "山田さくら",
        ),
        *("gracias", "ciao", "sorry", "thanks", "déjà vu", "MacBook Pro", "[card number]"),
    ]
    assert [text for text in texts if detect(text, current, OFFERED) not in (None, current)] == []


def test_foreign_words_inside_a_sentence_do_not_change_it():
    assert detect("please send it to Calle de la Paz 5, gracias", "en", OFFERED) == "en"
    assert detect('me sale "your card was declined, try again" y no puedo pagar', "es", OFFERED) == "es"
    assert detect("but the manual is only in Spanish", "en", OFFERED) == "en"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("mejor en español, por favor", "es"),
        ("Can you speak Spanish?", "es"),
        ("English please", "en"),
        ("请用英文回答", "en"),
        ("可以说中文吗？", "zh"),
        ("中文", "zh"),
        ("auf Deutsch bitte", "de"),
    ],
)
def test_a_request_for_a_language_is_obeyed(text, language):
    assert requested(text) == detect(text, "en", OFFERED) == language


def test_a_desks_regional_form_of_a_language_is_used():
    assert detect("Onde está o meu pedido?", "en", ["en", "pt_BR"]) == "pt_BR"


def test_a_request_may_come_with_a_question():
    text = "Where is my order? In Spanish please"
    assert (requested(text), detect(text, "en", OFFERED)) == (None, "es")


def test_naming_a_language_is_not_asking_for_it():
    assert not any(
        map(requested, ["I don't speak Spanish", "no hablo inglés", "我不会英文", "I want the English edition"])
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text())
def test_any_text_gives_a_language_or_none(text):
    language = detect(text, "en", OFFERED)
    assert language is None or len(language) == 2


def test_long_text_is_quick():
    detect("warm up", "en", OFFERED)
    started = time.process_time()
    for unit in ("a", "in ", "请", "市", '"', "能不能"):
        detect(unit * 100_000, "en", OFFERED)
    assert time.process_time() - started < 1
