"""Abide as each host's own plugin, extension or package, installed by that host from a copy of this repository."""

import shutil
import subprocess
from pathlib import Path

import pytest
from drivers import Say, Shell, Write
from drivers.codex import ACCEPTED
from test_hosts import accept_in_codex
from test_scenarios import FILES, RULES

ROOT = Path(__file__).parent.parent
INSTALL = {
    "claude": ["plugin marketplace add SOURCE", "plugin install abide@abide"],
    "codex": ["plugin marketplace add SOURCE", "plugin add abide@abide"],
    "copilot": ["plugin marketplace add SOURCE", "plugin install abide@abide"],
    "pi": ["install SOURCE"],
    "gemini": ["extensions install SOURCE --consent"],
}
# The driver switches them off.
CODEX_PLUGINS = ["-c", "features.plugins=true"]


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source") / "abide"
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


def install(agent, source):
    project, program = agent.project, agent.programs / agent.name
    project.commit({"AGENTS.md": RULES, **FILES})
    driver = agent.driver(program, project.root, project.home, [], None)
    with driver.serve() as address:
        variables = [f"{name}={value}" for name, value in driver.command(address, "", [])[1].items()]
        variables.append(f"PATH={agent.programs}:{project.environment['PATH']}")
        for line in INSTALL[agent.host]:
            words = [source if word == "SOURCE" else word for word in line.split()]
            project.command("env", *variables, program, *words)


@pytest.mark.core
@pytest.mark.hosts(*INSTALL)
def test_a_package_before_abide_with_it_and_beside_init(agent, project, source):
    install(agent, source)
    options = [*ACCEPTED, *CODEX_PLUGINS] if agent.host == "codex" else []

    without = agent.run(Shell("git tag v0"), options=options)
    assert project.command("git", "tag") == "v0\n"
    assert "not installed" not in without.sent
    # `codex exec` shows no notes.
    assert agent.host == "codex" or "cargo install" in without.output
    assert "not found" not in without.output

    project.put_on_path()
    if agent.host == "codex":
        assert "type /hooks" in project.abide("doctor", status=1)
        accept_in_codex(project, "abide@abide:hooks/codex.json", source / "packaging/plugin/hooks/codex.json")
    run = agent.run(tag := Shell("git tag v1"), options=["--trust", *CODEX_PLUGINS] if options else [])
    assert "Never run `git tag`." in run.after(tag)
    assert project.command("git", "tag") == "v0\n"
    report = project.abide("doctor")
    assert "installed as its" in report
    assert "last heard from" in report

    project.abide("init", agent.host)
    project.abide("init", agent.host, "--project")
    steps = [Write("src/new.ts", "console.log(2);\n"), stop := Say("One."), Shell("rm src/new.ts")]
    run = agent.run(*steps, options=options)
    assert [event["phase"] for event in project.events() if event.get("blocked")] == ["edit", "turn"]
    assert "(Try 1/3)" in run.after(stop)
    assert "(Try 2/3)" not in run.sent
