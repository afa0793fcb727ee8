"""A person's messages. Code takes what it can be sure of, and a decider gets the rest."""

from collections import Counter

from babel import Locale

from engine import gate, language
from engine.acting import ask_again, cancel
from engine.answering import Deciders
from engine.commands import ask_for_person, show_help
from engine.consent import is_plain_no, is_plain_yes
from engine.deciders.decisions import Heard
from engine.events import Said
from engine.forms.documents import take_document
from engine.forms.filling import AMENDMENT, DOCUMENT, STALE, advance, carry_on, fill, offer_to_resume
from engine.forms.receipts import report_status
from engine.messages import Erase
from engine.presses import follow, offer_changes
from engine.session import MAX_FILES, Form, Intent, Line, clipped
from engine.turn import Turn
from engine.wording import MAX_PHRASE_CHARS
from tasks.values import Value, exactly, position

PLEA_CHARS = 600  # "I want a person" is looked for in messages up to this long; a longer one is a story or a document
# The buttons that a typed yes or no may stand for. In the middle of a form, it is likelier to answer the form.
OFFERS_IN_A_FORM = {("resume", "cancel"), ("fill", "cancel"), ("fill", "start"), ("fill", "resume")}
OFFERS = {("helped", "unhelpful"), ("human", "dismiss"), ("human",), ("start", "other"), ("article", "other")}


async def hear(turn: Turn, burst: list[Said], deciders: Deciders) -> None:
    session = turn.session
    heard = _record(turn, burst)
    spoken = language.detect(heard.text, session.language, turn.desk.profile.languages) if heard else None
    if spoken and spoken in turn.desk.profile.languages:
        session.language, session.told_languages = spoken, False
    _acknowledge(turn, burst, heard)
    if heard is None or session.owner == "taken":
        return
    follows, offered = session.last_post, session.last_buttons
    session.last_post, session.last_buttons = "", {}
    form = session.form
    if form and form.card and await gate.is_typed_consent(turn, form.card, burst, follows):
        await gate.consent(turn, form, form.card, burst[0].person, "typed")
    elif not heard.text:
        await _only_files(turn, heard)
    elif intent := _typed_button(turn, heard.text, offered):
        await follow(turn, intent, deciders)
    elif not (
        await _about_language(turn, heard.text, spoken)
        or await _set_phrase(turn, heard.text)
        or (form and await _answers_form(turn, form, heard))
    ):
        await deciders.answer(turn, heard)


def _record(turn: Turn, burst: list[Said]) -> Heard | None:
    """Put the burst in the history. Returns None if there is nothing new in it."""
    session = turn.session
    latest = {said.ref: said for said in burst}  # an edit takes its original's place
    new = {said.ref for said in burst if not said.edited}
    texts, replaces = [], None
    for ref, said in latest.items():
        earlier = next((line for line in session.history if line.ref == ref), None)
        if ref in new:
            turn.remember(Line("person", said.text or _files_in(said), turn.day_of(said.at), ref))
        elif earlier and said.text and earlier.text != clipped(said.text):
            replaces, earlier.text = earlier.text, clipped(said.text)
            turn.lines.append(Line("person", said.text))
        else:
            continue
        texts.append(said.text)

    files = tuple(file for said in burst if not said.edited for file in said.files)
    session.files = [*session.files, *(file for file in files if file.kind != "sticker")][-MAX_FILES:]
    if not texts:
        return None
    return Heard("\n".join(filter(None, texts)).strip(), turn.day_of(burst[-1].at), files, replaces, len(new))


def _acknowledge(turn: Turn, burst: list[Said], heard: Heard | None) -> None:
    """Say what became of secrets and files."""
    turn.result.messages += [Erase(said.place, said.ref) for said in burst if said.masked]
    turn.notes += [turn.words(f"masked_{kind}") for kind in sorted({kind for said in burst for kind in said.masked})]
    if heard and turn.session.owner != "taken":
        counts = Counter(file.kind for file in heard.files if file.kind != "sticker")
        turn.notes += [
            turn.words(f"got_{kind}" if count == 1 else f"got_{kind}s", count=count) for kind, count in counts.items()
        ]


def _files_in(said: Said) -> str:
    return " ".join(f"[{file.kind}]" for file in said.files)


async def _only_files(turn: Turn, heard: Heard) -> None:
    form = turn.session.form
    task = form and turn.task_of(form)
    has_document = any(file.kind == "file" for file in heard.files)
    if form and task and form.asked == DOCUMENT and has_document:
        await take_document(turn, form, task, "")
    elif form and form.card:
        await ask_again(turn)
    elif form:
        await advance(turn, patient=True)
    else:
        names = [name for name in sorted(turn.scope.tasks) if has_document and turn.desk.tasks[name].output_schema]
        turn.session.undecided = ""
        documents = [turn.option("start", value=name, label=turn.title(name)) for name in names[:8]]
        turn.say(turn.words("tell_me_more"), [*documents, *turn.ask_team()])


def _typed_button(turn: Turn, text: str, offered: dict[str, str]) -> Intent | None:
    """The last message's button that these words stand for. Never one that confirms."""
    intents = {label: intent for label, button in offered.items() if (intent := turn.session.buttons.get(button))}
    if not intents or len(text) > MAX_PHRASE_CHARS:
        return None
    typed, kinds = text.casefold().rstrip(".!。！"), tuple(intent.do for intent in intents.values())
    names = {label.casefold(): intent for label, intent in intents.items()}
    if typed in names:
        return None if names[typed].do in ("confirm", "forget") else names[typed]
    form = turn.session.form
    asks_which = form and (doubt := form.doubts.get(form.asked or "")) and doubt.why == "ambiguous"
    is_a_list = kinds[0] in ("start", "article") or (asks_which and not any(map(str.isdigit, text)))
    listed = [intent for intent in intents.values() if intent.do in ("start", "article", "fill") or text.isdigit()]
    if is_a_list and (place := position(text, len(listed))):
        return listed[place - 1]
    if form and kinds[0] == "fill" and _takes_the_amount_offered(turn, form, text):
        return next(iter(intents.values()))
    if kinds not in (OFFERS_IN_A_FORM if form else OFFERS):
        return None
    yes, no, *_ = *intents.values(), Intent("dismiss")
    if is_plain_no(text):
        return no
    return yes if is_plain_yes(text) and not turn.wording.says_only("acknowledgement", text) else None


def _takes_the_amount_offered(turn: Turn, form: Form, text: str) -> bool:
    """A default amount is offered as a button. "All of it" takes it, and so does a yes to a rule that names it."""
    task, name = turn.task_of(form), form.asked or ""
    field, doubt = task and task.fields.get(name), form.doubts.get(name)
    if not field or field.type != "money" or field.optional or (doubt and doubt.why == "ambiguous"):
        return False
    return turn.wording.says_only("all_of_it", text) or (doubt is None and is_plain_yes(text))


async def _about_language(turn: Turn, text: str, spoken: str | None) -> bool:
    """Answer a request for a language, or a message in one that is not offered."""
    session, offered = turn.session, turn.desk.profile.languages
    if spoken in offered:
        if not language.requested(text):
            return False
        turn.say(turn.words("language_changed"))
        await carry_on(turn)
        return True
    if spoken is None or session.told_languages or session.form or turn.wording.says("human", text):
        return False
    session.told_languages = True  # once, since the guess may be wrong
    names = ", ".join(Locale.parse(code).display_name or code for code in offered)
    turn.say(turn.words("other_language", languages=names), turn.ask_team())
    return True


async def _set_phrase(turn: Turn, text: str) -> bool:
    """What has to work at every point of every task, with the model or without."""
    session, wording, form = turn.session, turn.wording, turn.session.form
    if len(text) <= PLEA_CHARS and wording.says("human", text):
        ask_for_person(turn)
    elif wording.says_only("robot", text):
        turn.say(turn.words("i_am_a_bot"), turn.ask_team())
    elif wording.says_only("help", text):
        show_help(turn)
    elif form and wording.says_only("cancel_it", text) and (other := _cancelling_task(turn, form)):
        session.undecided = " ".join(str(value) for value in form.values.values())
        stop = turn.option("cancel", form.id, label=turn.words("button_stop", title=turn.title(form.task)))
        turn.say(turn.words("which_cancel"), [stop, turn.option("instead", form.id, other, turn.title(other))])
    elif _takes_back(turn, text):
        await cancel(turn)
    elif form and turn.now - form.touched > STALE and wording.says_only("greeting", text):
        offer_to_resume(turn, form)
    else:
        return wording.says_only("news", text) and report_status(turn)
    return True


def _takes_back(turn: Turn, text: str) -> bool:
    session, says = turn.session, turn.wording.says_only
    if session.form or session.awaiting_approval():
        return says("stop", text) or says("cancel_it", text) or says("undo", text)
    return bool(session.receipts or session.confirmed) and len(text) <= PLEA_CHARS and turn.wording.says("undo", text)


def _cancelling_task(turn: Turn, form: Form) -> str | None:
    """A task such as "Cancel an order", which "cancel it" may mean as well as dropping the form."""
    names = (name for name in sorted(turn.scope.tasks) if turn.wording.finds("cancel_word", turn.title(name)))
    return next((name for name in names if name != form.task), None)


def _is_aside(turn: Turn, form: Form, heard: Heard) -> bool:
    """A short question is no document. An amendment may well be put as one: "can you add Ann?"."""
    is_short = len(heard.text) <= MAX_PHRASE_CHARS and not heard.files
    return form.asked == DOCUMENT and is_short and turn.wording.is_question(heard.text)


async def _answers_form(turn: Turn, form: Form, heard: Heard) -> bool:
    """A bare yes or no to a card, a document that was asked for, or exactly the value that was."""
    task = turn.task_of(form)
    if task is None:
        return False
    field = task.fields.get(form.asked or "")
    if form.card and is_plain_yes(heard.text):
        await ask_again(turn, "press_confirm")
    elif form.card and is_plain_no(heard.text):
        offer_changes(turn, form)
    elif form.asked in (DOCUMENT, AMENDMENT) and not _is_aside(turn, form, heard):
        await take_document(turn, form, task, heard.text, amend=form.asked == AMENDMENT)
    elif field and form.asked and (reading := exactly(field, heard.text, turn.context(heard.day))):
        turn.log("value", field=form.asked, valid=isinstance(reading, Value))
        fill(form, task, {form.asked: reading})
        await advance(turn)
    else:
        return False
    return True
