"""The scripted model's server, and the record of what it was sent."""

import json
import os
import signal
import subprocess
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .steps import Edit, Filling, Json, Parallel, Say, Step, Subagent, Tool, Write

TIMEOUT_SECONDS = 180


class Tier(Enum):
    """Which scenarios run on a host without `--all-hosts`. Every host on every scenario takes too long for CI."""

    ALWAYS = auto()
    CORE = auto()
    """Those that are marked `core`."""
    ON_REQUEST = auto()
    """None, and it is not installed."""


@dataclass
class Exchange:
    """One request of an agent, and the step that answered it."""

    agent: str | None
    lines: Counter[str]
    step: Step


@dataclass
class Run:
    exchanges: list[Exchange] = field(default_factory=list)
    output: str = ""
    """All that the host printed, which includes its notes for the user."""
    tools: set[str] = field(default_factory=set)
    """The tools that the model was offered, where the driver tells."""

    def after(self, step: Step) -> str:
        """What was new to the model in its next request after `step`; empty if there was none."""
        index = [exchange.step for exchange in self.exchanges].index(step)
        played = self.exchanges[index]
        following = (exchange for exchange in self.exchanges[index + 1 :] if exchange.agent == played.agent)
        return "\n".join(next(following, played).lines - played.lines)

    @property
    def sent(self) -> str:
        """Every distinct line that the model was sent."""
        return "\n".join({line: None for exchange in self.exchanges for line in exchange.lines})

    @property
    def stops(self) -> int:
        """How often the main agent tried to end its turn."""
        return sum(exchange.agent is None and isinstance(exchange.step, Say) for exchange in self.exchanges)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)


def calls(step: Step) -> list[Step]:
    if isinstance(step, Filling):
        return calls(step.step)
    return step.steps if isinstance(step, Parallel) else [step]


def input_tokens(step: Step) -> int:
    return 995_000 if isinstance(step, Filling) else 1


def event_stream(events: Sequence[Json]) -> str:
    named = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    return "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(named, events, strict=True))


class Driver(ABC):
    """One run of one host."""

    name: str | None = None
    """Abide's name for the host, which is that of its program, if that is not its key in `DRIVERS`."""
    package = ""
    """Its folder in `e2e/hosts`, if it is installed apart from the others."""
    tier = Tier.ALWAYS
    shows_notes = True
    """Headless, it prints Abide's notes for the user."""
    can_read = True
    """Abide can run it as a reader."""
    is_reader = False
    """The script answers requests that have no tools."""
    reading_tool: str | None = None
    """The tool with which the model must read a file before the host lets it change that."""
    prepared: Step | None = None

    def __init__(self, program: Path, folder: Path, home: Path, steps: Sequence[Step], model: str | None) -> None:
        self.program, self.folder, self.home, self.model = program, folder, home, model
        self.scripts: dict[str | None, list[Step]] = {None: list(steps)}
        self.result = Run()

    @abstractmethod
    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """The host's arguments and variables."""

    @abstractmethod
    def answer(self, path: str, request: Json) -> str:
        """The body of the model's response."""

    def take(self, conversation: list[Json], shown: Any = None) -> Step:
        """The next step of the agent whose conversation this is. A subagent is known by its prompt."""
        said = set(strings([message for message in conversation if message.get("role") == "user"]))
        agent = next((prompt for prompt in self.scripts if prompt in said), None)
        step = self.choose(self.scripts[agent])
        self.scripts |= {call.prompt: list(call.steps) for call in calls(step) if isinstance(call, Subagent)}
        lines = Counter(line for text in strings([shown, conversation]) for line in text.splitlines())
        self.result.exchanges.append(Exchange(agent, lines, step))
        return step

    def choose(self, script: list[Step]) -> Step:
        if self.reading_tool and script and script[0] is not self.prepared:
            paths = [self.folder / call.path for call in calls(script[0]) if isinstance(call, Write | Edit)]
            if reads := [Tool(self.reading_tool, {"file_path": str(path)}) for path in paths if path.exists()]:
                self.prepared = script[0]
                return Parallel([*reads])
        return script.pop(0) if script else Say("done")

    def run(self, prompt: str, options: Sequence[str], environment: dict[str, str]) -> Run:
        with self.serve() as address:
            arguments, variables = self.command(address, prompt, options)
            host = subprocess.Popen(
                [self.program, *arguments],
                cwd=self.folder,
                env=variables | environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                start_new_session=True,
            )
            try:
                self.result.output, _ = host.communicate(self.standard_input(prompt), TIMEOUT_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(host.pid, signal.SIGKILL)
        print(self.result.output)
        assert host.returncode == 0, f"the host exited with {host.returncode}"
        return self.result

    @contextmanager
    def as_reader(self) -> Iterator[dict[str, str]]:
        """Serves a host that Abide starts by itself, and gives the variables that lead it here."""
        self.is_reader = True
        with self.serve() as address:
            yield self.settle(address)

    def settle(self, address: str) -> dict[str, str]:
        """Sets the host up so that it needs no arguments to find the model."""
        return self.command(address, "", [])[1]

    def standard_input(self, prompt: str) -> str:
        return ""

    @contextmanager
    def serve(self) -> Iterator[str]:
        answer, lock = self.answer, threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with lock:
                    body = answer(self.path, request)
                self.send_response(200)
                self.send_header("Content-Type", "application/json" if body.startswith("{") else "text/event-stream")
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, format: str, *args: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()
