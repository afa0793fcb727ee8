"""The agent over A2A: another front on the HTTP channel, so consent works exactly as it does there.

Nothing is kept here. A task's id names its conversation, so any worker can answer for it, also after a restart.
"""

import asyncio
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, NoReturn
from uuid import NAMESPACE_URL, uuid4, uuid5

import msgspec
from a2a import types
from a2a.helpers import get_data_parts, get_text_parts, new_data_part, new_text_part
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import RequestHandler
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes.jsonrpc_dispatcher import JsonRpcDispatcher
from a2a.utils import errors
from aiohttp import web
from starlette.requests import Request

from adapters.http import ANSWER_SECONDS, Api, Fetch, Incoming, Name, TooFast, conversation_with, reply
from engine.messages import Content

type Awaiting = Literal["caller", "staff", "nobody"]
STATES = {
    "caller": types.TaskState.TASK_STATE_INPUT_REQUIRED,
    "staff": types.TaskState.TASK_STATE_WORKING,
    "nobody": types.TaskState.TASK_STATE_COMPLETED,
}


class Ticket(msgspec.Struct, array_like=True):
    """What a task's id spells out."""

    context: Name
    user: Name
    first_message: Name

    @classmethod
    def of(cls, task_id: str) -> Ticket:
        try:
            return msgspec.json.decode(urlsafe_b64decode(task_id), type=cls)
        except ValueError:
            raise errors.TaskNotFoundError from None

    @property
    def id(self) -> str:
        return urlsafe_b64encode(msgspec.json.encode(self)).decode()

    @property
    def conversation(self) -> str:
        return conversation_with(self.user, self.context)


def _unsupported(*_: object, **__: object) -> NoReturn:
    raise errors.UnsupportedOperationError


class A2A(RequestHandler):
    def __init__(self, api: Api, standing: Callable[[str], Awaitable[tuple[Awaiting, Content] | None]]) -> None:
        """`standing` says whom a conversation waits for, and what was last said in it."""
        self._api, self._standing = api, standing
        self._dispatcher = JsonRpcDispatcher(self)

    async def on_message_send(self, params: types.SendMessageRequest, context: ServerCallContext) -> types.Task:
        message = params.message
        if any(part.HasField("raw") or part.HasField("url") for part in message.parts):
            raise errors.ContentTypeNotSupportedError("Files are not taken. Send their text.")
        presses = [
            data["press"] for data in get_data_parts(message.parts) if isinstance(data, dict) and "press" in data
        ]
        text = "\n".join(get_text_parts(message.parts))
        try:
            ticket = Ticket.of(message.task_id) if message.task_id else _new_ticket(message)
            said = {"press": presses[0] if presses else None, "text": text or None}
            incoming = msgspec.convert({"user": ticket.user, "message_id": message.message_id, **said}, Incoming)
        except msgspec.ValidationError as error:
            raise errors.InvalidParamsError(str(error)) from None
        if message.context_id not in ("", ticket.context) or len(presses) > 1:
            raise errors.InvalidParamsError("Send at most one press, and the context that the task belongs to.")
        return await self._task(ticket, await self._exchange(ticket, incoming))

    async def on_get_task(self, params: types.GetTaskRequest, context: ServerCallContext) -> types.Task:
        ticket = Ticket.of(params.id)
        return await self._task(ticket, await self._api.fetch(ticket.context, Fetch(ticket.user)))

    async def on_cancel_task(self, params: types.CancelTaskRequest, context: ServerCallContext) -> types.Task:
        ticket = Ticket.of(params.id)
        if (await self._task(ticket, [])).status.state == STATES["nobody"]:
            raise errors.TaskNotCancelableError
        replies = await self._exchange(ticket, Incoming(ticket.user, str(uuid4()), text="/cancel"))
        task = await self._task(ticket, replies)
        if task.status.state == STATES["nobody"]:
            task.status.state = types.TaskState.TASK_STATE_CANCELED
        return task

    on_list_tasks = on_message_send_stream = on_subscribe_to_task = on_get_extended_agent_card = _unsupported
    on_create_task_push_notification_config = on_get_task_push_notification_config = _unsupported
    on_list_task_push_notification_configs = on_delete_task_push_notification_config = _unsupported

    async def _exchange(self, ticket: Ticket, incoming: Incoming) -> list[Content]:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await self._api.exchange(ticket.context, incoming)
        except TooFast:
            raise errors.InvalidRequestError("Too many messages a minute. Send it again later.") from None
        except TimeoutError:
            raise errors.InternalError("The answer is not ready. Send the same message again.") from None

    async def _task(self, ticket: Ticket, replies: list[Content]) -> types.Task:
        standing = await self._standing(ticket.conversation)
        if standing is None and not replies:
            raise errors.TaskNotFoundError
        awaiting, last = standing or ("nobody", Content())  # with replies, it has just been forgotten
        if not replies or (awaiting == "caller" and last.buttons and not any(each.buttons for each in replies)):
            replies = [*replies, last]  # a caller keeps no screen, so what is still open is put again
        shown = [reply(content) for content in replies]
        parts = [new_text_part(each["text"]) for each in shown]
        if buttons := [button for each in shown for button in each["buttons"]]:
            parts.append(new_data_part({"buttons": buttons}))
        message = types.Message(
            message_id=str(uuid4()), task_id=ticket.id, context_id=ticket.context, role="ROLE_AGENT", parts=parts
        )
        return types.Task(
            id=ticket.id,
            context_id=ticket.context,
            status=types.TaskStatus(state=STATES[awaiting], message=message),
            artifacts=[types.Artifact(artifact_id="answer", parts=parts)] if awaiting == "nobody" else [],
        )

    def card(self, request: web.Request, name: str, skills: Mapping[str, str]) -> web.Response:
        scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.scheme
        url = f"{scheme}://{request.host}/a2a"
        bearer = types.HTTPAuthSecurityScheme(scheme="Bearer")
        card = types.AgentCard(
            name=name,
            description=f'The front desk of {name}. To press a button, send the data part {{"press": its id}}.',
            version="1",
            supported_interfaces=[types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")],
            capabilities=types.AgentCapabilities(streaming=False, push_notifications=False),
            security_schemes={"key": types.SecurityScheme(http_auth_security_scheme=bearer)},
            security_requirements=[types.SecurityRequirement(schemes={"key": types.StringList()})],
            default_input_modes=["text/plain", "application/json"],
            default_output_modes=["text/plain", "application/json"],
            skills=[types.AgentSkill(id=key, name=key, description=text, tags=[key]) for key, text in skills.items()],
        )
        return web.json_response(agent_card_to_dict(card))

    async def call(self, request: web.Request) -> web.Response:
        """The SDK speaks ASGI, and the server is aiohttp's."""
        body = await request.read()

        async def receive() -> dict[str, Any]:
            return {"type": "http.request", "body": body}

        headers = [(name.lower(), value) for name, value in request.raw_headers]
        scope = {"type": "http", "method": "POST", "path": request.path, "headers": headers}
        response = await self._dispatcher.handle_requests(Request(scope, receive))
        return web.Response(body=response.body, status=response.status_code, content_type="application/json")


def _new_ticket(message: types.Message) -> Ticket:
    """The context follows from the message's id, so that a first message sent twice is still one message."""
    context = message.context_id or str(uuid5(NAMESPACE_URL, message.message_id))
    user = dict(message.metadata).get("user", f"a2a-{context}")
    return msgspec.convert([context, user, message.message_id], Ticket)
