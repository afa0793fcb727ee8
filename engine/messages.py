"""Everything that a turn can send. All text is plain: a channel must never read it as markup."""

from secrets import token_urlsafe

from msgspec import Struct

from engine.events import File, Place

type Rows = tuple[tuple[str, str], ...]  # a card's labels and values


class Button(Struct, frozen=True, omit_defaults=True):
    id: str
    label: str
    primary: bool = False


class Source(Struct, frozen=True, omit_defaults=True):
    label: str  # `Source: Returns policy`
    url: str | None = None


class Content(Struct, frozen=True, omit_defaults=True):
    """What one message shows. Only code writes a heading, and channels set it in bold, which prose cannot imitate."""

    text: str = ""
    heading: str | None = None
    rows: Rows = ()
    sources: tuple[Source, ...] = ()
    buttons: tuple[Button, ...] = ()
    loud: bool = False  # also shown outside its thread

    def plain(self) -> str:
        """Everything but the buttons, in the order in which channels draw it."""
        rows = (f"{label}: {value}" for label, value in self.rows)
        sources = (f"{source.label} ({source.url})" if source.url else source.label for source in self.sources)
        return "\n".join(filter(None, (self.heading, *rows, self.text, *sources)))


class StaffThread(Struct, frozen=True):
    """A case's thread at a team's desk. The first message sent to it opens it."""

    desk: str  # `slack:C0SUPPORT`
    case: str


class Post(Struct, frozen=True, omit_defaults=True, tag=True):
    id: str
    to: Place
    content: Content
    files: tuple[File, ...] = ()  # copied as bytes from the channel that they came in on
    relays: tuple[Place, str] | None = None  # the staff message to mark once this is delivered


class StaffPost(Struct, frozen=True, omit_defaults=True, tag=True):
    id: str
    to: StaffThread
    content: Content
    files: tuple[File, ...] = ()


class Rewrite(Struct, frozen=True, tag=True):
    """Replaces an earlier Post or StaffPost, as a card is replaced by its outcome."""

    target: str
    content: Content


class Whisper(Struct, frozen=True, omit_defaults=True, tag=True):
    """An answer to a press that only the presser sees."""

    to: Place
    person: str
    text: str
    receipt: str | None = None


class Erase(Struct, frozen=True, tag=True):
    """Deletes a person's message that held a secret, where the platform allows it."""

    to: Place
    ref: str


type Message = Post | StaffPost | Rewrite | Whisper | Erase


def new_id() -> str:
    return token_urlsafe(9)


def new_button_id(conversation: str) -> str:
    return f"{conversation}.{new_id()}"


def conversation_of(button: str) -> str:
    """The conversation that drew a button, or claims to have: its session still has to know the id."""
    return button.partition(".")[0]
