"""Runs the embedder's functions for the native engine, on the right thread or loop and within their time."""

import asyncio
import inspect
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from ._callbacks import Docket, Hint, Judgment, ModelBusy, ModelRequest, ModelTooLong, Question, Reader, Refuse
from ._json import dump, load
from ._results import Event, ReadingRequest

T = TypeVar("T")

# The engine starts all that it can, and then calls this for each reply.
Pending = Callable[[], str]

LATE = "no answer came in time"


@dataclass(frozen=True)
class Callbacks:
    """The native engine holds none of these, so that the garbage collector sees every reference to them."""

    judge: Any
    approver: Any
    event_sink: Any
    model: Any
    reword: Any

    @contextmanager
    def active(self) -> Iterator[None]:
        """The engine calls back on the caller's thread, where this makes them current."""
        exits: list[BaseException] = []
        token = _CURRENT.set((self, exits))
        try:
            yield
        finally:
            _CURRENT.reset(token)
        if exits:
            raise exits[0]


_CURRENT: ContextVar[tuple[Callbacks, list[BaseException]]] = ContextVar("abide.callbacks")
_LOOP: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("abide.loop", default=None)


async def in_thread(work: Callable[[], T]) -> T:
    """Not in the loop's own pool, which calls that wait for a person could fill while their callbacks need it."""
    loop, context, thread = asyncio.get_running_loop(), copy_context(), ThreadPoolExecutor(1, "abide")
    context.run(_LOOP.set, loop)
    try:
        return await loop.run_in_executor(thread, context.run, work)
    finally:
        thread.shutdown(wait=False)


def judge(request: str) -> Pending:
    docket = load(Docket, request)

    def work(callbacks: Callbacks, deadline: float | None) -> str:
        result = _awaited(callbacks.judge(docket), deadline)
        return dump(result if isinstance(result, Judgment) else Judgment(list(result)))

    return _started(work, docket.timeout_ms / 1000)


def model(request: str) -> Pending:
    asked = load(ModelRequest, request)

    def work(callbacks: Callbacks, deadline: float | None) -> str:
        try:
            return dump({"probabilities": [float(it) for it in _awaited(callbacks.model.ask(asked), deadline)]})
        except ModelTooLong:
            return dump("tooLong")
        except ModelBusy as busy:
            return dump({"busyMs": round(busy.seconds * 1000)})

    return _started(work, asked.timeout_ms / 1000)


def approver(request: str) -> Pending:
    question = load(Question, request)

    def work(callbacks: Callbacks, deadline: float | None) -> str:
        answer = _awaited(callbacks.approver(question), deadline)
        return dump({"refuse": answer.note} if isinstance(answer, Refuse) else answer)

    return _started(work, question.timeout_ms / 1000)


def reader(read: Reader, timeout: float) -> Callable[[str], Pending]:
    def start(request: str) -> Pending:
        return _started(lambda _, deadline: _awaited(read(load(ReadingRequest, request)), deadline) or "", timeout)

    return start


def event_sink(event: str) -> Pending:
    with _current() as callbacks:
        result = callbacks.event_sink(load(Event, event))
    return _started(lambda *_: str(_awaited(result, None)), None) if inspect.isawaitable(result) else str


def reword(hint: str) -> Pending:
    with _current() as callbacks:
        text: str = callbacks.reword(load(Hint, hint))
    return lambda: text


def _started(work: Callable[[Callbacks, float | None], str], timeout: float | None) -> Pending:
    """Python cannot stop a function, so it gets a thread that neither the call nor the process's exit waits for."""
    callbacks, exits = _CURRENT.get()
    if exits:
        raise RuntimeError("the call was interrupted")
    deadline = None if timeout is None else time.monotonic() + timeout
    context = copy_context()
    reply: Future[str] = Future()
    with suppress(RuntimeError):
        # A loop that runs on this thread stands still until the engine returns.
        if asyncio.get_running_loop() is _LOOP.get():
            context.run(_LOOP.set, None)

    def run() -> None:
        try:
            reply.set_result(context.run(work, callbacks, deadline))
        except BaseException as error:  # noqa: BLE001 (`finish` raises it)
            reply.set_exception(error)

    def finish() -> str:
        with _current():
            if not wait([reply], 0 if exits else _left(deadline)).done:
                raise TimeoutError(LATE)
            return reply.result()

    threading.Thread(target=run, name="abide-callback", daemon=True).start()
    return finish


@contextmanager
def _current() -> Iterator[Callbacks]:
    """The engine reports an error's text. Its traceback is logged, and Ctrl-C is raised again after the call."""
    callbacks, exits = _CURRENT.get()
    try:
        yield callbacks
    except (KeyboardInterrupt, SystemExit) as error:
        exits.append(error)
        raise
    except Exception:
        logging.getLogger("abide").exception("a callback failed")
        raise


def _awaited(result: Any, deadline: float | None) -> Any:
    if not inspect.isawaitable(result):
        return result

    async def within_time() -> Any:
        try:
            return await asyncio.wait_for(result, _left(deadline))
        except asyncio.TimeoutError:
            raise TimeoutError(LATE) from None

    loop = _LOOP.get()
    return asyncio.run_coroutine_threadsafe(within_time(), loop).result() if loop else asyncio.run(within_time())


def _left(deadline: float | None) -> float | None:
    return None if deadline is None else max(0, deadline - time.monotonic())
