"""A test that takes `agent` runs once with each real host, or with those that its `hosts` mark names."""

from pathlib import Path

import pytest
from drivers import DRIVERS
from project import Agent, Project


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "host" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("hosts")
        metafunc.parametrize("host", mark.args if mark else DRIVERS)


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)


@pytest.fixture
def agent(host: str, project: Project) -> Agent:
    return Agent(host, project)
