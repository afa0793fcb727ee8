import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.consent import is_plain_no, is_plain_yes

YES = """
yes | Yes. | YES! | y | ok | yes please | Yes, thanks
| yep that's right | That’s correct. | sounds good to me | go ahead | confirm
| ok, go ahead | please do | I confirm | that works for me | ｙｅｓ | perfect | yes, it's fine
| sí | si | Sí, por favor | si, es correcto | ¡Sí! | vale | de acuerdo
| confirmo | claro que sí | sí, gracias | adelante | así es
| 是的 | 对 | 好的 | 确认 | 好的，确认。 | 对对对 | 没问题 | 可以 | 是的，谢谢 | 嗯，提交吧 | 确认无误"""

NEAR_MISSES = {
    "questions": """
        ok? | yes? | is that right | is it correct | is this ok | that right
        | are you sure | does that work | you sure | right
        | can you confirm | please confirm it is correct | confirm that's right
        | should I confirm | would that work | yes is it free
        | 好吗 | 对吗 | 对吧 | 是吧 | 可以吗 | 是不是 | 好不好 | 确定？ | 你确定 | 确认一下 | 行不行 | 是么 | 可以不
        | ¿sí | ¿es correcto | seguro | estás seguro | verdad | sí o no | vale? | lo confirmas""",
    "deferrals": """
        yes later | ok let me think | ok wait | yes, one moment | not yet | maybe
        | I think so | ok I'll confirm tomorrow | yes... | yes,
        | sure, hold on | I will confirm | probably | ok 1 sec
        | 好的，我再想想 | 好的，等一下 | 稍后确认 | 可以，明天再说 | 先不确认 | 应该可以 | 好的……
        | sí, no, espera | vale, luego | sí, un momento | ahora confirmo
        | creo que sí | vale, lo pienso | mañana confirmo""",
    "conditions and changes": """
        yes if it arrives by Friday | yes but flat 3B | yes, 20
        | ok as long as it's free | yes and cancel the other | correct the address
        | yes except the date | that's almost right | that's not right | that would be great if it were free
        | correct it | please correct | correct please
        | 对，不过是3B | 可以，如果免费的话 | 好的但是改地址 | 不对 | 不确认 | 对了
        | si llega el viernes | si es correcto | si confirmo | si está bien
        | si vale | sí, pero es el 3B | sí, si es gratis | no es correcto""",
    "polite refusals": """
        no thanks | I'm good | I'm fine thanks | it's fine | that's ok | that's alright | all good
        | it's all good | that's all right | that's fine, thanks | ok thanks | ok bye
        | yeah no | yeah right | oh great | never mind | ok, forget it | great, thanks | fine | thanks anyway
        | 不用了 | 算了 | 好了 | 行了 | 可以了 | 没事 | 好的，谢谢 | 就这样吧
        | no, gracias | así está bien | está bien así | vale, gracias | déjalo | ya está | estoy bien | bueno""",
    "no answer at all": """
        thanks | thank you | please | 谢谢 | 嗯 | gracias | por favor | 👍 | yes 👎
    | ✅ | ok 🤔 | 1 | . | ~yes~ | "yes" | yesterday""",
}


def listed(text):
    return [entry.strip() for entry in text.split("|")]


def test_a_plain_yes_is_taken_in_each_language():
    assert [text for text in listed(YES) if not is_plain_yes(text)] == []


@pytest.mark.parametrize("kind", NEAR_MISSES)
def test_a_near_miss_is_not_consent(kind):
    assert [text for text in listed(NEAR_MISSES[kind]) if is_plain_yes(text)] == []


def test_a_plain_no_is_told_from_a_correction():
    assert all(
        map(is_plain_no, listed("no | No, thanks. | nope | no no | 不 | 不用了，谢谢 | 不要 | no, gracias | mejor no"))
    )
    assert not any(
        map(is_plain_no, [*listed("no, 20 | no idea | no problem | no? | thanks | 不是A-1001 | 不错 | no sé"), ""])
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.sampled_from(listed(YES)),
    st.sampled_from(listed("no | not | but | if | wait | ? | 7 | 不 | 吗 | pero")),
    st.data(),
)
def test_a_doubt_anywhere_spoils_a_yes(yes, doubt, data):
    at = data.draw(st.integers(0, len(yes)))
    assert not is_plain_yes(f"{yes[:at]} {doubt} {yes[at:]}")


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text() | st.lists(st.sampled_from(listed("yes | no | thanks | , | 好 | 不 | sí"))).map(" ".join))
def test_nothing_is_both_a_yes_and_a_no(text):
    assert not (is_plain_yes(text) and is_plain_no(text))
