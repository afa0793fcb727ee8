from base64 import b64decode
from datetime import date, timedelta
from decimal import Decimal
from urllib.parse import parse_qs, unquote

import pytest

from engine.calls import CallFailed
from engine.outcomes import Done, Failed
from tasks.expressions import ExpressionError
from tests.fakes.backend import Backend

GET = 'get: {connection: api, get: "/orders/{{ id }}"}'


async def test_a_body_keeps_its_types_and_leaves_out_what_is_empty(calls, service):
    bench = calls("""
    go:
      connection: api
      post: /go
      json:
        amount: "{{ amount }}"
        more: ["{{ day }}", "{{ tags }}", "{{ no }}", "{{ 0 }}", "{{ none }}", 0.10]
        optional: {note: "{{ nothing }}", other: "{{ '' }}"}
        as_written: [null, "", [], {}]
    """)
    amount = Decimal("12345678901234567890.10")
    await bench.write("go", amount=amount, day=date(2027, 1, 2), tags=["a"], no=False, nothing=None)
    assert service.writes[0].body == (
        b'{"amount":12345678901234567890.10,"more":["2027-01-02",["a"],false,0,0.10],"as_written":[null,"",[],{}]}'
    )


@pytest.mark.parametrize(
    "text",
    ["${TOKEN}", "$${TOKEN}", "$", "{TOKEN}", "{{ user.id }}", '", "admin": true', "a/../b?c=d&e#f", "%2F", "退款 😀"],
)
async def test_what_a_person_wrote_arrives_as_text(calls, service, text):
    bench = calls(
        """
        json:
          connection: api
          post: "/${TOKEN}/{{ text }}"
          query: {q: "{{ text }}", both: "${{ text }}${TOKEN}"}
          headers: {Note: "{{ text }}"}
          json: {whole: "{{ text }}", nested: "{{ [text] }}", both: "${{ text }}${TOKEN}{{ text }}"}
        form: {connection: api, post: /form, form: {text: "{{ text }}", key: "${TOKEN}"}}
        """,
        TOKEN='s3"c&t',
    )
    await bench.write("json", text=text)
    await bench.write("form", text=text)
    sent, form = service.writes
    path, query = sent.target.split("?")
    assert [unquote(part) for part in path.split("/")] == ["", 's3"c&t', text]
    assert parse_qs(query) == {"q": [text], "both": [f'${text}s3"c&t']}
    assert sent.headers["Note"] == text
    assert sent.json == {"whole": text, "nested": [text], "both": f'${text}s3"c&t{text}'}
    assert parse_qs(form.body.decode()) == {"text": [text], "key": ['s3"c&t']}


async def test_a_value_cannot_break_a_header(calls, service):
    await calls('go: {connection: api, post: /go, headers: {Note: "{{ text }}"}}').write("go", text="a\r\nAdmin:\x001")
    assert service.writes[0].headers["Note"] == "a Admin: 1"


async def test_a_value_cannot_choose_the_host(calls, service):
    async with Backend() as other:
        bench = calls('get: {connection: api, get: "{{ id }}"}')
        for text in (other.url, other.url.removeprefix("http:"), other.url.replace("http://", "@")):
            await bench.read("get", id=text)
    assert (len(service.requests), other.requests) == (3, [])


@pytest.mark.parametrize("value", ["", " ", ".", "..", None])
async def test_a_value_that_would_change_a_path_is_never_sent(calls, service, value):
    bench = calls(GET + '\ncancel: {connection: api, delete: "/orders/{{ id }}"}')
    assert await bench.read("get", id=value) is None
    with pytest.raises(ExpressionError, match="cannot be empty"):
        bench.prepare("cancel", id=value)
    assert service.requests == []


async def test_a_value_missing_from_a_later_step_is_noticed_before_anything_is_sent(calls):
    bench = calls(
        'go: {connection: api, steps: [{name: a, post: /a}, {post: "/{{ a.id }}", json: "{{ user.email }}"}]}'
    )
    with pytest.raises(ExpressionError, match=r"user\.email"):
        bench.prepare("go")


async def test_a_path_and_query_join_those_of_the_connection(calls, service):
    bench = calls(
        'get: {connection: api, get: "/a b?x=1", query: {tag: "{{ tags }}", none: "{{ none }}", all: true}}',
        API_URL=f"{service.url}/v1/?sig=a%2Fb",
    )
    await bench.read("get", tags=[1, 2])
    assert service.requests[0].target == "/v1/a%20b?sig=a%2Fb&x=1&tag=1&tag=2&all=true"


async def test_a_preview_needs_no_variable_and_shows_none(calls):
    bench = calls('go: {connection: api, post: "/{{ id }}", json: {price: "{{ price }}", key: "${KEY}"}}')
    preview = bench.caller.preview(bench.prepare("go", id="A-1", price="$5"))
    assert preview == 'POST ${API_URL}/A-1\nContent-Type: application/json\n{"price":"$5","key":"${KEY}"}'


@pytest.mark.parametrize(
    ("auth", "shown"),
    [
        ('{bearer: "${TOKEN}"}', "Authorization: Bearer ${TOKEN}"),
        ("{basic: {user: me, password: hunter2}}", "Authorization: Basic <me:***, in base64>"),
        ("{header: {name: X-Key, value: hunter2}}", "X-Key: ***"),
        ("{oauth: {token_url: /t, client_id: me, client_secret: hunter2}}", "Authorization: Bearer <a token from /t>"),
    ],
)
async def test_a_preview_shows_every_header_and_no_credential(calls, auth, shown):
    go = 'go: {connection: api, put: /go, query: {q: "{{ q }}"}, idempotency: {header: Once, valid_for: 1 hour}}'
    bench = calls(go, f"auth: {auth}, headers: {{Version: two}}")
    preview = bench.caller.preview(bench.prepare("go", q="a&b"))
    assert preview.split("\n") == ["PUT ${API_URL}/go?q=a%26b", "Version: two", shown, "Once: <the request's id>"]


@pytest.mark.parametrize("auth", ['{bearer: "${TOKEN}"}', '{basic: {user: me, password: "${TOKEN}"}}'])
async def test_a_secret_that_a_service_repeats_stays_out_of_the_reason(calls, service, auth):
    bench = calls("go: {connection: api, post: /go}", f"auth: {auth}", TOKEN="s3cret/+")
    await bench.write("go")
    credentials = service.writes[0].headers["Authorization"]
    service.fail(401, body={"error": f"{credentials} is wrong for {service.url}"})
    reason = (await bench.write("go")).reason
    assert "is wrong" in reason
    assert credentials.split()[1] not in reason and service.url not in reason


@pytest.mark.parametrize(
    ("environ", "cause"),
    [
        ({}, "TOKEN is not set"),
        ({"TOKEN": "se\ncret"}, "line break"),
        ({"TOKEN": "secret", "API_URL": "secret"}, "must be an http(s) address"),
    ],
)
async def test_a_wrong_variable_is_a_failure_that_names_the_cause(calls, service, environ, cause):
    outcome = await calls("go: {connection: api, post: /go}", 'auth: {bearer: "${TOKEN}"}', **environ).write("go")
    assert isinstance(outcome, Failed) and cause in outcome.reason and "cret" not in outcome.reason
    assert service.requests == []


async def test_a_read_gives_exact_numbers_and_none_for_404(calls, service):
    service.fail(200, on="reads", body={"total": Decimal("49.90")})
    service.fail(404, on="reads")
    bench = calls(GET)
    assert str((await bench.read("get", id=1))["total"]) == "49.90"
    assert await bench.read("get", id=2) is None


async def test_a_read_may_be_a_sequence_that_picks_from_each_answer(calls, service):
    bench = calls("""
    get:
      connection: api
      steps: [{name: person, get: /people, result: data.0}, {get: "/orders/{{ person.id }}"}]
    """)
    service.fail(200, on="reads", body={"data": []})
    assert await bench.read("get") is None
    service.fail(200, on="reads", body={"data": [{"id": 7}]})
    assert await bench.read("get")
    assert service.requests[-1].target == "/orders/7"


async def test_a_read_is_tried_twice(calls, service):
    bench = calls(GET)
    service.fail(502, on="reads")
    assert await bench.read("get", id=1)
    service.fail(502, on="reads", times=2)
    with pytest.raises(CallFailed, match="api answered 502"):
        await bench.read("get", id=1)


async def test_a_huge_answer_is_refused(calls, service):
    service.fail(200, on="reads", body=["x" * 2_000_000], times=2)
    with pytest.raises(CallFailed, match="more than 2,000,000 bytes"):
        await calls(GET).read("get", id=1)


async def test_a_read_follows_redirects_only_within_its_service(calls, service):
    bench = calls(GET)
    service.fail(301, on="reads", headers={"Location": "/orders/1/"})
    assert await bench.read("get", id=1)
    async with Backend() as other:
        service.fail(302, on="reads", headers={"Location": other.url}, times=2)
        with pytest.raises(CallFailed, match="redirect"):
            await bench.read("get", id=1)
    assert other.requests == []


async def test_no_cookie_passes_from_one_call_to_the_next(calls, service):
    bench = calls(GET, API_URL=service.url.replace("127.0.0.1", "localhost"))
    service.fail(200, on="reads", headers={"Set-Cookie": "person=1; Path=/"})
    await bench.read("get", id=1)
    await bench.read("get", id=2)
    assert "Cookie" not in service.requests[1].headers


def oauth(send_as="form"):
    return f'auth: {{oauth: {{token_url: /token, client_id: me, client_secret: "${{SECRET}}", send_as: {send_as}}}}}'


async def test_a_token_is_kept_until_it_nearly_expires(calls, service):
    bench = calls(GET, oauth(), SECRET="s3cret")
    service.fail(200, body={"access_token": "first", "expires_in": 600})
    for wait in (0, 500, 90):
        bench.now += timedelta(seconds=wait)
        await bench.read("get", id=1)
    bearers = [request.headers["Authorization"] for request in service.requests if request.method == "GET"]
    assert bearers == ["Bearer first", "Bearer first", "Bearer token-4"]
    assert service.writes[0].body == b"grant_type=client_credentials&client_id=me&client_secret=s3cret"


async def test_a_client_may_identify_itself_by_basic_auth(calls, service):
    await calls(GET, oauth("basic"), SECRET="s3cret").read("get", id=1)
    assert b64decode(service.writes[0].headers["Authorization"].split()[1]) == b"me:s3cret"


@pytest.mark.parametrize(("refusals", "outcome"), [(1, Done), (2, Failed)])
async def test_a_rejected_token_is_renewed_once(calls, service, refusals, outcome):
    for fault in (None, 401) * refusals:
        service.fail(fault)
    assert isinstance(await calls("go: {connection: api, post: /go}", oauth(), SECRET="s3cret").write("go"), outcome)
    assert [write.target for write in service.writes] == ["/token", "/go", "/token", "/go"]


async def test_a_lost_token_request_leaves_no_doubt_about_the_write(calls, service):
    service.fail("drop", times=3)
    assert isinstance(await calls("go: {connection: api, post: /go}", oauth(), SECRET="s3cret").write("go"), Failed)


async def test_a_probe_reports_every_problem_and_writes_nothing(desk, shop, closed_url):
    bench = desk(
        """
        connections:
          fine: {url: "${SHOP_URL}"}
          unset: {url: "${SHOP_URL}", auth: {bearer: "${NO_TOKEN}"}}
          down: {url: "${DOWN}"}
          wrong: {url: "${SHOP_URL}", auth: {bearer: nonsense}, probe: /orders/A-1001}
        calls:
          go: {connection: fine, post: /tickets, json: {key: "${NO_KEY}"}}
        """,
        shop.environ | {"DOWN": closed_url},
    )
    assert await bench.caller.probe() == [
        "call go: NO_KEY is not set",
        "connection unset: NO_TOKEN is not set",
        "connection down could not be reached: Connection refused",
        'connection wrong answered 401: {"error":"bad token"}',
    ]
    assert shop.writes == []
