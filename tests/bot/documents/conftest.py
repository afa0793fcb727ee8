import asyncio
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.fakes.model import FakeModel

CALL_NOTES = """
description: Notes from a phone call with a supplier.
output_schema:
  type: object
  required: [supplier, promises]
  properties:
    supplier: {type: [string, "null"]}
    promises: {type: array, items: {$ref: "#/$defs/promise"}}
  $defs:
    promise:
      type: object
      required: [what]
      properties:
        what: {type: string}
        due: {type: [string, "null"], format: date}
examples:
  - input: Called Northwind. They will resend the 40 lids by 12 March 2027.
    output: {supplier: Northwind, promises: [{what: Resend 40 lids, due: "2027-03-12"}]}
"""


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def line(self):
        [line] = self.lines
        return line


@pytest.fixture
async def model():
    async with FakeModel() as server:
        yield server


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the folder where commands run. `desk` there starts with the one task `call_notes`."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    write("desk/desk.yaml", "name: Buying")
    write("desk/tasks/call_notes.yaml", CALL_NOTES)
    return write


@pytest.fixture
def frontdesk(model, write, tmp_path):
    async def frontdesk(command, *more, stdin="", with_model=True):
        env = (
            model.environ | {"FRONTDESK_DATA": str(tmp_path / "data")} | ({} if with_model else {"FRONTDESK_MODEL": ""})
        )
        arguments = [*command.split(), *more]
        ran = await asyncio.to_thread(CliRunner().invoke, app, arguments, stdin, env, catch_exceptions=False)
        return Ran(ran.exit_code, ran.stdout, ran.stderr)

    return frontdesk
