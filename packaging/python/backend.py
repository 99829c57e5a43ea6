"""Maturin's build, with the `abide` binary beside the module.

Maturin builds one or the other. An entry point would start Python on every hook, so the wheel carries the binary as a
script. ABIDE_PROFILE names a Cargo profile other than `release`.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]

DATA = Path(__file__).parent / "data"


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    profile = ["--profile", os.environ.get("ABIDE_PROFILE", "release")]
    settings = {"maturin.build-args": [*profile, *maturin.get_maturin_pep517_args(config_settings)]}
    with _scripts_folder() as scripts:
        shutil.copy(_build_binary(profile), scripts)
        return str(maturin.build_wheel(wheel_directory, settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: Mapping[str, Any] | None = None) -> str:
    with _scripts_folder():
        return str(maturin.build_sdist(sdist_directory, config_settings))


@contextmanager
def _scripts_folder() -> Iterator[Path]:
    """It exists only during a build, so that maturin alone fails and cannot make a wheel that lacks the binary."""
    scripts = DATA / "scripts"
    scripts.mkdir(parents=True, exist_ok=True)
    try:
        yield scripts
    finally:
        shutil.rmtree(DATA)


def _build_binary(profile: list[str]) -> str:
    cargo = shutil.which("cargo")
    if cargo is None:
        raise SystemExit("Building Abide from source needs Rust, and `cargo` is not on the PATH.")
    command = [cargo, "build", "--locked", "-p", "abide-cli", "--message-format=json-render-diagnostics", *profile]
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return str(next(path for message in messages if (path := json.loads(message).get("executable"))))
