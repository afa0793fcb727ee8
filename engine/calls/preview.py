"""A request as it would be sent, for a person to read. No variable is read, and no credential is shown."""

from engine.calls.request import FORM, JSON, Message
from tasks.calls import VARIABLE, Auth, Connection, Step


def describe(message: Message, step: Step, connection: Connection) -> str:
    base, _, base_query = connection.url.partition("?")
    path, _, own_query = message.path.partition("?")
    query = "&".join(filter(None, (base_query, own_query, message.query)))
    body = message.json or message.form
    headers = {"Content-Type": JSON if message.json else FORM} if body else {}
    headers |= connection.headers | message.headers | _credentials(connection.auth)
    if step.idempotency and step.idempotency.header:
        headers[step.idempotency.header] = "<the request's id>"
    lines = [
        f"{message.method} {base.rstrip('/') + path if path else base}{query and f'?{query}'}",
        *(f"{name}: {value}" for name, value in headers.items()),
        *([body] if body else []),
    ]
    return "\n".join(lines).replace("$$", "$")


def _credentials(auth: Auth | None) -> dict[str, str]:
    match auth:
        case Auth(bearer=str(token)):
            return {"Authorization": f"Bearer {_hidden(token)}"}
        case Auth(basic=basic) if basic:
            return {"Authorization": f"Basic <{basic.user}:{_hidden(basic.password)}, in base64>"}
        case Auth(header=header) if header:
            return {header.name: _hidden(header.value)}
        case Auth(oauth=oauth) if oauth:
            return {"Authorization": f"Bearer <a token from {oauth.token_url}>"}
    return {}


def _hidden(secret: str) -> str:
    return secret if VARIABLE.search(secret) else "***"
