#!/usr/bin/env python3
"""Writes crates/cli/hot.ld, which puts the code that hooks run side by side. See docs/performance.md.

The arguments go to `abide-benches`, whose hooks are traced. It needs Linux on x86-64, and valgrind.
"""

import bisect
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"

# Code that fewer of the hooks run stays where it is.
LEAST_SHARE = 0.04

MAP_LINE = re.compile(r"\s*(\w+)\s+\w+\s+(\w+)\s+\d+\s+(\S+):\((\.text[^)]*)\)")


class Section(NamedTuple):
    start: int
    size: int
    pattern: str


def pattern_of(file: str, section: str) -> str:
    """Hashes differ from build to build, so a pattern takes all of a crate's copies of a generic function."""
    name = Path(file).name
    crate = re.match(r"abide-\w+\.(\w+[-.])", name)
    if section == ".text":
        return f"*{name}(.text)" if name.endswith(".o") and not crate else ""
    stem = re.sub(r"17h[0-9a-f]{16}E.*", "17h", section).split(".llvm.")[0]
    return f"*{'.' + crate[1] + '*' if crate else ''}({re.sub(r'Cs[0-9A-Za-z]{8,11}_', 'Cs*_', stem)}*)"


def sections_in(link_map: Path) -> list[Section]:
    lines = filter(None, map(MAP_LINE.match, link_map.read_text().splitlines()))
    return sorted(Section(int(it[1], 16), int(it[2], 16), pattern_of(it[3], it[4])) for it in lines)


def trace(scratch: Path, arguments: list[str]) -> Iterator[set[int]]:
    """The addresses that each hook ran."""
    folder, binary = shlex.quote(str(scratch)), shlex.quote(str(BUILT / "abide"))
    tracer = f"valgrind -q --tool=exp-bbv --bb-out-file={folder}/counts --pc-out-file={folder}/%p.run"
    wrapper = scratch / "abide"
    wrapper.write_text(f'#!/bin/sh\n[ "$1" = hook ] && exec {tracer} {binary} "$@"\nexec {binary} "$@"\n')
    wrapper.chmod(0o755)
    subprocess.run([BUILT / "abide-benches", "--abide", wrapper, *arguments], check=True, stdout=subprocess.DEVNULL)
    for run in scratch.glob("*.run"):
        yield {int(address, 16) for address in re.findall(r"^F:\d+:(\w+):", run.read_text(), re.MULTILINE)}


def hot_patterns(sections: list[Section], runs: list[set[int]]) -> list[str]:
    """First those whose bytes are most often needed."""
    starts = [section.start for section in sections]
    hooks: Counter[int] = Counter()
    for run in runs:
        hooks.update({bisect.bisect(starts, it) - 1 for it in run if starts[0] <= it <= starts[-1]})
    sizes: Counter[str] = Counter()
    heat: Counter[str] = Counter()
    for index, section in enumerate(sections):
        sizes[section.pattern] += section.size
        heat[section.pattern] += section.size * hooks[index]
    hot = {sections[index].pattern for index, count in hooks.items() if count >= LEAST_SHARE * len(runs)}
    return sorted(hot - {""}, key=lambda pattern: (-heat[pattern] / sizes[pattern], pattern))


def write(patterns: list[str]) -> None:
    lines = ["/* Written by benches/order.py. */", "SECTIONS { .text.hot : {", *patterns, "} } INSERT BEFORE .text;"]
    (ROOT / "crates/cli/hot.ld").write_text("\n".join(lines) + "\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        link_map = Path(folder) / "link.map"
        build = ["cargo", "build", "--release", "-p", "abide-cli", "-p", "abide-benches"]
        subprocess.run(build, cwd=ROOT, env={**os.environ, "ABIDE_LINK_MAP": str(link_map)}, check=True)
        write(hot_patterns(sections_in(link_map), list(trace(Path(folder), sys.argv[1:]))))


if __name__ == "__main__":
    main()
