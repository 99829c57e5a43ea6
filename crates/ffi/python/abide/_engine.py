import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from . import _dispatch, _native
from ._actions import Action, Change, Lift, Path
from ._callbacks import Approver, EventSink, Judge, Model, Reader, Wording
from ._dispatch import Callbacks
from ._errors import InvalidError
from ._json import Payload, checked, dump, dump_leniently, key_of, load, payload_bytes, typed
from ._results import Compiled, Decision, Event, Grant, Log, Problem, ReadingRequest, Report, Revision, Rule

Phase = Literal["edit", "turn"]
Layer = Literal["repository", "global", "personal", "given"]
Mode = Literal["ask", "accept-edits", "auto"]
Rubric = str | Mapping[str, Any]

# A first reading, the rest of replies that were cut off, and the repairs.
MAX_ROUNDS = 6


class Engine:
    """The pipeline from an agent's action to a decision. Threads may share one, and it releases the GIL.

    It reads nothing that it is not given here, the environment included.

    directory: work on the git repository that holds this folder, by its instruction files and its rubric.
    fallback_root: the root to take if `directory` is in no repository and no folder above it has instructions.
    virtual_root: the absolute path that the repository has where the agent works, such as in a container.
    instructions: instruction texts by path, such as {"AGENTS.md": "..."}.
    rubric, permissions: the text of such a file, or the JSON in it. `permissions={}` turns approvals on.
        `rubric` may be a list of such.
    home: also apply the global instruction files in this home directory.
    state: keep sessions in this folder, not in memory.
    environment: the variables with a model's settings, such as `os.environ`. Without it, nothing is ever sent.
    observe: judge and log, but never refuse or send back.
    edit_timeout, turn_timeout: the seconds that the judges may take; by default 8 and 15.
    approval_timeout: the seconds that the approver may take before the call is refused.
    judge: decides the rules whose type of check is in `judge_types`. If it raises, they are reported as unchecked.
        It sees all, secrets too.
    model: is asked the rules that need understanding, in place of any model that `environment` names.
    approver: puts a question to a person, or returns None if nobody is there. If it raises, the call is denied.
    event_sink: gets each event as it is logged. It must not call the engine.
    reword: what to say in place of a sentence that names an `abide` command: a function of the `Hint`, or texts by
        command, in which `*` stands for the others and `{rule}` for the rule. An empty text leaves the sentence out.

    A judge, a model, an approver and a reader may be `async`. Each runs on a thread of its own, which is left behind at
    its deadline; under `AsyncEngine`, an `async` one runs on the caller's loop.
    """

    def __init__(
        self,
        *,
        directory: Path | None = None,
        instructions: Mapping[str, str] | None = None,
        rubric: Rubric | Sequence[Rubric] | None = None,
        permissions: str | Mapping[str, Any] | None = None,
        home: Path | None = None,
        state: Path | None = None,
        environment: Mapping[str, str] | None = None,
        observe: bool = False,
        edit_timeout: float | None = None,
        turn_timeout: float | None = None,
        approval_timeout: float = 240,
        judge: Judge | None = None,
        judge_types: Sequence[str] = ("model",),
        approver: Approver | None = None,
        event_sink: EventSink | None = None,
        model: Model | None = None,
        reword: Wording | None = None,
        virtual_root: Path | None = None,
        fallback_root: Path | None = None,
    ) -> None:
        if not isinstance(model, Model | None):
            raise InvalidError("model: it must be an `abide.Model(name, ask)`")
        options = {
            "directory": directory,
            "instructions": instructions,
            "rubric": rubric,
            "permissions": permissions,
            "home": home,
            "state": state,
            "environment": environment,
            "observe": observe,
            "edit_timeout_ms": _milliseconds("edit_timeout", edit_timeout),
            "turn_timeout_ms": _milliseconds("turn_timeout", turn_timeout),
            "approval_timeout_ms": _milliseconds("approval_timeout", approval_timeout),
            "judge_types": judge_types,
            "model_name": model and model.name,
            "model_max_diff_bytes": model and model.max_diff_bytes,
            "reword": None if callable(reword) else reword,
            "virtual_root": virtual_root,
            "fallback_root": fallback_root,
        }
        self._callbacks = Callbacks(judge, approver, event_sink, model, reword)
        self._native = _native.Engine(
            dump({key_of(name): value for name, value in options.items() if value is not None}),
            None if judge is None else _dispatch.judge,
            None if approver is None else _dispatch.approver,
            None if event_sink is None else _dispatch.event_sink,
            None if model is None else _dispatch.model,
            _dispatch.reword if callable(reword) else None,
        )

    @property
    def root(self) -> str | None:
        """The repository's root; None for an engine in memory."""
        return load(str, self._native.root())

    def rules(self) -> tuple[Rule, ...]:
        """The rules in force."""
        with self._callbacks.active():
            return load(tuple[Rule, ...], self._native.rules())

    def check(self, change: Change) -> Report:
        """Judges one change by the rules that apply after an edit."""
        with self._callbacks.active():
            return load(Report, self._native.check(dump(change)))

    def review(self, changes: Iterable[Change], *, task: str | None = None, only: Phase | None = None) -> Report:
        """Judges changes together, as one turn's work on `task`. Code that only moves between them is clear."""
        return self._review(changes=changes, task=task, only=only)

    def patch(self, diff: str, *, task: str | None = None, only: Phase | None = None) -> Report:
        """Reviews the changes in a unified diff, whose paths start at the repository's root."""
        return self._review(patch=diff, task=task, only=only)

    def uncommitted(self, *paths: Path, task: str | None = None, only: Phase | None = None) -> Report:
        """Reviews the uncommitted work in `paths`, or everywhere. Untracked files are new."""
        return self._review(uncommitted=True, paths=paths, task=task, only=only)

    def staged(self, *paths: Path, task: str | None = None, only: Phase | None = None) -> Report:
        """Reviews what the next commit will hold, in `paths` or everywhere."""
        return self._review(staged=True, paths=paths, task=task, only=only)

    def since(self, base: str, *paths: Path, task: str | None = None, only: Phase | None = None) -> Report:
        """Reviews all work since the branch left `base`, with its commit messages, by the rules that `base` has now."""
        return self._review(since=base, paths=paths, task=task, only=only)

    def _review(self, **review: object) -> Report:
        with self._callbacks.active():
            return load(Report, self._native.review(dump(review)))

    def check_message(self, message: str) -> Report:
        """Judges a commit message as git hands it to the `commit-msg` hook."""
        with self._callbacks.active():
            return load(Report, self._native.check_message(checked(message)))

    def check_command(self, line: str, folder: Path = "") -> Report:
        """Judges a shell line that would start in `folder`, counted from the repository's root. Nothing is run."""
        with self._callbacks.active():
            return load(Report, self._native.check_command(checked(line), checked(os.fspath(folder))))

    def handle(self, action: Action) -> Decision:
        """Decides what follows from one action of an agent."""
        with self._callbacks.active():
            return load(Decision, self._native.handle(dump_leniently(action)))

    def handle_hook(self, host: str, payload: Payload) -> str | None:
        """`handle` for the payload of a hook of `host`, such as "claude". Gives that host's reply, or None for none."""
        with self._callbacks.active():
            return self._native.handle_hook(checked(host), payload_bytes(payload))

    def lift(self, lift: Lift) -> None:
        """Carries out the user's order for all sessions. Never call this on the agent's word."""
        with self._callbacks.active():
            self._native.lift(dump(lift), None)

    def lift_for(self, session: str, lift: Lift) -> None:
        """Carries out the user's order for one session alone. Never call this on the agent's word."""
        with self._callbacks.active():
            self._native.lift(dump(lift), checked(session))

    def switch_mode(self, mode: Mode) -> None:
        """Sets the mode of approvals for all sessions. Never call this on the agent's word."""
        with self._callbacks.active():
            self._native.switch_mode(checked(mode))

    def grants(self) -> tuple[Grant, ...]:
        """All that the repository asks for as its files stand now, trusted or not."""
        with self._callbacks.active():
            return load(tuple[Grant, ...], self._native.grants())

    def trust(self, grants: Iterable[Grant]) -> None:
        """Trusts `grants` and nothing else; with none, it revokes all trust. Never call this on the agent's word."""
        with self._callbacks.active():
            self._native.trust(dump(grants))

    def events(self) -> Log:
        """The log. In memory it keeps only the newest events."""
        log = json.loads(self._native.events())
        return Log(typed(tuple[Event, ...], log["events"]), log["unreadable"])

    def log(self, event: Event) -> None:
        """Appends `event` to the log, with the present time."""
        with self._callbacks.active():
            self._native.log(dump(event))

    def adopt_repository(self) -> None:
        """Gives the repository its `.abide/` folder. From then on the log is kept there."""
        self._native.adopt_repository()

    def read(self, model: Callable[[str], str], layer: Layer | None = None) -> list[Revision]:
        """Has `model`, a function from text to text, read all that is unread and mend what fails its proof.

        The layer is the repository's rules or, with no directory, the given texts'. If `model` raises, what was read is
        kept, and the next call goes on from there.
        """
        asked: set[str] = set()
        revisions = []
        for _ in range(MAX_ROUNDS):
            due = [request.text for request in self.requests(layer) if request.text not in asked]
            asked.update(due)
            revisions += [self.answer(model(text), layer) for text in due]
        return revisions

    def read_with(self, reader: Reader | str, layer: Layer | None = None, *, timeout: float = 900) -> Revision:
        """As `read`, four requests at a time, each within `timeout` seconds. Failures are in the result.

        `reader` gives a model's reply to a request, or None to leave those lines to the offline patterns. It may also
        name one of Abide's: "offline", the "server" in `environment`, or a host such as "claude", on the user's login.
        """
        milliseconds = _milliseconds("timeout", timeout)
        with self._callbacks.active():
            if isinstance(reader, str):
                return load(Revision, self._native.read_by(checked(reader), layer, milliseconds))
            return load(Revision, self._native.read(_dispatch.reader(reader, timeout), layer))

    def requests(self, layer: Layer | None = None) -> tuple[ReadingRequest, ...]:
        """The requests that are due for a model; none when all is read. Nothing is changed."""
        with self._callbacks.active():
            return load(tuple[ReadingRequest, ...], self._native.requests(layer))

    def answer(self, reply: str, layer: Layer | None = None) -> Revision:
        """Proves and stores a model's reply to a request, as it came."""
        with self._callbacks.active():
            return load(Revision, self._native.answer(checked(reply), layer))

    def rubric(self, layer: Layer | None = None) -> str:
        """The text of a layer's rubric. That of the given texts can be passed to a later engine with them."""
        with self._callbacks.active():
            return self._native.rubric(layer)

    def compile(self, layer: Layer | None = None, *, save: bool = False) -> Compiled:
        """Brings a layer's rubric in step with its instruction files, and stores it if `save`."""
        with self._callbacks.active():
            return load(Compiled, self._native.compile(layer, save))

    def prove(self, layer: Layer | None = None) -> tuple[Problem, ...]:
        """What the proof has against a layer's rules. These are warnings: nothing is changed."""
        with self._callbacks.active():
            return load(tuple[Problem, ...], self._native.prove(layer))

    def plain_words(self, rule_id: str) -> str:
        """What a rule's check does, for a person."""
        with self._callbacks.active():
            return load(str, self._native.plain_words(checked(rule_id)))


def _milliseconds(name: str, seconds: float | None) -> int | None:
    if seconds is not None and not 0 <= seconds <= 30 * 24 * 3600:
        raise InvalidError(f"{name}: {seconds} is not between 0 seconds and 30 days")
    return None if seconds is None else math.ceil(seconds * 1000)
