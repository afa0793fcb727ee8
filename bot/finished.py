"""Finished documents and pipeline steps, kept in a SQLite file that only its owner can read."""

import sqlite3
import time
from datetime import date
from pathlib import Path
from typing import Any

from bot.mistake import Mistake
from tasks import jsonio


class FinishedWork:
    """One run's share of the file."""

    def __init__(self, path: Path, run: str = "") -> None:
        self._run = run
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            self._database = sqlite3.connect(path, isolation_level=None)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                "PRAGMA cache_size = -256;"
                "CREATE TABLE IF NOT EXISTS finished (run, key, value, at, PRIMARY KEY (run, key))"
            )
        except (OSError, sqlite3.Error) as error:
            raise Mistake(f"Finished work cannot be kept in {path}: {error}") from None

    def get(self, key: str) -> Any | None:
        row = self._database.execute(
            "SELECT value FROM finished WHERE run = ? AND key = ?", (self._run, key)
        ).fetchone()
        return row and jsonio.loads(row[0])

    def put(self, key: str, value: Any) -> None:
        row = (self._run, key, jsonio.dumps(value), time.time())
        self._database.execute("INSERT OR REPLACE INTO finished VALUES (?, ?, ?, ?)", row)

    def date_of_run(self, asked: date | None, today: date) -> date:
        """A run that is taken up again tomorrow still means by `tomorrow` what it meant when it began."""
        day = asked or date.fromisoformat(self.get("date") or today.isoformat())
        self.put("date", day)
        return day

    def clear(self) -> None:
        self._database.execute("DELETE FROM finished WHERE run = ?", (self._run,))

    def drop_older_than(self, seconds: float) -> None:
        """Every run's, not only this one's."""
        self._database.execute("DELETE FROM finished WHERE at < ?", (time.time() - seconds,))

    def close(self) -> None:
        self._database.close()
