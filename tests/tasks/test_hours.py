from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tasks.desk import Profile
from tasks.hours import next_opening

MADRID = ZoneInfo("Europe/Madrid")
OFFICE = {"mon-fri": "09:00-18:00"}
SPLIT = {"mon, wed": "15:00-19:00, 9:00-13:00", "sun": "closed"}
NIGHTS = {"fri-sun": "22:00-06:00"}


def madrid(text):
    return text and datetime.fromisoformat(text).replace(tzinfo=MADRID)


@pytest.mark.parametrize(
    ("hours", "holidays", "now", "opening"),
    [
        ({}, [], "2027-03-13 03:00", None),
        ({}, ["2027-03-13"], "2027-03-13 03:00", "2027-03-14 00:00"),
        (OFFICE, [], "2027-03-10 09:00", None),
        (OFFICE, [], "2027-03-10 18:00", "2027-03-11 09:00"),
        (OFFICE, [], "2027-03-12 22:30", "2027-03-15 09:00"),
        (OFFICE, ["2027-03-15", "2027-03-16"], "2027-03-12 22:30", "2027-03-17 09:00"),
        (SPLIT, [], "2027-03-10 13:30", "2027-03-10 15:00"),
        (SPLIT, [], "2027-03-09 10:00", "2027-03-10 09:00"),
        (NIGHTS, [], "2027-03-15 05:59", None),
        (NIGHTS, [], "2027-03-15 06:00", "2027-03-19 22:00"),
        (NIGHTS, ["2027-03-13"], "2027-03-13 02:00", None),
        ({"mon": "09:00-10:00"}, ["2027-03-15", "2027-03-22"], "2027-03-08 11:00", "2027-03-29 09:00"),
    ],
)
def test_the_next_opening(hours, holidays, now, opening):
    profile = Profile(name="x", timezone="Europe/Madrid", hours=hours, holidays=holidays)
    assert next_opening(profile, madrid(now).astimezone(UTC)) == madrid(opening)


def test_opening_keeps_to_the_wall_clock_when_the_clocks_change():
    profile = Profile(name="x", timezone="Europe/Madrid", hours=OFFICE)
    assert next_opening(profile, datetime(2027, 3, 26, 17, tzinfo=UTC)) == datetime(2027, 3, 29, 7, tzinfo=UTC)
