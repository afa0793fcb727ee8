"""What is wrong with a bot's set-up, in words for the person who can mend it."""

from collections.abc import Sequence

from telegram import Bot, ChatMember, User

from adapters.channel import Moved, TryLater, Undeliverable
from adapters.telegram.api import Api, attempt


async def diagnose(api: Api, staff_chats: Sequence[str], other_chats: Sequence[str]) -> list[str]:
    try:
        me = await attempt(api.bot.get_me())
    except (TryLater, Undeliverable) as error:
        return [f"Telegram: {error.reason}."]
    problems = []
    for chat in (*staff_chats, *other_chats):
        try:
            problem = await _problem_in(chat.removeprefix("telegram:"), api.bot, me, for_staff=chat in staff_chats)
        except Moved as moved:
            problem = f"the group has a new address. Write telegram:{moved.chat} in desk.yaml"
        except Undeliverable as error:
            problem = f"the bot cannot see this group ({error.reason}). Check the number, and add @{me.username} to it"
        except TryLater as error:
            problem = f"it could not be checked ({error.reason})"
        if problem:
            problems.append(f"Telegram group {chat}: {problem}.")
    return problems


async def _problem_in(chat: str, bot: Bot, me: User, *, for_staff: bool) -> str | None:
    member = await attempt(bot.get_chat_member(chat, me.id))
    if member.status in (ChatMember.LEFT, ChatMember.BANNED):
        return f"the bot is not a member. Add @{me.username} to it"
    if not getattr(member, "can_send_messages", True):
        return "the bot may not write there. Make it an administrator"
    if member.status != ChatMember.ADMINISTRATOR and not me.can_read_all_group_messages:
        return (
            "privacy mode hides people's messages from the bot. Make it an administrator, "
            "or turn privacy mode off with /setprivacy at @BotFather and add the bot to the group again"
        )
    lacks_right = for_staff and not getattr(member, "can_manage_topics", False)
    if lacks_right and (await attempt(bot.get_chat(chat))).is_forum:
        return "the bot cannot open a topic for each case. Make it an administrator with the right Manage Topics"
    return None
