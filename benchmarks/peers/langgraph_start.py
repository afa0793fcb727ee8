"""The least that LangGraph needs for a first stored reply. It takes a model's address and a question."""

import asyncio
import sys
from tempfile import TemporaryDirectory

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph


async def main(url, question, folder):
    model = ChatOpenAI(model="stand-in", base_url=url, api_key="none")

    async def think(state: MessagesState):
        return {"messages": [await model.ainvoke(state["messages"])]}

    async with AsyncSqliteSaver.from_conn_string(f"{folder}/bot.db") as saver:
        graph = StateGraph(MessagesState).add_node(think).add_edge(START, "think").compile(checkpointer=saver)
        thread = {"configurable": {"thread_id": "me"}}
        state = await graph.ainvoke({"messages": [("user", question)]}, thread, durability="exit")
        print("Reply:", state["messages"][-1].content, flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(*sys.argv[1:], scratch))
