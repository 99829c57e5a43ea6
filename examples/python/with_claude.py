"""Holds the Claude Agent SDK to the rules of the repository in which it runs: with_claude.py "Add a discount."

It needs the extra `claude` and your login. The agent may edit files and run commands there.
"""

import asyncio
import sys

import abide
from abide.adapters.claude import Guard
from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query


async def main(prompt: str) -> None:
    guard = Guard(abide.Engine(directory="."), notify=lambda _session, text: print(text))
    options = ClaudeAgentOptions(hooks=guard.hooks(), allowed_tools=["Bash", "Edit", "Read", "Write"])

    async for message in query(prompt=prompt, options=options):
        if isinstance(message, ResultMessage):
            print(message.result)
            guard.end(message.session_id)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
