import asyncio
from datetime import timedelta
from decimal import Decimal

import pytest

from engine.calls import CallFailed
from engine.outcomes import Done, Failed, Unknown

CALLS = """
connections:
  shop: {url: "${SHOP_URL}", auth: {bearer: "${SHOP_TOKEN}"}}
calls:
  create_refund:
    connection: shop
    post: "/orders/{{ order }}/refunds"
    json: {amount_cents: "{{ amount | cents }}"}
    idempotency: {header: Idempotency-Key, valid_for: 24 hours}
  create_ticket:
    connection: shop
    post: /tickets
    json: {subject: "{{ request.title }}"}
"""
TASK = """
description: Something is broken.
action: {call: create_ticket, done: "Filed as {{ result.id }}."}
"""


@pytest.fixture
def bench(desk, shop):
    return desk(CALLS, shop.environ, {"tasks/report.yaml": TASK})


def refund(bench):
    return bench.write("create_refund", order="A-1001", amount=Decimal("19.99"))


async def crash_during(write, shop):
    shop.fail("hang", after_work=True)
    running = asyncio.create_task(write)
    await shop.hanging.wait()
    running.cancel()
    await asyncio.wait([running])


async def test_a_write_is_made_once(bench, shop):
    assert await refund(bench) == Done({"id": "R-501"})
    assert [made["amount_cents"] for made in shop.refunds] == [1999]


async def test_nothing_is_sent_unless_sending_was_saved(bench, shop):
    async def full_disk(progress):
        assert progress.sending
        raise OSError

    bench._save = full_disk
    with pytest.raises(OSError):
        await refund(bench)
    assert shop.writes == []


async def test_a_write_cannot_be_made_as_a_read(bench, shop):
    with pytest.raises(CallFailed, match="needs consent"):
        await bench.read("create_ticket")
    assert shop.writes == []


@pytest.mark.parametrize("fault", ["drop", 500, 503])
@pytest.mark.parametrize("after_work", [True, False])
async def test_a_lost_answer_is_resent_as_the_same_bytes_under_the_same_key(bench, shop, fault, after_work):
    shop.fail(fault, after_work=after_work)
    assert await refund(bench) == Done({"id": "R-501"})
    first, second = shop.writes
    assert first == second
    assert len(shop.refunds) == 1


@pytest.mark.parametrize("fault", ["drop", 500, 503, 303])
async def test_without_a_key_a_lost_answer_is_unknown_and_not_resent(bench, shop, fault):
    shop.fail(fault, after_work=True)
    assert isinstance(await bench.write("create_ticket"), Unknown)
    assert len(shop.writes) == 1


async def test_a_service_that_hangs_is_unknown(calls, service):
    service.fail("hang")
    bench = calls("go: {connection: api, post: /go}", "timeout: 0.2 seconds")
    assert await bench.write("go") == Unknown("api did not answer in 0.2 s")


@pytest.mark.parametrize("method", ["put", "delete", "patch"])
async def test_the_http_library_never_resends_by_itself(calls, service, method):
    bench = calls(f"go: {{connection: api, {method}: /go}}")
    await bench.write("go")
    service.fail("drop")
    assert isinstance(await bench.write("go"), Unknown)
    assert len(service.writes) == 2


@pytest.mark.parametrize("status", [400, 401, 403, 404, 409, 422, 307])
async def test_a_refusal_is_a_plain_failure_with_its_cause(bench, shop, status):
    shop.fail(status, headers={"Location": "/tickets"})
    outcome = await refund(bench)
    assert isinstance(outcome, Failed) and str(status) in outcome.reason
    assert len(shop.writes) == 1


@pytest.mark.parametrize("faults", [[401], [422], [429, 429]])
async def test_a_refusal_of_a_resend_leaves_the_outcome_unknown(bench, shop, faults):
    shop.fail("drop", after_work=True)
    for fault in faults:
        shop.fail(fault)
    assert isinstance(await refund(bench), Unknown)


async def test_a_resend_waits_for_the_first_request_to_finish(bench, shop):
    shop.fail("drop", after_work=True)
    shop.fail(409)
    assert await refund(bench) == Done({"id": "R-501"})


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, {"Retry-After": "3"}),
        (429, {"Retry-After": "Wed, 10 Mar 2027 12:00:03 GMT"}),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1804680003"}),
    ],
)
async def test_a_rate_limit_is_waited_out_as_told(bench, shop, status, headers):
    shop.fail(status, headers=headers)
    assert await bench.write("create_ticket") == Done({"id": "T-701"})
    assert bench.pauses == [3]


@pytest.mark.parametrize(("times", "outcome"), [(1, Done), (2, Failed)])
async def test_rate_limits_are_waited_out_for_a_minute_in_all(bench, shop, times, outcome):
    shop.fail(429, headers={"Retry-After": "60"}, times=times)
    assert isinstance(await bench.write("create_ticket"), outcome)
    assert bench.pauses == [60]


async def test_a_restart_while_waiting_out_a_rate_limit_leaves_nothing_in_doubt(bench, shop):
    shop.fail(429, headers={"Retry-After": "30"})
    await bench.write("create_ticket")
    assert [progress.started for progress in bench.saved] == [True, False, True]


async def test_nobody_is_kept_waiting_for_a_long_rate_limit(bench, shop):
    shop.fail(429, headers={"Retry-After": "3600"})
    assert isinstance(await bench.write("create_ticket"), Failed)
    assert bench.pauses == []


async def test_a_service_that_was_never_reached_has_failed_after_a_few_tries(bench, closed_url):
    bench.environ["SHOP_URL"] = closed_url
    assert await bench.write("create_ticket") == Failed("shop could not be reached: Connection refused")
    assert len(bench.pauses) == 2


async def test_after_a_crash_a_live_key_is_resent(bench, shop):
    await crash_during(refund(bench), shop)
    bench.now += timedelta(hours=23)
    assert await bench.carry_on(bench.saved[-1]) == Done({"id": "R-501"})
    assert len(shop.refunds) == 1


async def test_a_key_expires_from_its_first_send(bench, shop):
    await crash_during(refund(bench), shop)
    bench.now += timedelta(hours=23)
    shop.fail(500, times=3)
    assert isinstance(await bench.carry_on(bench.saved[-1]), Unknown)
    sent = len(shop.writes)
    bench.now += timedelta(hours=1)
    assert "expired" in (await bench.carry_on(bench.saved[-1])).reason
    assert len(shop.writes) == sent


async def test_after_a_crash_without_a_key_only_staff_can_send_again(bench, shop):
    await crash_during(bench.write("create_ticket"), shop)
    assert isinstance(await bench.carry_on(bench.saved[-1]), Unknown)
    assert len(shop.writes) == 1
    assert isinstance(await bench.carry_on(bench.saved[-1].again()), Done)


async def test_idempotency_declared_after_a_send_does_not_cover_it(bench, shop, desk):
    await crash_during(bench.write("create_ticket"), shop)
    edited = desk(CALLS + "    idempotency: {header: Idempotency-Key, valid_for: 1 hour}", shop.environ)
    edited.request = bench.request
    assert isinstance(await edited.carry_on(bench.saved[-1]), Unknown)
    assert len(shop.writes) == 1


async def test_a_call_removed_during_a_crash_is_unknown(bench, shop, desk):
    await crash_during(refund(bench), shop)
    restarted = desk("calls: {}")
    restarted.request = bench.request
    assert isinstance(await restarted.carry_on(bench.saved[-1]), Unknown)


@pytest.mark.parametrize("body", [{}, {"id": None}, {"id": ""}, {"error": "try later"}, [], "<h1>Sign in</h1>"])
async def test_a_success_without_what_the_receipt_quotes_is_unknown(bench, shop, body):
    shop.fail(200, body=body)
    assert isinstance(await bench.write("create_ticket"), Unknown)


@pytest.mark.parametrize(("status", "body"), [(201, {"data": {"id": None}}), (201, {}), (202, {"data": {"id": 1}})])
async def test_a_success_needs_the_declared_status_and_reference(calls, service, status, body):
    service.fail(status, body=body)
    bench = calls("go: {connection: api, post: /go, success: [201], result: data, reference: id}")
    assert isinstance(await bench.write("go"), Unknown)


async def test_a_result_carries_its_reference_and_link(calls, service):
    service.fail(201, body={"key": "IT 8"})
    bench = calls('go: {connection: api, post: /go, reference: key, link: "https://t.example/{{ result.key }}"}')
    assert await bench.write("go") == Done({"key": "IT 8", "reference": "IT 8", "link": "https://t.example/IT%208"})


async def test_finding_somebody_elses_record_proves_nothing(calls, service):
    bench = calls("go: {connection: api, post: /go, reference: id, find: {get: /all}}")
    service.fail("drop")
    service.fail(200, on="reads", body=[{"id": 1, "note": f"Ref {bench.scope['request']['id']}9"}])
    assert isinstance(await bench.write("go"), Unknown)
    assert [request.method for request in service.requests] == ["POST", "GET"]


SEQUENCE = """
go:
  connection: api
  steps:
    - {name: label, post: /labels, idempotency: {header: Key, valid_for: 1 hour}}
    - post: "/labels/{{ label.id }}/pickups"
      json: {note: "{{ note }} for {{ label.id }}", day: "{{ today + 1 }}", secret: "${PIN}"}
      idempotency: {header: Key, valid_for: 1 hour}
"""


async def test_a_sequence_resumes_at_the_step_that_was_interrupted(calls, service):
    bench = calls(SEQUENCE, PIN="9876")
    service.fail(None)
    await crash_during(bench.write("go", note="${PIN} {{ label.id }}"), service)
    assert isinstance(await bench.carry_on(bench.saved[-1]), Done)
    label, pickup, resent = service.writes
    assert (pickup.target, pickup) == ("/labels/1/pickups", resent)
    assert pickup.json == {"note": "${PIN} {{ label.id }} for 1", "day": "2027-03-11", "secret": "9876"}
    assert label.headers["Key"] != pickup.headers["Key"]
    assert "9876" not in repr([bench.request, bench.saved])


async def test_a_step_that_fails_after_another_wrote_says_so_and_can_be_sent_again_alone(calls, service):
    bench = calls(SEQUENCE, PIN="9876")
    service.fail(None)
    service.fail(422)
    outcome = await bench.write("go", note="")
    assert isinstance(outcome, Unknown) and "Already written: label" in outcome.reason
    assert isinstance(await bench.carry_on(bench.saved[-1].again()), Done)
    assert [write.target for write in service.writes].count("/labels") == 1


async def test_a_variable_missing_for_a_later_step_stops_the_first(calls, service):
    assert await calls(SEQUENCE).write("go", note="") == Failed("PIN is not set")
    assert service.writes == []
