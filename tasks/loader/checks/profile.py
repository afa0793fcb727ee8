"""Checks of `desk.yaml`."""

import re
from collections.abc import Callable
from zoneinfo import ZoneInfo, available_timezones

from babel.numbers import list_currencies

from tasks import hours
from tasks.desk import Profile
from tasks.loader.checks.names import ALWAYS, USE_A_CODE, Variables, is_language
from tasks.loader.yaml_file import Mistakes
from tasks.problems import closest
from tasks.trees import Where

_CHAT = "slack:C0123ABCD (a channel's id, not its name) or telegram:-1001234567890"
_PERSON = "slack:U0123ABCD (a member's id, not their name), telegram:123456789 or terminal:staff"


def profile_mistakes(profile: Profile) -> Mistakes:
    if not profile.name.strip():
        yield ("name",), "`name` is empty. Write what people should call this desk."
    for key, text in (("greeting", profile.greeting), ("how_to_link", profile.how_to_link)):
        yield from Variables(ALWAYS, {}).in_text((key,), text)
    for index, code in enumerate(profile.languages):
        if not is_language(code):
            yield ("languages", index), f"`{code}` is not a language. {USE_A_CODE}"
    if profile.currency not in list_currencies():
        yield ("currency",), f"`{profile.currency}` is not a currency. Use three capitals, such as EUR, USD or CNY."
    yield from _timezone(profile.timezone)
    yield from _hours(profile.hours)
    yield from _addresses(profile)


def _timezone(name: str) -> Mistakes:
    try:
        ZoneInfo(name)
    except KeyError, ValueError, OSError:
        zones = (zone for zone in available_timezones() if "GMT" not in zone)  # Etc/GMT+1 is an hour *behind*
        by_city = {zone.rpartition("/")[2]: zone for zone in sorted(zones, reverse=True)}
        city = closest(name.rpartition("/")[2], by_city)
        advice = f"Did you mean `{by_city[city]}`?" if city else "Name a region and city, such as Europe/Madrid."
        yield ("timezone",), f"`{name}` is not a time zone. {advice}"


def _hours(written: dict[str, str]) -> Mistakes:
    named: dict[int, str] = {}
    for days, times in written.items():
        yield from _objection(("hours", days), hours.weekdays, days)
        yield from _objection(("hours", days), hours.shifts, times)
        if not any(_objection((), hours.weekdays, days)):
            for other in {named.setdefault(day, days) for day in hours.weekdays(days)} - {days}:
                advice = "Name each day once; a split shift is written 09:00-13:00, 15:00-19:00."
                yield ("hours", days), f"`{days}` overlaps `{other}`. {advice}"
    if written and all(times.strip().lower() == "closed" for times in written.values()):
        yield ("hours",), "Staff are never at work. Add a day such as `mon-fri: 09:00-18:00`, or remove `hours`."


def _objection(where: Where, read: Callable[[str], object], text: str) -> Mistakes:
    try:
        read(text)
    except ValueError as error:
        yield where, str(error)


def _addresses(profile: Profile) -> Mistakes:
    for name, team in profile.teams.items():
        if not _is_address(team.desk, "slack|telegram|terminal"):
            yield ("teams", name, "desk"), f"`{team.desk}` is not a place for staff. Write terminal:{name}, {_CHAT}."
        for index, approver in enumerate(team.approvers):
            if not _is_address(approver, "slack|telegram|terminal|http"):
                yield ("teams", name, "approvers", index), f"`{approver}` is not a person's id. Write {_PERSON}."
    for index, chat in enumerate(profile.listen_in):
        if not _is_address(chat, "slack|telegram"):
            yield ("listen_in", index), f"`{chat}` is not a chat. Write {_CHAT}."


def _is_address(address: str, platforms: str) -> bool:
    return re.fullmatch(rf"({platforms}):[^\s#@]\S*", address) is not None
