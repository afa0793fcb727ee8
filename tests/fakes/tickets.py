"""Ticket systems that refuse what their vendors document as wrong. Each has `environ` for its recipe, and `tickets`."""

import re
from base64 import b64encode

from aiohttp import web
from markdown_it import MarkdownIt

from tests.fakes.backend import Backend, answer, require


class TicketSystem(Backend):
    def __init__(self):
        super().__init__()
        self.tickets = []
        self.search_lags = False

    def credentials(self):
        """The header that every request needs, and its value."""
        raise NotImplementedError

    def authorise(self, request):
        header, value = self.credentials()
        require(request.headers.get(header) == value, "bad credentials", web.HTTPUnauthorized)

    async def body_of(self, request):
        self.authorise(request)
        require(request.content_type == "application/json", "not JSON", web.HTTPUnsupportedMediaType)
        return await request.json()

    def searchable(self, request):
        self.authorise(request)
        return [] if self.search_lags else self.tickets

    async def who_am_i(self, request):
        self.authorise(request)
        return answer({"name": "Frontdesk"})


class Zendesk(TicketSystem):
    def __init__(self):
        super().__init__()
        self.tokens = []  # only the newest works
        self.keys = {}

    @property
    def environ(self):
        return {"ZENDESK_URL": self.url, "ZENDESK_CLIENT_ID": "frontdesk", "ZENDESK_CLIENT_SECRET": "zendesk-secret"}

    def routes(self):
        return [
            web.post("/oauth/tokens", self._grant),
            web.post("/api/v2/tickets", self._create),
            web.get("/api/v2/tickets", self._list),
        ]

    def credentials(self):
        return "Authorization", f"Bearer {self.tokens[-1] if self.tokens else 'none yet'}"

    async def _grant(self, request):
        require(request.content_type == "application/json", "not JSON", web.HTTPBadRequest)
        body = await request.json()
        require(body["grant_type"] == "client_credentials" and body.get("scope"), "bad grant", web.HTTPBadRequest)
        client = (body["client_id"], body["client_secret"])
        require(client == ("frontdesk", "zendesk-secret"), "invalid_client", web.HTTPUnauthorized)
        self.tokens.append(f"access-token-{len(self.tokens)}")
        return answer({"access_token": self.tokens[-1], "token_type": "bearer", "expires_in": 1800})

    async def _create(self, request):
        ticket = (await self.body_of(request))["ticket"]
        key, sent = request.headers.get("Idempotency-Key"), await request.read()
        if key in self.keys:
            require(self.keys[key][0] == sent, "IdempotentRequestError", web.HTTPBadRequest)
            return answer({"ticket": self.keys[key][1]}, 201, {"x-idempotency-lookup": "hit"})
        require(ticket["comment"]["body"].strip(), "the comment is blank")
        require(ticket["requester"].get("name") and "@" in ticket["requester"].get("email", ""), "bad requester")
        require(ticket.get("priority", "normal") in ("low", "normal", "high", "urgent"), "bad priority")
        self.tickets.append(ticket | {"id": 35436 + len(self.tickets)})
        if key:
            self.keys[key] = (sent, self.tickets[-1])
        return answer({"ticket": self.tickets[-1]}, 201, {"x-idempotency-lookup": "miss"})

    async def _list(self, request):
        wanted = request.query["external_id"]
        return answer({"tickets": [each for each in self.searchable(request) if each.get("external_id") == wanted]})


class Jira(TicketSystem):
    """Also Service Management. Its address has a path, as it does for a scoped token."""

    @property
    def environ(self):
        return {"JIRA_URL": f"{self.url}/ex/jira/c1", "JIRA_EMAIL": "bot@example.com", "JIRA_TOKEN": "jira-secret"}

    def routes(self):
        return [
            web.post("/ex/jira/c1/rest/api/3/issue", self._create),
            web.post("/ex/jira/c1/rest/servicedeskapi/request", self._raise_request),
            web.get("/ex/jira/c1/rest/api/3/search/jql", self._search),
            web.get("/ex/jira/c1/rest/api/3/myself", self.who_am_i),
        ]

    def credentials(self):
        return "Authorization", f"Basic {b64encode(b'bot@example.com:jira-secret').decode()}"

    def _file(self, fields):
        require(re.fullmatch(r"[^\r\n]{1,255}", fields["summary"]), "bad summary", web.HTTPBadRequest)
        self.tickets.append({"id": str(10000 + len(self.tickets)), "key": f"IT-{88 + len(self.tickets)}", **fields})
        return self.tickets[-1]

    async def _create(self, request):
        fields = (await self.body_of(request))["fields"]
        document = fields["description"]
        is_document = isinstance(document, dict) and (document["type"], document["version"]) == ("doc", 1)
        require(is_document, "the description must be a document", web.HTTPBadRequest)
        texts = [node.get("text") for block in document["content"] for node in block["content"]]
        require(all(texts), "a text node is empty", web.HTTPBadRequest)
        require(fields["project"]["key"] and isinstance(fields["issuetype"]["id"], str), "bad ids", web.HTTPBadRequest)
        require(not any(" " in label for label in fields["labels"]), "a label has a space", web.HTTPBadRequest)
        issue = self._file(fields)
        return answer({"id": issue["id"], "key": issue["key"], "self": f"{self.url}/issue/{issue['id']}"}, 201)

    async def _raise_request(self, request):
        body = await self.body_of(request)
        require(all(isinstance(body[id], str) for id in ("serviceDeskId", "requestTypeId")), "ids are strings")
        issue = self._file(body["requestFieldValues"])
        return answer({"issueId": issue["id"], "issueKey": issue["key"]}, 201)

    async def _search(self, request):
        label = re.fullmatch(r'labels = "(.+)"', request.query["jql"])[1]
        issues = [each for each in self.searchable(request) if label in each["labels"]]
        return answer({"issues": [{"key": each["key"], "fields": {"labels": each["labels"]}} for each in issues]})


class Zammad(TicketSystem):
    @property
    def environ(self):
        return {"ZAMMAD_URL": self.url, "ZAMMAD_TOKEN": "zammad-secret"}

    def routes(self):
        return [
            web.post("/api/v1/tickets", self._create),
            web.get("/api/v1/tickets/search", self._search),
            web.get("/api/v1/users/me", self.who_am_i),
        ]

    def credentials(self):
        return "Authorization", "Token token=zammad-secret"

    async def _create(self, request):
        ticket = await self.body_of(request)
        require(re.fullmatch(r"guess:\S+@\S+", ticket.get("customer_id", "")), "no such customer")
        require(ticket["title"] and ticket["group"] and ticket["article"]["body"], "a value is missing")
        require(ticket["article"]["type"] == "note", "this would send mail")
        self.tickets.append(ticket | {"id": 19 + len(self.tickets), "number": str(22019 + len(self.tickets))})
        return answer(self._without_article(self.tickets[-1]), 201)

    async def _search(self, request):
        words = request.query["query"].strip('"')
        return answer([self._without_article(each) for each in self.searchable(request) if words in each["title"]])

    def _without_article(self, ticket):
        return {key: value for key, value in ticket.items() if key != "article"}


class GitHub(TicketSystem):
    def __init__(self):
        super().__init__()
        self.notified = []

    @property
    def environ(self):
        return {"GITHUB_API_URL": self.url, "GITHUB_REPOSITORY": "acme/help", "GITHUB_TOKEN": "github-secret"}

    def routes(self):
        return [web.post("/repos/acme/help/issues", self._create), web.get("/repos/acme/help/issues", self._list)]

    def credentials(self):
        return "Authorization", "Bearer github-secret"

    async def _create(self, request):
        issue = await self.body_of(request)
        require(request.headers.get("User-Agent"), "a User-Agent is required", web.HTTPForbidden)
        require(request.headers.getall("Accept") == ["application/vnd.github+json"], "bad Accept", web.HTTPBadRequest)
        require(request.headers.get("X-GitHub-Api-Version") == "2022-11-28", "bad version", web.HTTPBadRequest)
        require(0 < len(issue["title"]) <= 256 and len(issue["body"]) <= 65536, "bad length")
        prose = [token.content for token in MarkdownIt().parse(issue["body"]) if token.type != "code_block"]
        self.notified += re.findall(r"(?<!\w)@(\w+)", "\n".join([issue["title"], *prose]))
        number = 1347 + len(self.tickets)
        self.tickets.append(issue | {"id": 7 * number, "number": number, "html_url": f"{self.url}/issues/{number}"})
        return answer(self.tickets[-1], 201)

    async def _list(self, request):
        return answer(self.searchable(request)[::-1][: int(request.query["per_page"])])


class Chatwoot(TicketSystem):
    def __init__(self):
        super().__init__()
        self.contacts = {}

    @property
    def environ(self):
        names = {"CHATWOOT_ACCOUNT": "3", "CHATWOOT_INBOX": "inbox-identifier"}
        return names | {"CHATWOOT_URL": self.url, "CHATWOOT_TOKEN": "chatwoot-secret"}

    def routes(self):
        return [
            web.post("/public/api/v1/inboxes/inbox-identifier/contacts", self._find_or_create_contact),
            web.post("/api/v1/accounts/3/conversations", self._create),
            web.get("/api/v1/profile", self.who_am_i),
        ]

    def credentials(self):
        return "Api-Access-Token", "chatwoot-secret"

    async def _find_or_create_contact(self, request):
        contact = await request.json()
        return answer(self.contacts.setdefault(contact["source_id"], contact | {"id": 42 + len(self.contacts)}))

    async def _create(self, request):
        conversation = await self.body_of(request)
        require(conversation["source_id"] in self.contacts, "no such contact in this inbox", web.HTTPNotFound)
        require(conversation["contact_id"] == self.contacts[conversation["source_id"]]["id"], "the wrong contact")
        require(conversation["inbox_id"] == 1 and conversation["message"]["message_type"] == "incoming", "bad message")
        self.tickets.append(conversation | {"id": 301 + len(self.tickets)})
        return answer(self.tickets[-1])
