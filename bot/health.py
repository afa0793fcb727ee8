"""`/healthz` and `/metrics`."""

import asyncio
import logging
from typing import Any

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from bot.service import Service
from bot.store import pending
from bot.store.database import Unavailable
from bot.store.outbox import Letter
from engine.ports import TurnResult

log = logging.getLogger(__name__)

LATE_SECONDS = 120  # for an event to get its turn, a message to go out, or staff to settle a write
DATABASE_SECONDS = 3


class Health:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        ours: dict[str, Any] = {"namespace": "frontdesk", "registry": registry}
        buckets = (0.01, 0.05, 0.25, 1, 2, 5, 10, 20)
        self._turns = Histogram("turn_seconds", "Time from a turn's start to its commit", buckets=buckets, **ours)
        self._entries = Counter("log_entries", "Entries in the audit trail", ["kind"], **ours)
        self._messages = Counter("messages", "Messages that left the outbox", ["channel", "state"], **ours)
        self._up = Gauge("up", "Whether a part is working", ["part"], **ours)
        self._backlog = Gauge("backlog", "What is waiting, across all workers", ["of"], **ours)
        self._oldest = Gauge("backlog_oldest_seconds", "How long the oldest has waited", ["of"], **ours)
        writes = Counter("writes", "Confirmed writes that ended", ["outcome"], **ours)
        service.writes.observers.append(lambda outcome: writes.labels(outcome).inc())
        service.turns.observers.append(self._turn_ended)
        service.sends.observers.append(self._letter_ended)

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self._health), web.get("/metrics", self._metrics)]

    def _turn_ended(self, result: TurnResult, seconds: float) -> None:
        self._turns.observe(seconds)
        for entry in result.log:
            self._entries.labels(entry["kind"]).inc()
            if entry["kind"] == "fault":  # its reason may quote the person
                where = {"in": entry.get("task") or entry.get("call"), "conversation": result.session.id}
                log.warning("A look-up or rule failed. `frontdesk log` says why.", extra=where)
        log.debug("A turn ended", extra={"conversation": result.session.id, "seconds": round(seconds, 3)})

    def _letter_ended(self, letter: Letter) -> None:
        self._messages.labels(letter.destination.partition(":")[0], letter.state).inc()

    async def report(self) -> dict[str, Any]:
        service, backlog = self._service, {}
        try:
            backlog = await asyncio.wait_for(pending.backlog(service.db, service.clock()), DATABASE_SECONDS)
            database = service.db.trouble or "ok"
        except (Unavailable, TimeoutError) as error:
            database = str(error) or "not answering"
        channels = {
            name: "standing by" if name in service.standing_by else channel.trouble or "ok"
            for name, channel in service.channels.items()
            if name not in ("terminal", "http")
        }
        model = service.agent.model
        late = {kind for kind, (_, seconds) in backlog.items() if seconds > LATE_SECONDS}
        deaf = any(state not in ("ok", "standing by") for state in channels.values())
        failing = database != "ok" or deaf or "events" in late
        degraded = late or (model and model.trouble)
        return {
            "status": "failing" if failing else "degraded" if degraded else "ok",
            "database": database,
            "channels": channels,
            "model": (model.trouble or "ok") if model else "none",
            "paused": service.flags.paused,
            "backlog": {kind: {"count": count, "oldest_seconds": round(age)} for kind, (count, age) in backlog.items()},
        }

    async def _health(self, request: web.Request) -> web.Response:
        report = await self.report()
        return web.json_response(report, status=503 if report["status"] == "failing" else 200)

    async def _metrics(self, request: web.Request) -> web.Response:
        report = await self.report()
        for part, state in {"database": report["database"], "model": report["model"], **report["channels"]}.items():
            self._up.labels(part).set(state in ("ok", "none", "standing by"))
        for kind, waiting in report["backlog"].items():
            self._backlog.labels(kind).set(waiting["count"])
            self._oldest.labels(kind).set(waiting["oldest_seconds"])
        return web.Response(body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST})
