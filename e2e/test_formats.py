"""What other tools read of Abide's: SARIF, the pre-commit framework's hooks, and the plugins."""

import json
import sys
from pathlib import Path

import jsonschema
from project import CACHE
from test_scenarios import FILES, RULES

CHECKOUT = Path(__file__).parent.parent
MODULES = CACHE / "node_modules"


def test_sarif_validates_against_the_schema(project):
    [schema] = (MODULES / "@microsoft/jest-sarif").rglob("sarif-2.1.0*.json")
    project.commit({"AGENTS.md": RULES + "- Give every function a name that says what it does.\n", **FILES})
    for status, files in [(0, {}), (1, {"zoë's [1] 5%.ts": "console.log(1);\n", "schema.sql": "-- changed\n"})]:
        project.write(files)
        sarif = json.loads(project.abide("check", "--base", "main", "--format", "sarif", status=status))
        jsonschema.validate(sarif, json.loads(schema.read_text()), format_checker=jsonschema.FormatChecker())
        assert len(sarif["runs"][0]["results"]) == len(files)


def test_the_pre_commit_framework_runs_both_hooks(project):
    project.commit({".pre-commit-hooks.yaml": (CHECKOUT / ".pre-commit-hooks.yaml").read_text()})
    revision = project.command("git", "rev-parse", "HEAD").strip()
    config = {"repos": [{"repo": ".", "rev": revision, "hooks": [{"id": "abide"}, {"id": "abide-commit-msg"}]}]}
    rules = RULES + "- Never add `Co-Authored-By` to commit messages.\n"
    project.commit({"AGENTS.md": rules, ".pre-commit-config.yaml": json.dumps(config), "a.ts": ""})
    project.put_on_path()
    project.command(sys.executable, "-m", "pre_commit", "install", "-t", "pre-commit", "-t", "commit-msg")

    project.write({"a.ts": "console.log(1);\n"})
    assert "a.ts:1" in project.command("git", "commit", "-am", "Log", status=1)
    project.write({"a.ts": "logger.info(1);\n"})
    assert "Co-Authored-By" in project.command("git", "commit", "-am", "Log\n\nCo-Authored-By: A <a@b.c>", status=1)
    project.command("git", "commit", "-am", "Log")


def test_the_plugins_pass_tsc(project):
    project.abide("init", "opencode", "pi", "cline", "--project")
    options = ["--noEmit", "--strict", "--allowJs", "--checkJs", "--module", "esnext", "--target", "es2022"]
    types = ["--typeRoots", MODULES / "@types", "--types", "node"]
    project.command(MODULES / ".bin/tsc", *options, *types, *project.root.glob(".*/*/abide.js"))
