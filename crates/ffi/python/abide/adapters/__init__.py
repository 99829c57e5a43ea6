"""Abide inside an agent framework. Each module needs the extra of `abide-rules` with its name.

`claude` serves the Claude Agent SDK, `openai_agents` OpenAI Agents, and `langchain` LangChain and LangGraph.
"""

from ._adapter import Adapter, Notify
from ._tools import ToolMap

__all__ = ["Adapter", "Notify", "ToolMap"]
