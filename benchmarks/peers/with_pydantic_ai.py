"""Pydantic AI: a tool that needs approval, and each run's new messages in a row, as in its own chat example."""

from contextlib import asynccontextmanager

from openai import AsyncOpenAI
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, ModelMessagesTypeAdapter, RunContext
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.peers.shop import Customer, Peer, card, connected, http_client


def build(model, search):
    agent = Agent(model, deps_type=Customer, output_type=[str, DeferredToolRequests])

    @agent.instructions
    async def instructions(run: RunContext[Customer]) -> str:
        return run.deps.instructions()

    @agent.tool_plain
    async def search_articles(query: str) -> str:
        """Search the help articles."""
        return await search(query)

    @agent.tool
    async def get_order(run: RunContext[Customer], order: str) -> str:
        """Look up one of the customer's orders."""
        return str(run.deps.order(order))

    @agent.tool(requires_approval=True)
    async def create_refund(run: RunContext[Customer], order: str, amount: float, reason: str) -> str:
        """Refund an order. The customer is asked to confirm."""
        return str(run.deps.refund(order, amount, reason))

    return agent


class PydanticAI(Peer):
    def __init__(self, agent, connection):
        self.agent, self.connection = agent, connection

    async def say(self, user, text, articles=""):
        return await self._run(Customer(user, articles), await self._history(user), user_prompt=text)

    async def confirm(self, user):
        history = await self._history(user)
        approved = DeferredToolResults(approvals={call.tool_call_id: True for call in history[-1].tool_calls})
        return await self._run(Customer(user), history, deferred_tool_results=approved)

    async def _history(self, user):
        rows = await self.connection.execute_fetchall("SELECT messages FROM runs WHERE user = ? ORDER BY rowid", [user])
        return [message for (messages,) in rows for message in ModelMessagesTypeAdapter.validate_json(messages)]

    async def _run(self, customer, history, **given):
        result = await self.agent.run(deps=customer, message_history=history, **given)
        await self.connection.execute_fetchall(
            "INSERT INTO runs VALUES (?, ?)", [customer.id, result.new_messages_json()]
        )
        return result.output if isinstance(result.output, str) else card(result.output.approvals[0].args_as_dict())


@asynccontextmanager
async def opened(database, model_url, search):
    client = AsyncOpenAI(base_url=model_url, api_key="none", http_client=http_client())
    async with connected(database) as connection, client:
        await connection.executescript(
            "CREATE TABLE runs (user TEXT, messages BLOB); CREATE INDEX by_user ON runs (user)"
        )
        yield PydanticAI(
            build(OpenAIChatModel("stand-in", provider=OpenAIProvider(openai_client=client)), search), connection
        )
