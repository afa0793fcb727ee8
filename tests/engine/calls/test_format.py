import re

import pytest

from tasks.problems import DeskError


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("{connection: api}", "needs one of get"),
        ("{get: /a}", "needs a connection"),
        ("{connection: api, get: /a, post: /b}", "exactly one of"),
        ("{connection: api, get: /a, json: {a: 1}}", "a get has none"),
        ("{connection: api, get: 'https://other.example/a'}", "takes a path"),
        ("{connection: api, get: /a, timeout: 5 seconds}", "cannot have timeout"),
        ("{connection: api, post: /a, headers: {'a b': c}}", "not a header name"),
        ("""{connection: api, post: /a, json: "{{ a or '${B}' }}"}""", "not inside it"),
        ("{connection: api, post: /a, link: '${URL}/a'}", "shown to people"),
        ("{connection: api, post: /a, find: {get: /b}}", "needs a reference"),
        ("{connection: api, post: /a, reference: id, find: {post: /b}}", "must be a get"),
        ("{connection: api, post: /a, idempotency: {argument: key, valid_for: 1 hour}}", "names a header"),
        ("{connection: api, steps: [{name: user, post: /a}]}", "may not be user"),
        ("{python: backend.go}", "module:function"),
        ("{python: 'backend:go', post: /a}", "cannot have post"),
    ],
)
async def test_a_mistaken_call_is_refused_with_its_cause(calls, call, cause):
    with pytest.raises(DeskError, match=re.escape(cause)):
        calls(f"go: {call}")


@pytest.mark.parametrize(
    ("connection", "cause"),
    [
        ("auth: {}", "exactly one of bearer"),
        ("headers: {Who: '{{ user.id }}'}", "same for everyone"),
    ],
)
async def test_a_mistaken_connection_is_refused_with_its_cause(calls, connection, cause):
    with pytest.raises(DeskError, match=cause):
        calls("go: {connection: api, get: /a}", connection)
