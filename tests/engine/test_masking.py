import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.masking import mask


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("to 4111 1111 1111 1111 exp 04/29 cvv 123", "to [card number] [card detail] [card detail]"),
        ("refund A-1001 4111-1111-1111-1111 please", "refund A-1001 [card number] please"),
        ("5555555555554444 04/29 123", "[card number] [card detail]"),
        ("4111 1111 1111 1111 04 29 123 thanks", "[card number] [card detail] thanks"),
        ("amex 3782 822463 10005, security code is 1234", "amex [card number], [card detail]"),
        (
            "卡号６２０００００００００００００５有效期04/29，安全码123。",
            "卡号[card number][card detail]，[card detail]。",
        ),
        ("tarjeta 4111.1111.1111.1111, caduca 04/2029", "tarjeta [card number], [card detail]"),
        ("4111111111111111 and 5555 5555 5555 4444", "[card number] and [card number]"),
        ("I lost the tracking, refund to 4111111111111111", "I lost the tracking, refund to [card number]"),
        ("4111 1111 1111 1111 120 EUR", "[card number] 120 EUR"),
        ("lost my package. 4111 1111 1111 1111", "lost my package. [card number]"),
        ("MC5555555555554444 or ٤١١١١١١١١١١١١١١١", "MC[card number] or [card number]"),
        ("the cvv is 123", "the [card detail]"),
    ],
)
def test_a_card_is_masked_with_its_expiry_and_code(text, kept):
    assert mask(text) == (kept, ("card",))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("need admin, my password is Blue-Horse-42", "need admin, my password is [secret]"),
        ("My password is swordfish.", "My password is [secret]."),
        ("password: hunter2! and it fails", "password: [secret] and it fails"),
        ("the password for the vpn is 'two words'", "the password for the vpn is '[secret]'"),
        ("user bob password hunter2", "user bob password [secret]"),
        ("I changed my password to Tr0ub4dor", "I changed my password to [secret]"),
        ("mi contraseña es Caballo_Azul, ayuda", "mi contraseña es [secret], ayuda"),
        ("我的密码是abc123，登不上", "我的密码是[secret]，登不上"),
        ("密码：８８８８８８", "密码：[secret]"),
        ("DB_PASSWORD=s3cr3t", "DB_PASSWORD=[secret]"),
        ("hunter22 is my password", "[secret] is my password"),
        ("my password's Blue Horse 42", "my password's [secret]"),
        ("the password I use is Summer2026", "the password I use is [secret]"),
        ("la contraseña que uso es Verano2026", "la contraseña que uso es [secret]"),
        ("我的密码现在是Summer2026", "我的密码现在是[secret]"),
        ("password - Summer2026", "password - [secret]"),
        ("my password, Summer2026!, no longer works", "my password, [secret], no longer works"),
        ("login: bob / P@ssw0rd", "login: bob / [secret]"),
        ("my pin is 4821", "my pin is [secret]"),
        ("use sk-" + "a1B2" * 8 + " here", "use [secret] here"),
        ("密钥AKIA" + "A1" * 8 + "失效了", "密钥[secret]失效了"),
        ("postgres://app:pa55word@db/x", "postgres://app:[secret]@db/x"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok", "[secret] ok"),
    ],
)
def test_passwords_and_keys_are_masked(text, kept):
    assert mask(text) == (kept, ("secret",))
    assert mask(kept) == (kept, ())


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1112",
        "tracking number 4111111111111111",
        "快递单号：4111111111111111",
        "número de seguimiento 4111 1111 1111 1111",
        "9400 4111 1111 1111 1111 00",
        "00340411111111111111100",
        "my parcel 4111111111111111 is late",
        "SF4111111111111111",
        "ES91 4111 1111 1111 1111 1332",
        "+34 600 123 456, the coupon expires 04/29",
        "my password is wrong",
        "my password is expired.",
        "my password is not working",
        "password is case-sensitive?",
        "I forgot my password, please help",
        "password reset for Office365",
        "I typed my password 3 times",
        "send the password to bob99@example.com",
        "send the verification code to +34600123456",
        "I can't log in to Office365!",
        "login fails with error#4031, my order is A-10015!",
        "my login is bob99@example.com",
        "mi contraseña es incorrecta",
        "密码是多少？我的密码错误",
    ],
)
def test_other_numbers_and_talk_of_passwords_are_left_alone(text):
    assert mask(text) == (text, ())


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.text("0123456789", min_size=14, max_size=14), st.sampled_from(["", " ", "-"]), st.text("xyz 好,\n"), st.text()
)
def test_exactly_one_check_digit_makes_a_card(middle, gap, before, after):
    numbers = [f"4{middle}{check}" for check in range(10)]
    texts = [f"{before}{gap.join(number[at : at + 4] for at in (0, 4, 8, 12))} x{after}" for number in numbers]
    assert sum(mask(text)[0].startswith(f"{before}[card number] x") for text in texts) == 1


@pytest.mark.parametrize(
    "unit",
    ["4", "4 ", "4111 ", "pwd ", "pin:", "eyJaaaaaaaa-", "cvv ", "://a:", "4111111111111111 exp ", "pw a1!"],
)
def test_a_card_is_found_after_long_hostile_text(unit):
    """A pattern that backtracks would not finish."""
    assert mask(unit * (100_000 // len(unit)) + " or card 5555 5555 5555 4444")[0].endswith("[card number]")
