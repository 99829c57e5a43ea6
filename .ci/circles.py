"""Fails if source files of a crate import each other in a circle.

A file imports the file that defines an item which it names by a path. Declaring a module is no import, and neither is
passing an item on with `pub use`.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Name = tuple[str, ...]

NO_CODE = re.compile(r'//[^\n]*|r(#+)".*?"\1|\br"[^"]*"|\'(?:\\.|[^\\\'])\'|"(?:\\.|[^"\\])*"', re.DOTALL)
USE = re.compile(r"(\bpub(?:\([^)]*\))?\s+)?\buse\s+([^;]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


def leaves(tree: str) -> Iterator[tuple[Name, str]]:
    """Each path of a `use` tree, and the name that it binds."""
    prefixes: list[str] = [""]
    for text, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
        written = prefixes[-1] + text.strip()
        if mark == "{":
            prefixes.append(written)
        elif text.strip():
            path, _, alias = written.removesuffix("::self").partition(" as ")
            yield tuple(path.split("::")), alias or path.split("::")[-1]
        if mark == "}":
            prefixes.pop()


class Crate:
    def __init__(self, source: Path) -> None:
        self.files: dict[Name, Path] = {}
        for file in sorted(source.rglob("*.rs")):
            parts = file.relative_to(source).with_suffix("").parts
            self.files[parts[:-1] if parts[-1] == "mod" or parts in [("lib",), ("main",)] else parts] = file
        self.code = {name: NO_CODE.sub("", file.read_text()) for name, file in self.files.items()}
        self.bound = {
            name: {alias: path for _, tree in USE.findall(code) for path, alias in leaves(tree)}
            for name, code in self.code.items()
        }

    def home(self, module: Name, path: Name) -> Name | None:
        """The module that defines what `path` names in `module`; `None` for another crate's."""
        first, rest = path[0], path[1:]
        inner = {"crate": (), "super": module[:-1], "self": module}.get(first, (*module, first))
        if inner in self.files:
            return self.home(inner, rest) if rest else inner
        if (target := self.bound[module].get(first, (first,)))[0] != first and first != "*":
            return self.home(module, target + rest)
        is_own = re.search(rf"\b(struct|enum|trait|type|fn|const|static)\s+{re.escape(first)}\b", self.code[module])
        return module if first != "*" and is_own else None

    def imports(self, module: Name) -> set[Path]:
        code = self.code[module]
        used = [path for is_public, tree in USE.findall(code) for path, _ in leaves(tree) if not is_public]
        named = [tuple(path.split("::")) for path in PATH.findall(USE.sub("", code))]
        homes = {self.home(module, path) for path in used + named}
        return {self.files[home] for home in homes if home is not None and home != module}


def circles(graph: dict[Path, set[Path]]) -> Iterator[list[Path]]:
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield circle
            graph[circle[-2]].remove(circle[-1])


def main() -> int:
    crates = [Crate(source) for source in sorted(Path("crates").glob("*/src"))]
    found = list(circles({file: crate.imports(name) for crate in crates for name, file in crate.files.items()}))
    for circle in found:
        print(" -> ".join(map(str, circle)))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
