"""The parts of Slack's payloads that we read. Whatever can be missing has a default."""

from typing import Any

from msgspec import Struct, field


class Identity(Struct):
    user_id: str
    team_id: str | None = None
    enterprise_id: str | None = None

    def is_ours(self, *teams: str | None) -> bool:
        return any(team in (self.team_id, self.enterprise_id) for team in teams if team)


class Profile(Struct):
    real_name: str | None = None
    display_name: str | None = None
    email: str | None = None


class Organisation(Struct):
    enterprise_id: str | None = None


class User(Struct):
    id: str
    name: str | None = None
    real_name: str | None = None
    team_id: str | None = None
    enterprise_user: Organisation | None = None
    profile: Profile = field(default_factory=Profile)
    locale: str | None = None
    is_restricted: bool = False
    is_ultra_restricted: bool = False
    is_stranger: bool = False
    is_email_confirmed: bool = True


class Upload(Struct):
    id: str = ""
    name: str | None = None
    mimetype: str | None = None
    subtype: str | None = None
    size: int | None = None
    url_private: str | None = None
    url_private_download: str | None = None


class Attachment(Struct):
    text: str | None = None
    is_share: bool = False


class Edit(Struct):
    ts: str | None = None


class Message(Struct):
    type: str = "message"
    subtype: str | None = None
    channel: str | None = None
    channel_type: str | None = None
    user: str | None = None
    team: str | None = None
    user_team: str | None = None
    bot_id: str | None = None
    client_msg_id: str | None = None
    ts: str | None = None
    thread_ts: str | None = None
    text: str | None = None
    files: list[Upload] | None = None
    attachments: list[Attachment] | None = None
    edited: Edit | None = None
    message: Message | None = None  # these two are what `message_changed` wraps
    previous_message: Message | None = None


class MessageEvent(Struct):
    event: Message
    is_ext_shared_channel: bool | None = None


class Channel(Struct):
    id: str


class Container(Struct):
    channel_id: str | None = None
    message_ts: str | None = None
    thread_ts: str | None = None


class Action(Struct):
    action_id: str = ""
    value: str | None = None
    action_ts: Any = None


class Press(Struct):
    user: User
    actions: list[Action]
    trigger_id: str | None = None
    channel: Channel | None = None
    container: Container = field(default_factory=Container)
    message: Message = field(default_factory=Message)
