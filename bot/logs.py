"""Logs that hold no message text and no secret."""

import json
import logging
import traceback
from datetime import UTC, datetime

from bot.mistake import Mistake
from bot.settings import Settings

OWN_PACKAGES = ("bot", "adapters", "engine", "tasks")
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class Lines(logging.Formatter):
    """One JSON object a line, or plain sentences for a person at a terminal."""

    def __init__(self, secrets: list[str], structured: bool, error_text: bool) -> None:
        super().__init__()
        self._secrets, self._structured, self._error_text = secrets, structured, error_text

    def format(self, record: logging.LogRecord) -> str:
        fields = {"message": record.getMessage(), **{k: v for k, v in vars(record).items() if k not in _STANDARD}}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own text can quote what a person wrote.
            fields["error"] = f"{type(error).__name__}: {error}" if self._error_text else type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            fields["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        if self._structured:
            at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            line = json.dumps({"at": at, "level": record.levelname.lower(), "by": record.name, **fields}, default=str)
        else:
            line = " ".join([fields["message"], fields.get("error", ""), *fields.get("stack", [])[-1:]]).strip()
        for secret in self._secrets:
            line = line.replace(secret, "[secret]").replace(json.dumps(secret)[1:-1], "[secret]")
        return line


def start_logging(settings: Settings, structured: bool) -> None:
    level = (settings.get("FRONTDESK_LOG") or ("info" if structured else "warning")).upper()
    if level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
        raise Mistake("FRONTDESK_LOG must be debug, info, warning or error.")
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(settings.secrets, structured, error_text=level == "DEBUG" or not structured))
    # Below warnings, libraries log whole payloads and addresses that hold tokens.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in OWN_PACKAGES:
        logging.getLogger(package).setLevel(level)
