"""`abide init` has each real host read the rules, and a session is then held to that reading."""

import shutil
from pathlib import Path

import pytest
from drivers import DRIVERS, Write

EXAMPLES = Path(__file__).parent.parent / "examples"
ROUNDING = "def tax(cents):\n    return round(cents / 5)\n"


@pytest.mark.hosts(*(host for host, driver in DRIVERS.items() if driver.can_read))
def test_a_rule_that_only_a_model_reads_sends_the_agent_back(agent, project):
    shutil.copytree(EXAMPLES / "shop", project.root, dirs_exist_ok=True)
    project.commit({})
    assert "round" not in project.abide("explain")

    reading = agent.serve_abide([(EXAMPLES / "shop.answer.jsonl").read_text()], "init", agent.name, "--yes")

    assert len(reading.exchanges) == 1 and "11| - Finance gets cross" in reading.sent
    assert "AGENTS.md:11  no-round-on-prices: Blocks `round` in code" in reading.output
    assert project.events() == [], "the reader ran a hook"

    run = agent.run(write := Write("shop/tax.py", ROUNDING))
    assert "AGENTS.md line 11" in run.after(write) and "shop/tax.py:2" in run.after(write)
