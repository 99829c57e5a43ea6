"""What all adapters share, and the examples that need no model."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from abide import Edit, FileEdit, Outcome, Read, Shell, Unknown
from abide.adapters._tools import outcome_of, usual_operation

EXAMPLES = Path(__file__).parents[4] / "examples/python"


def test_no_framework_is_imported_until_its_adapter_is_and_a_missing_one_names_its_extra():
    program = """if True:
        import importlib, sys
        import abide.adapters
        modules = {"claude": "claude_agent_sdk", "openai_agents": "agents", "langchain": "langchain"}
        assert not set(modules.values()) & set(sys.modules)
        for adapter, framework in modules.items():
            sys.modules[framework] = None
            try:
                importlib.import_module(f"abide.adapters.{adapter}")
            except ImportError as error:
                print(error)
    """
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert all(f"abide-rules with its extra `{it}`" in output for it in ["claude", "openai-agents", "langchain"])


@pytest.mark.parametrize(
    ("name", "arguments", "operation"),
    [
        ("terminal", {"commands": ["ls", "pwd"]}, Shell("ls\npwd")),
        ("exec_command", {"cmd": "ls", "workdir": "a b"}, Shell("cd 'a b' && ls")),
        ("shell", {"command": ["sh", "-c", "git push"]}, Shell("sh -c 'git push'")),
        ("shell", {"restart": True}, Read()),
        ("execute", {"query": "select 1"}, Unknown()),
        ("write_file", {"file_path": "a", "text": ""}, Edit([FileEdit("a", after="")])),
        ("write_file", {"file_path": "a", "text": "x", "append": True}, Edit([FileEdit("a")])),
        ("write_file", {"name": "a", "body": "x"}, Unknown()),
        ("write_file", ["a"], Unknown()),
        (
            "edit_file",
            {"path": "a", "edits": [{"oldText": "x", "newText": "y"}]},
            Edit([FileEdit("a", replacements=[("x", "y")])]),
        ),
        ("edit_file", {"path": "a", "edits": [], "dryRun": True}, Read(["a"])),
        ("str_replace_editor", {"command": "create", "path": "a", "file_text": "x"}, Edit([FileEdit("a", after="x")])),
        ("str_replace_editor", {"command": "undo_edit", "path": "a"}, Unknown()),
        ("file_delete", {"file_path": "a"}, Edit([FileEdit("a", deletes=True)])),
    ],
)
def test_the_usual_tools(name, arguments, operation):
    assert usual_operation(name, arguments) == operation


@pytest.mark.parametrize(
    ("result", "status"),
    [
        ("3 passed", None),
        ("", None),
        ("42", None),
        (Outcome(2), 2),
        (subprocess.CompletedProcess("x", 0, b"ok"), 0),
        ({"exit_code": 1, "output": "no"}, 1),
        ('{"returncode": 0}', 0),
        ("Process exited with code 1\nOutput:\nExit code: 0", 1),
        ("ok\n[Command succeeded with exit code 0]", 0),
    ],
)
def test_a_shell_tools_status_is_known_only_if_it_is_told(result, status):
    assert outcome_of(Shell("x"), result).status == status


@pytest.mark.parametrize("example", ["with_langchain.py", "with_openai_agents.py"])
def test_an_example(example, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPYCACHEPREFIX")}
    output = subprocess.check_output([sys.executable, EXAMPLES / example], cwd=tmp_path, env=environment, text=True)
    lines = output.splitlines()
    assert ["refused a call" in lines[0], "asked for a repair" in lines[1], "sent the agent back" in lines[2]] == [
        True
    ] * 3
    assert lines[-1] == "Repaired. pay.py: log(card)"
