"""A test that takes `agent` runs once with each real host, or with those that its `hosts` mark names."""

from pathlib import Path

import pytest
from drivers import DRIVERS
from drivers.base import Tier
from project import Agent, Project


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--all-hosts", action="store_true", help="run every scenario on every host, whatever its tier")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "host" not in metafunc.fixturenames:
        return
    marked = metafunc.definition.get_closest_marker
    tiers = set(Tier) if metafunc.config.getoption("all_hosts") else {Tier.ALWAYS}
    tiers |= {Tier.CORE} if marked("core") else set()
    named = mark.args if (mark := marked("hosts")) else DRIVERS
    metafunc.parametrize("host", [host for host in named if DRIVERS[host].tier in tiers])


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)


@pytest.fixture
def agent(host: str, project: Project) -> Agent:
    return Agent(host, project)
