"""What the usual tools of agent frameworks do, by their names and arguments, and how their calls end."""

import json
import re
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from .._actions import Edit, FileEdit, Operation, Outcome, Read, Shell, Unknown

Arguments = Mapping[str, Any]
ToolMap = Mapping[str, Callable[[Arguments], Operation]]

PATH = ("file_path", "path", "filename")
TEXT = ("content", "text", "file_text", "contents")
OLD = ("old_string", "old_str", "old_text", "oldText", "old")
NEW = ("new_string", "new_str", "new_text", "newText", "new")
STATUS = ("exit_code", "returncode")

PRINTED_STATUS = re.compile(
    r"^(?:Exit code:?|Process exited with code|\[Command \w+ with exit code) (-?\d+)]?$", re.MULTILINE
)
STILL_RUNNING = re.compile(r"^Process running with session ID ", re.MULTILINE)
# Many file tools return their failure as text.
FAILURE = re.compile(r"Error\b|An error occurred while running the tool")


def shell(arguments: Arguments) -> Operation:
    if arguments.get("restart"):
        return Read()
    if "commands" in arguments:
        lines = arguments["commands"]
        line = lines if isinstance(lines, str) else "\n".join(lines)
    else:
        words = arguments.get("command") or arguments["cmd"]
        line = words if isinstance(words, str) else shlex.join(words)
    folder = arguments.get("workdir") or arguments.get("cwd")
    return Shell(f"cd {shlex.quote(folder)} && {line}" if folder else line)


def _write(arguments: Arguments) -> Operation:
    return Edit([FileEdit(_text(arguments, PATH), after=None if arguments.get("append") else _text(arguments, TEXT))])


def _replace(arguments: Arguments) -> Operation:
    if arguments.get("dryRun"):
        return _read(arguments)
    parts = [(_text(it, OLD), _text(it, NEW)) for it in arguments.get("edits") or [arguments]]
    return Edit([FileEdit(_text(arguments, PATH), replacements=parts)])


def _touch(arguments: Arguments) -> Operation:
    """The engine reads the result from the disk, or reports that it cannot."""
    return Edit([FileEdit(_text(arguments, PATH))])


def _delete(arguments: Arguments) -> Operation:
    return Edit([FileEdit(_text(arguments, PATH), deletes=True)])


def _read(arguments: Arguments) -> Operation:
    return Read([_text(arguments, PATH)])


def _look(_: Arguments) -> Operation:
    return Read()


def _editor(arguments: Arguments) -> Operation:
    """Anthropic's text editor tool."""
    if arguments["command"] == "str_replace":
        return _replace({**arguments, "new_str": arguments.get("new_str") or ""})
    return {"view": _read, "create": _write, "delete": _delete, "insert": _touch}[arguments["command"]](arguments)


def _text(arguments: Arguments, names: tuple[str, ...]) -> str:
    for name in names:
        if isinstance(value := arguments.get(name), str):
            return value
    raise KeyError(names[0])


USUAL: ToolMap = {
    name: describe
    for describe, names in [
        (shell, "bash exec_command execute execute_command local_shell run_command run_shell shell terminal"),
        (_write, "create_file write_file"),
        (_replace, "edit_file replace_in_file str_replace"),
        (_editor, "str_replace_based_edit_tool str_replace_editor"),
        (_delete, "delete_file file_delete"),
        (_read, "read_file read_text_file view_image"),
        (_look, "file_search glob glob_search grep grep_search list_directory list_files ls write_todos"),
    ]
    for name in names.split()
}


def usual_operation(name: str, arguments: Arguments) -> Operation:
    """A tool with a usual name and other arguments is somebody's own."""
    try:
        return USUAL[name](arguments)
    except (AttributeError, KeyError, TypeError):
        return Unknown()


def outcome_of(operation: Operation, result: object) -> Outcome:
    """A shell tool's status is unknown, which passes no gate, unless its result tells it."""
    if isinstance(result, Outcome):
        return result
    output = text_of(result)
    if not isinstance(operation, Shell):
        return Outcome(int(isinstance(operation, Edit) and bool(FAILURE.match(output))))
    if isinstance(result, str):
        with suppress(ValueError, RecursionError):
            result = json.loads(result)
    fields = result if isinstance(result, Mapping) else getattr(result, "__dict__", {})
    for name in STATUS:
        if isinstance(status := fields.get(name), int):
            streams = (text_of(fields[it]) for it in ("output", "stdout", "stderr") if fields.get(it))
            return Outcome(status, "\n".join(streams))
    # The command may print such a line too, so a failure anywhere counts.
    printed = [int(it) for it in PRINTED_STATUS.findall(output) if len(it) < 10]
    return Outcome(max(printed, key=abs, default=None), output, running=bool(STILL_RUNNING.search(output)))


def text_of(content: object) -> str:
    """The text of a message or a result, which may be a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, Mapping) and "type" in content:
        return str(content.get("text", ""))
    return content.decode(errors="replace") if isinstance(content, bytes) else str(content)
