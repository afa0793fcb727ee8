"""A desk's Python functions."""

import asyncio
import importlib
import inspect
import math
import sys
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

from msgspec import to_builtins

from engine.calls.attempts import Answered, Attempt, CallFailed, Lost, Refused
from engine.calls.variables import Variables
from tasks.calls import Call, NothingHappened

_THREADS = 16


class Functions:
    """The desk's folder is a package of its own, under a fresh name: desks never share a module, nor do reloads."""

    def __init__(self, folder: Path, variables: Variables) -> None:
        self._folder = folder.resolve()
        self._variables = variables
        self._package = f"desk_{uuid4().hex}"
        self._loaded: dict[str, Callable[..., Any]] = {}
        # Not the loop's own pool, which functions that hang would use up.
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="desk")

    async def load(self, target: str) -> Callable[..., Any]:
        if target not in self._loaded:
            self._loaded[target] = await self._on_a_thread(partial(self._import, target))
        return self._loaded[target]

    async def run(self, call: Call, arguments: Mapping[str, Any], key: str | None) -> Attempt:
        assert call.python
        keywords = dict(arguments)
        if key and call.idempotency and call.idempotency.argument:
            keywords[call.idempotency.argument] = key
        limit = asyncio.timeout(call.timeout.total_seconds())
        try:
            keywords.update((name, self._variables.in_setting(text)) for name, text in call.secrets.items())
            async with limit:
                function = await self.load(call.python)
                if inspect.iscoroutinefunction(function):
                    value = function(**keywords)
                else:
                    value = await self._on_a_thread(partial(function, **keywords))
                if inspect.isawaitable(value):
                    value = await value
            return Answered(_exact(to_builtins(value, builtin_types=(Decimal, date, datetime), str_keys=True)))
        except (CallFailed, NothingHappened) as error:
            return Refused(f"{call.python}: {self._variables.excerpt(str(error))}")
        except (Exception, SystemExit) as error:
            if limit.expired():
                return Lost(f"{call.python} did not finish in {call.timeout.total_seconds():g} s", timed_out=True)
            if isinstance(error, TypeError) and (mismatch := _mismatch(self._loaded[call.python], keywords)):
                return Refused(f"{call.python} does not fit its arguments: {mismatch}")
            return Lost(f"{call.python} raised {self._describe(error)}")

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for name in [name for name in list(sys.modules) if name.startswith(self._package)]:
            del sys.modules[name]

    async def _on_a_thread(self, work: Callable[[], Any]) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def _import(self, target: str) -> Callable[..., Any]:
        module, _, name = target.partition(":")
        sys.modules.setdefault(self._package, ModuleType(self._package)).__path__ = [str(self._folder)]
        try:
            function: Callable[..., Any] = getattr(importlib.import_module(f"{self._package}.{module}"), name)
        except (Exception, SystemExit) as error:
            sibling = isinstance(error, ModuleNotFoundError) and (self._folder / f"{error.name}.py").exists()
            advice = "; import the desk's own files with `from . import`" if sibling else ""
            raise CallFailed(f"could not be loaded: {self._describe(error)}{advice}") from None
        if not callable(function):
            raise CallFailed("is not a function")
        return function

    def _describe(self, error: BaseException) -> str:
        """The error and the desk's line that led to it. A whole traceback could print a secret."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(self._folder)]
        place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        words = self._variables.excerpt(str(error).replace(f"{self._package}.", ""))
        return f"{type(error).__name__}: {words}{place}"


def _mismatch(function: Callable[..., Any], keywords: Mapping[str, Any]) -> str | None:
    """Why the function cannot have been entered with these arguments, if it cannot."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(**keywords)
    except TypeError as error:
        return str(error)
    return None


def _exact(value: Any) -> Any:
    if isinstance(value, float):
        return Decimal(str(value)) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _exact(item) for key, item in value.items()}
    return [_exact(item) for item in value] if isinstance(value, list | tuple) else value
