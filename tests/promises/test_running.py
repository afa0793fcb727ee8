"""What the operator of a real `serve` relies on: live edits, its port, one process a file, and a move to PostgreSQL."""

import json
import socket

import pytest

from tests.fakes.serving import Serve, frontdesk
from tests.promises.world import World


async def test_every_kind_of_article_is_picked_up_live_even_through_a_link(world, tmp_path):
    shelf = (world.desk / "articles").rename(tmp_path / "shelf")
    (world.desk / "articles").symlink_to(shelf)
    (shelf / "tests").mkdir()
    server, user = await world.serve(FRONTDESK_MODEL=""), world.telegram.user(42)
    for name, text in {
        "Parking.TXT": "Parking\n\nCustomer parking is behind the bakery.",
        "tests/batteries.html": "<h1>Battery testing</h1><p>Battery testing is free on Mondays.</p>",
    }.items():
        (shelf / name).write_text(text)
        await server.logged("was reloaded")
    for question, answer in (("where is customer parking?", "bakery"), ("is battery testing free?", "Mondays")):
        await user.say(question)
        await user.next_message(answer)


async def test_a_bad_edit_is_reported_to_staff_and_a_card_outlives_it(world):
    await world.serve()
    card = await world.card_for(user := world.telegram.user(42), "A-1001")
    task = world.desk / "tasks" / "refund.yaml"
    good = task.read_text()
    task.write_text(good.replace("rules:", "rlues:"))
    assert "rlues" in (await world.support.chat.next_message("last good version")).text
    task.write_text(good)
    await world.support.chat.next_message("has been reloaded")
    await user.press(card, "Confirm")
    await user.next_message("R-501")


async def test_a_backend_that_is_down_is_logged_with_where_to_look(world):
    server, user = await world.serve(), world.telegram.user(42)
    world.shop.fail(401, body={"error": "no access to A-1001"}, on="reads")
    await user.say("I want a refund of 20 USD for A-1001")
    entry = await server.logged("look-up or rule failed")
    assert (entry["in"], "A-1001" in "".join(server.log)) == ("refund", False)
    assert "401" in (await frontdesk("log", world.desk, entry["conversation"]))[1]


async def test_a_piped_chat_says_that_the_model_refused_its_key(world):
    settings = world.model.environ | {"OPENAI_API_KEY": "the-wrong-key"}
    status, printed = await frontdesk("chat", world.desk, stdin="when do you open?\n", **settings)
    assert (status, "nine" in printed, "The model is not answering" in printed) == (0, True, True)


async def test_a_second_process_is_refused_the_file_and_the_first_carries_on(world):
    first, second = await world.serve(), world.server()
    await second.launch()
    assert await second.ended() == 1
    assert "already using" in "".join(second.log)
    assert "Traceback" not in "".join(second.log)
    await world.telegram.user(42).say("when do you open?")
    await world.telegram.user(42).next_message("nine")
    assert await first.stop() == 0
    assert all(json.loads(line)["level"] != "error" for line in first.log)


async def test_a_webhook_secret_that_telegram_would_refuse_is_named(world):
    server = world.server(**world.by_webhooks() | {"TELEGRAM_WEBHOOK_SECRET": "two words"})
    await server.launch()
    assert await server.ended() == 1
    assert [line.partition(":")[0] for line in server.log] == ["TELEGRAM_WEBHOOK_SECRET"]


@pytest.mark.parametrize("is_needed", [False, True])
async def test_a_default_port_that_is_taken_stops_only_a_server_that_needs_it(world, is_needed):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        default = taken.getsockname()
        program = f"import bot.cli, bot.settings; bot.settings.Settings.listen = {default}; bot.cli.app()"
        settings = world.server().settings | {"FRONTDESK_LISTEN": "", "FRONTDESK_API_KEY": "a-key" if is_needed else ""}
        server = Serve(world.desk, ("-c", program), **settings)
        if is_needed:
            await server.launch()
            assert await server.ended() == 1
        else:
            async with server:
                await world.telegram.user(42).say("when do you open?")
                await world.telegram.user(42).next_message("nine")
    assert f"Cannot listen on 127.0.0.1:{default[1]}" in "".join(server.log)


async def test_a_card_shown_from_sqlite_is_confirmed_on_postgres(tmp_path, postgres):
    async with World(tmp_path) as world:
        server, user = await world.serve(), world.slack.user(42)
        card = await world.card_for(user, "A-1001", amount=150)
        assert await server.stop() == 0
        status, printed = await frontdesk("move-to-postgres", world.desk, postgres)
        assert (status, printed.startswith("Copied")) == (0, True)

        world.database = postgres
        for _ in range(2):
            await world.serve()
        world.slack.redeliver(3)
        await user.press(card, "Confirm")
        await world.finance.press(await world.finance.chat.next_message("Approval needed"), "Approve")
        await user.next_message("R-501")
        await world.idle()
    assert len(world.shop.writes) == len(world.model.requests) == 1
