"""What is set in the environment, or in the desk's `.env`."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2s
from pathlib import Path
from urllib.parse import urlsplit

import tasks
from bot.env_file import SECRET_NAME_ENDINGS, read_env
from bot.mistake import Mistake
from tasks.problems import Problem

LEASE_SECONDS = 15
_ADDRESSES = ("OPENAI_BASE_URL", "TELEGRAM_API_URL", "TELEGRAM_WEBHOOK_URL", "SLACK_API_URL")


@dataclass(frozen=True)
class Settings:
    folder: Path
    environ: Mapping[str, str] = field(repr=False)

    @classmethod
    def of(cls, desk_folder: Path) -> Settings:
        """Raises DeskError if `.env` cannot be read."""
        return cls(desk_folder, {name: value for name, value, _ in read_env(desk_folder / ".env")} | dict(os.environ))

    def mistakes(self) -> Iterator[Problem]:
        """The lines of `.env` that would stop `serve`."""
        path = self.folder / ".env"
        for name, value, line in read_env(path):
            alone = Settings(self.folder, {name: value})
            try:
                _ = alone.listen, alone.lease, *map(alone.url, _ADDRESSES)
            except Mistake as mistake:
                yield Problem(path, line, str(mistake))

    def get(self, name: str) -> str | None:
        """A setting that is empty counts as absent."""
        return self.environ.get(name, "").strip() or None

    def url(self, name: str) -> str | None:
        url = self.get(name)
        if url and not url.startswith(("http://", "https://")):
            raise Mistake(f"{name} must start with http:// or https://.")
        return url

    @property
    def data(self) -> Path:
        """The folder for the database and caches. A bundled desk's is the user's own, never inside the package."""
        if chosen := self.get("FRONTDESK_DATA"):
            return Path(chosen)
        if self.folder.resolve().is_relative_to(Path(tasks.__file__).resolve().parent):
            return self._own_cache / self.folder.name
        return self.folder / ".frontdesk"

    @property
    def read_only(self) -> bool:
        """Whether `data` lies in a folder that is not to be written to. Root could, so the mode is asked as well."""
        nearest = next(path for path in (self.data, *self.data.absolute().parents) if path.exists())
        return not (nearest.stat().st_mode & 0o222 and os.access(nearest, os.W_OK))

    @property
    def cache(self) -> Path:
        """Where what is learnt from the desk is kept."""
        if self.read_only:
            return self._own_cache / "desks" / blake2s(bytes(self.folder.resolve()), digest_size=8).hexdigest()
        return self.data / "cache"

    @property
    def _own_cache(self) -> Path:
        return Path(self.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "frontdesk"

    @property
    def database(self) -> str | Path:
        """A SQLAlchemy URL, or the path of a SQLite file."""
        return self.get("FRONTDESK_DATABASE_URL") or self.data / "frontdesk.db"

    @property
    def listen(self) -> tuple[str, int]:
        written = self.get("FRONTDESK_LISTEN") or "127.0.0.1:8080"
        host, _, port = written.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise Mistake(f"FRONTDESK_LISTEN is {written!r}, but must be host:port, such as 127.0.0.1:8080.")
        return host.strip("[]") or "127.0.0.1", int(port)

    @property
    def lease(self) -> float:
        """The seconds for which a PostgreSQL worker may stall before others take over its work."""
        written = self.get("FRONTDESK_TAKEOVER_SECONDS") or str(LEASE_SECONDS)
        if not written.isdecimal() or not 0 < int(written) <= 3600:
            raise Mistake(f"FRONTDESK_TAKEOVER_SECONDS is {written!r}, but must be a whole number from 1 to 3600.")
        return int(written)

    @property
    def secrets(self) -> list[str]:
        """Values that must appear in no log."""
        named = [value.strip() for name, value in self.environ.items() if name.endswith(SECRET_NAME_ENDINGS)]
        password = urlsplit(self.get("FRONTDESK_DATABASE_URL") or "").password
        return [secret for secret in (*named, password) if secret and len(secret) >= 6]
