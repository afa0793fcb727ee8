"""The parts of Telegram's updates that we read. Whatever can be missing has a default."""

from typing import Any

from msgspec import Struct, field


class User(Struct):
    id: int
    is_bot: bool = False
    first_name: str = ""
    last_name: str | None = None
    language_code: str | None = None


class Chat(Struct):
    id: int
    type: str = ""
    title: str | None = None


class Media(Struct):
    file_id: str
    file_name: str | None = None
    file_size: int | None = None
    is_animated: bool = False
    is_video: bool = False


class Location(Struct):
    latitude: float
    longitude: float


class Venue(Struct):
    title: str = ""
    address: str = ""


class Contact(Struct):
    first_name: str = ""
    last_name: str | None = None
    phone_number: str = ""


class Quoted(Struct):
    message_id: int
    sender: User | None = field(name="from", default=None)
    forum_topic_created: Any = None


class Message(Struct):
    message_id: int
    chat: Chat
    date: int = 0
    edit_date: int | None = None
    sender: User | None = field(name="from", default=None)
    sender_chat: Any = None
    forward_origin: Any = None
    message_thread_id: int | None = None
    is_topic_message: bool | None = None
    reply_to_message: Quoted | None = None
    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None
    text: str | None = None
    caption: str | None = None
    rich_message: Any = None
    photo: list[Media] | None = None  # one picture in several sizes, the largest last
    voice: Media | None = None
    audio: Media | None = None
    video: Media | None = None
    video_note: Media | None = None
    animation: Media | None = None
    sticker: Media | None = None
    document: Media | None = None
    location: Location | None = None
    venue: Venue | None = None
    contact: Contact | None = None
    poll: Any = None
    checklist: Any = None
    dice: Any = None
    game: Any = None
    story: Any = None
    invoice: Any = None
    paid_media: Any = None


class Press(Struct):
    id: str | int
    sender: User = field(name="from")
    message: Message | None = None
    data: str | None = None


class Membership(Struct):
    chat: Chat


class Update(Struct):
    update_id: int
    message: Message | None = None
    edited_message: Message | None = None
    callback_query: Press | None = None
    my_chat_member: Membership | None = None
