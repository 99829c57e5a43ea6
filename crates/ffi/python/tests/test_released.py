"""Each name of a release is still there, with its parameters in the same order."""

import inspect
from operator import attrgetter
from pathlib import Path

import abide
import pytest

RELEASED = (Path(__file__).parent / "released-9750d83.txt").read_text().splitlines()


@pytest.mark.parametrize("line", RELEASED)
def test_a_released_name_is_kept(line):
    name, _, listed = line.partition(": ")
    item = attrgetter(name)(abide)
    if parameters := listed.split():
        assert [it for it in inspect.signature(item).parameters if it in parameters] == parameters
