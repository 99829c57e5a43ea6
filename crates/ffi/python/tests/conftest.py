import os
import subprocess

import pytest

os.environ |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}


@pytest.fixture
def shop(tmp_path):
    """A git repository with a rule for each moment."""
    root = tmp_path / "shop"
    root.mkdir()
    (root / "AGENTS.md").write_text(
        "- Never use `print`.\n"
        "- Never run `git push --force`.\n"
        '- When the user mentions "discount", read `pricing.md` first.\n'
    )
    (root / "pricing.md").write_text("Discounts are whole percentages.\n")
    for command in ["init -q", "add -A", "-c user.name=t -c user.email=t@example.invalid commit -qm start"]:
        subprocess.run(["git", *command.split()], cwd=root, check=True)
    return root
