import subprocess
import sys
import threading
from datetime import date
from decimal import Decimal

import pytest

from engine.calls import Caller, CallFailed
from engine.outcomes import Done, Failed, Unknown
from tasks.loader import load_desk


@pytest.fixture
def function(desk):
    def open_desk(source, more="", environ=None, **files):
        files = {f"{name}.py": text for name, text in {"backend": source, **files}.items()}
        return desk(f'calls:\n  go: {{python: "backend:go", {more}}}', environ, files)

    return open_desk


@pytest.mark.parametrize("kind", ["def", "async def"])
async def test_arguments_keep_their_types_through_storage(function, kind):
    arguments = {"amount": Decimal(20), "day": date(2027, 1, 2), "deep": {"a": ["date", "2027-01-02"]}, "text": "${A}"}
    bench = function(f"{kind} go(**arguments): return repr(arguments)")
    assert await bench.write("go", **arguments) == Done(repr(arguments))


async def test_floats_in_a_result_become_decimals(function):
    bench = function("def go(): return {'lines': ({'price': 49.9}, float('nan'))}", "reads_only: true")
    assert await bench.read("go") == {"lines": [{"price": Decimal("49.9")}, None]}


async def test_none_is_not_found(function):
    assert await function("def go(): pass", "reads_only: true").read("go") is None


async def test_a_plain_function_runs_off_the_event_loop(function):
    bench = function("import threading\ndef go(): return threading.get_ident()", "reads_only: true")
    assert await bench.read("go") != threading.get_ident()


async def test_a_read_that_raises_names_the_line(function):
    with pytest.raises(CallFailed, match=r"KeyError: 'a' \(backend.py, line 2\)"):
        await function("def go():\n  return {}['a']", "reads_only: true").read("go")


@pytest.mark.parametrize("error", ["OSError", "TypeError", "TimeoutError", "SystemExit"])
async def test_a_write_that_raises_is_unknown_and_not_repeated(function, error):
    bench = function(f"def go(): raise {error}")
    outcome = await bench.write("go")
    assert isinstance(outcome, Unknown) and error in outcome.reason
    assert len(bench.saved) == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("from tasks.calls import NothingHappened\ndef go(): raise NothingHappened('closed')", "closed"),
        ("def go(order): pass", "missing a required argument: 'order'"),
        ("import missing_library\ndef go(): pass", "No module named 'missing_library'"),
        ("import prices\ndef go(): pass", "from . import"),
    ],
)
async def test_a_write_that_cannot_have_happened_has_failed(function, source, cause):
    outcome = await function(source, prices="").write("go")
    assert isinstance(outcome, Failed) and cause in outcome.reason


async def test_an_idempotent_function_is_tried_again_with_the_same_key(function):
    source = """
    keys = []
    def go(key):
        keys.append(key)
        return [keys[0], keys[1]]
    """
    bench = function(source, "idempotency: {argument: key, valid_for: 1 hour}")
    assert await bench.write("go") == Done([bench.scope["request"]["id"]] * 2)


@pytest.mark.parametrize(
    "source",
    ["import asyncio\nasync def go(): await asyncio.Event().wait()", "import time\ndef go(): time.sleep(0.5)"],
)
async def test_a_function_that_overruns_is_unknown(function, source):
    assert await function(source, "timeout: 0.1 seconds").write("go") == Unknown("backend:go did not finish in 0.1 s")


async def test_a_function_gets_its_secrets_and_cannot_leak_them_in_an_error(function):
    bench = function("def go(key): raise ValueError(f'bad {key}')", 'secrets: {key: "${KEY}"}', {"KEY": "s3cret"})
    assert "bad [KEY]" in (await bench.write("go")).reason


async def test_two_desks_do_not_share_modules(function):
    source = "from . import prices\ndef go(): return prices.MUG"
    benches = [function(source, "reads_only: true", prices=f"MUG = {price}") for price in (1, 2)]
    assert [await bench.read("go") for bench in benches] == [1, 2]


async def test_an_edit_takes_effect_when_the_desk_is_loaded_again(function):
    bench = function("from . import prices\ndef go(): return prices.MUG", "reads_only: true", prices="MUG = 1")
    assert await bench.read("go") == 1
    (bench.folder / "prices.py").write_text("MUG = 20")
    await bench.caller.close()
    bench.caller = Caller(load_desk(bench.folder), {}, lambda: bench.now)
    assert await bench.read("go") == 20


async def test_a_probe_finds_a_module_that_does_not_load(function):
    [problem] = await function("def go(): pass\n1 / 0").caller.probe()
    assert "ZeroDivisionError" in problem and "line 2" in problem


def test_aiohttp_is_not_imported_until_it_is_needed():
    subprocess.run([sys.executable, "-c", "import sys, engine.calls; sys.exit('aiohttp' in sys.modules)"], check=True)
