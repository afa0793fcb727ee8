"""LangGraph: a model node and a tool node, an interrupt for consent, and one checkpoint a turn."""

from contextlib import asynccontextmanager

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.runtime import Runtime, get_runtime
from langgraph.types import Command, interrupt

from benchmarks.peers.shop import Customer, Peer, card, http_client


def build(model, search):
    @tool
    async def search_articles(query: str) -> str:
        """Search the help articles."""
        return await search(query)

    @tool
    async def get_order(order: str) -> str:
        """Look up one of the customer's orders."""
        return str(get_runtime().context.order(order))

    @tool
    async def create_refund(order: str, amount: float, reason: str) -> str:
        """Refund an order. The customer is asked to confirm."""
        if not interrupt(card({"order": order, "amount": amount, "reason": reason})):
            return "The customer declined."
        return str(get_runtime().context.refund(order, amount, reason))

    tools = [search_articles, get_order, create_refund]
    with_tools = model.bind_tools(tools)

    async def think(state: MessagesState, runtime: Runtime[Customer]):
        return {
            "messages": [await with_tools.ainvoke([("system", runtime.context.instructions()), *state["messages"]])]
        }

    async def route(state: MessagesState):  # a plain function would be sent to a thread
        return tools_condition(state)

    graph = StateGraph(MessagesState, context_schema=Customer)
    graph.add_node("think", think).add_node("tools", ToolNode(tools))
    return graph.add_edge(START, "think").add_conditional_edges("think", route).add_edge("tools", "think")


class LangGraph(Peer):
    def __init__(self, graph):
        self.graph = graph

    async def say(self, user, text, articles=""):
        return await self._run(Customer(user, articles), {"messages": [("user", text)]})

    async def confirm(self, user):
        return await self._run(Customer(user), Command(resume=True))

    async def _run(self, customer, given):
        thread = {"configurable": {"thread_id": customer.id}}
        state = await self.graph.ainvoke(given, thread, context=customer, durability="exit")
        return state["__interrupt__"][0].value if "__interrupt__" in state else state["messages"][-1].content


@asynccontextmanager
async def opened(database, model_url, search):
    async with AsyncSqliteSaver.from_conn_string(str(database)) as saver, http_client() as client:
        await saver.setup()  # WAL, and SQLite's default of synchronous=FULL
        model = ChatOpenAI(model="stand-in", base_url=model_url, api_key="none", http_async_client=client)
        yield LangGraph(build(model, search).compile(checkpointer=saver))
