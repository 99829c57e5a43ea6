"""The programs that `crates/ffi/check` has built into ABIDE_PROGRAMS."""

import json
import os
import subprocess
import sys
from pathlib import Path

import abide
import pytest
from abide._json import dump, load

PROGRAMS = Path(os.environ["ABIDE_PROGRAMS"])
VALGRIND = [
    "valgrind",
    "--quiet",
    "--error-exitcode=9",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect",
]

RULES = """# Rules

- Never use `console.log`; use the logger.
- Never use `print` in Python code.
- Do not import `lodash`.
- Never call `.unwrap()` in Rust code.
- Never show a raw error to a customer.
- Never run `git push --force`.
- Never edit files in `vendor/`.
"""

# Each subject, with the number of broken rules.
CASES = [
    (abide.Change("a.ts", after="console.log('né');\n"), 1),
    (abide.Change("a.ts", after="// console.log(1)\nconst text = 'console.log(1)';\n"), 0),
    (abide.Change("a.ts", before="console.log(1);\n", after="console.log(1);\nlog(2);\n"), 0),
    (abide.Change("a.ts", after="\ufeffimport _ from 'lodash';\r\nconsole.log(_);\r\n"), 2),
    (abide.Change("a.ts", before="console.log(1);\n"), 0),
    (abide.Change("a.py", before="x = 1\n", after="x = 1\nprint(x)\n"), 1),
    (abide.Change("a.rs", after="fn f() { g().unwrap(); }\n"), 1),
    ("git push origin main", 0),
    ("cd . && sh -c 'git push -f'", 1),
    ("echo 'git push --force'", 0),
    ("echo x > vendor/lib.js", 1),
]


def run(*command, cwd=None, statuses=(0,)):
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path(cwd or PROGRAMS).parent), "GIT_CONFIG_NOSYSTEM": "1"}
    ran = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert ran.returncode in statuses, ran.stdout + ran.stderr
    return ran.stdout


def assert_in_order(output, expected):
    rest = output
    for text in expected:
        assert text in rest, output
        rest = rest.split(text, 1)[1]


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "repository"
    (root / "vendor").mkdir(parents=True)
    (root / "vendor/lib.js").write_text("old\n")
    (root / "AGENTS.md").write_text(RULES)
    run("git", "init", "-q", cwd=root)
    return root


def commit(root):
    run("git", "add", "-A", cwd=root)
    run("git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-qm", "start", cwd=root)


def put(file, text):
    if text is None:
        file.unlink(missing_ok=True)
    else:
        file.write_bytes(text.encode())


@pytest.mark.parametrize(("subject", "broken"), CASES)
def test_rust_c_python_and_the_command_agree(repository, subject, broken):
    engine = abide.Engine(directory=repository)
    if isinstance(subject, abide.Change):
        put(repository / subject.path, subject.before)
        commit(repository)
        put(repository / subject.path, subject.after)
        python, words, flags = engine.check(subject), ["change", dump(subject)], ["--phase", "edit"]
    else:
        commit(repository)
        python, words, flags = engine.check_command(subject), ["command", subject], ["--command", subject]

    rust, c = (run(PROGRAMS / program, *words, cwd=repository) for program in ["verdicts-rust", "verdicts"])
    command = run(Path(sys.executable).with_name("abide"), "check", "--json", *flags, cwd=repository, statuses=(0, 1))

    assert len(python.broken) == broken
    assert json.loads(rust) == json.loads(c) == json.loads(command)
    assert python == load(abide.Report, command)


def test_the_c_interface_is_clean_under_valgrind():
    assert run(*VALGRIND, PROGRAMS / "api") == "passed\n"


def test_the_sized_struct_of_any_release_is_clean_under_valgrind():
    assert run(*VALGRIND, PROGRAMS / "sizes") == "passed\n"


def test_c_reaches_sessions_models_hooks_and_repositories(repository):
    (repository / ".abide").mkdir()
    (repository / ".abide/permissions.json").write_text('{"mode": "auto"}')
    commit(repository)
    (repository / "a.ts").write_text("console.log(1);\n")
    assert run(PROGRAMS / "embedder", cwd=repository) == "passed\n"


@pytest.mark.parametrize("command", ["git push -f", "ls", "echo x > vendor/lib.js"])
def test_a_hook_answers_as_the_command_does(repository, tmp_path, command):
    payload = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(repository), "tool_name": "Bash"}
    payload["tool_input"] = {"command": command}
    program = [Path(sys.executable).with_name("abide"), "hook", "claude"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "one")}
    printed = subprocess.check_output(program, input=json.dumps(payload), env=environment, text=True)

    assert abide.Hook("claude", home=tmp_path / "other").answer(payload) == (printed.strip() or None)
    assert ("deny" in printed) == (command != "ls")
    assert abide.Hook("claude", environment={"ABIDE_OFF": "1"}).answer(payload) is None


@pytest.mark.parametrize("command", [[*VALGRIND, PROGRAMS / "host"], [PROGRAMS / "host-static"]])
def test_the_c_example(command):
    expected = [f"Abide {abide.__version__}", "mistake: status 1 change: EOF", '"band":"act"', '"command":"git push"']
    assert_in_order(run(*command), [*expected, '"effect":"deny"', "I will push it myself."])


def test_the_python_example():
    output = run(sys.executable, Path(__file__).parents[4] / "examples/python/host.py")
    assert_in_order(
        output, ["is asked", "done: repair", "pay.py:1", "pay.py:2", "call: deny", "I will push it myself."]
    )


def sample(language):
    guide = (Path(__file__).parents[4] / "docs/embedding.md").read_text()
    return guide.split(f"```{language}\n")[1].split("```")[0]


def test_the_guides_python():
    assert "assert" in sample("python")
    run(sys.executable, "-c", sample("python"))


def test_the_guides_c(tmp_path):
    (tmp_path / "main.c").write_text(sample("c"))
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "abide"], text=True).split()
    run("cc", "main.c", *flags, f"-Wl,-rpath,{PROGRAMS.parent / 'lib'}", cwd=tmp_path)
    assert '"band":"act"' in run(tmp_path / "a.out")
