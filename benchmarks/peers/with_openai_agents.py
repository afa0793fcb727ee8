"""The OpenAI Agents SDK: a SQLite session, and a tool that needs approval, with the paused run stored beside it."""

import json
from contextlib import asynccontextmanager
from dataclasses import asdict

from agents import Agent, OpenAIChatCompletionsModel, RunContextWrapper, Runner, RunState, SQLiteSession, function_tool
from openai import AsyncOpenAI

from benchmarks.peers.shop import Customer, Peer, card, connected, http_client


def build(model, search):
    @function_tool
    async def search_articles(query: str) -> str:
        """Search the help articles."""
        return await search(query)

    @function_tool
    async def get_order(run: RunContextWrapper[Customer], order: str) -> str:
        """Look up one of the customer's orders."""
        return str(run.context.order(order))

    @function_tool(needs_approval=True)
    async def create_refund(run: RunContextWrapper[Customer], order: str, amount: float, reason: str) -> str:
        """Refund an order. The customer is asked to confirm."""
        return str(run.context.refund(order, amount, reason))

    tools = [search_articles, get_order, create_refund]
    return Agent("Support", instructions=lambda run, _: run.context.instructions(), model=model, tools=tools)


class OpenAIAgents(Peer):
    def __init__(self, agent, database, connection):
        self.agent, self.database, self.connection = agent, database, connection
        self.sessions = {}  # kept open, which is quicker than one for each turn

    async def say(self, user, text, articles=""):
        if user not in self.sessions:
            self.sessions[user] = SQLiteSession(user, self.database)  # WAL, and SQLite's default of synchronous=FULL
        result = await Runner.run(self.agent, text, context=Customer(user, articles), session=self.sessions[user])
        if not result.interruptions:
            return result.final_output
        await self._write(
            "REPLACE INTO paused VALUES (?, ?)", user, result.to_state().to_string(context_serializer=asdict)
        )
        return card(json.loads(result.interruptions[0].arguments))

    async def confirm(self, user):
        [(stored,)] = await self.connection.execute_fetchall("SELECT state FROM paused WHERE user = ?", [user])
        state = await RunState.from_string(self.agent, stored, context_deserializer=lambda fields: Customer(**fields))
        state.approve(state.get_interruptions()[0])
        result = await Runner.run(self.agent, state, session=self.sessions[user])
        await self._write("DELETE FROM paused WHERE user = ?", user)
        return result.final_output

    async def _write(self, sql, *values):
        await self.connection.execute_fetchall(sql, values)


@asynccontextmanager
async def opened(database, model_url, search):
    client = AsyncOpenAI(base_url=model_url, api_key="none", http_client=http_client())
    async with connected(database) as connection, client:
        await connection.execute("CREATE TABLE paused (user TEXT PRIMARY KEY, state TEXT)")
        peer = OpenAIAgents(build(OpenAIChatCompletionsModel("stand-in", client), search), database, connection)
        yield peer
        for session in peer.sessions.values():
            session.close()
