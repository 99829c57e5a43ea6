"""A scratch repository with a scratch home, as a user of Abide has them."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from drivers import DRIVERS, Run, Say, Step
from drivers.steps import Json

CACHE = Path(os.environ["ABIDE_E2E_CACHE"])
BINARY = Path(os.environ["ABIDE_BIN"])
IDENTITY = {f"GIT_{role}_{key}": "t@example.com" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


class Project:
    """The paths have spaces, quotes and letters outside ASCII, and the binary is not on the hosts' PATH."""

    def __init__(self, scratch: Path) -> None:
        self.root, self.home = scratch / "zoë's repo", scratch / "home"
        self.binary = scratch / 'it\'s $HOME für "tools"' / "abide"
        for folder in (self.root, self.home / "tmp", self.binary.parent):
            folder.mkdir(parents=True)
        self.binary.symlink_to(BINARY)
        node = Path(shutil.which("node") or "").resolve().parent
        self.environment = IDENTITY | {
            "PATH": f"{node}:/usr/local/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
        }
        self.command("git", "init", "-q", "-b", "main")

    def command(self, *words: str | Path, status: int = 0) -> str:
        """Runs a program in the repository, and returns all that it printed."""
        done = subprocess.run(words, cwd=self.root, env=self.environment, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def abide(self, *words: str, status: int = 0) -> str:
        return self.command(self.binary, *words, status=status)

    def put_on_path(self) -> None:
        self.environment["PATH"] = f"{self.binary.parent}:{self.environment['PATH']}"

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def commit(self, files: dict[str, str]) -> None:
        self.write(files)
        self.command("git", "add", "-A")
        self.command("git", "commit", "-q", "-m", "Add files")

    def events(self) -> list[Json]:
        log = self.root / ".abide/events.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


class Agent:
    """One real host at work in a project."""

    def __init__(self, host: str, project: Project) -> None:
        self.host, self.project, self.driver = host, project, DRIVERS[host]
        self.name = self.driver.name or host
        self.programs = CACHE / self.driver.package / "node_modules/.bin"

    def start(self, rules: str, files: dict[str, str] | None = None) -> None:
        """Commits `rules` as AGENTS.md, with `files`, and runs `abide init`."""
        self.project.commit({"AGENTS.md": rules, **(files or {})})
        self.project.abide("init", self.name)

    def serve_abide(self, answers: Sequence[str], *words: str, status: int = 0) -> Run:
        """Runs a command of Abide's that starts the host by itself. The host's model gives `answers` in turn."""
        project = self.project
        driver = self.driver(self.programs / self.name, project.root, project.home, [*map(Say, answers)], None)
        with driver.as_reader() as variables:
            settings = [f"{name}={value}" for name, value in variables.items()]
            path = f"PATH={self.programs}:{project.environment['PATH']}"
            driver.result.output = project.command("env", *settings, path, project.binary, *words, status=status)
        return driver.result

    def run(
        self,
        *steps: Step,
        prompt: str = "Do the task.",
        options: Sequence[str] = (),
        folder: str = ".",
        model: str | None = None,
    ) -> Run:
        """Plays one turn. `options` go to the host, which starts in `folder`."""
        environment, start = self.project.environment, (self.project.root / folder).resolve()
        if (self.programs / "node").exists():
            environment = environment | {"PATH": f"{self.programs}:{environment['PATH']}"}
        driver = self.driver(self.programs / self.name, start, self.project.home, steps, model)
        return driver.run(prompt, options, environment)
