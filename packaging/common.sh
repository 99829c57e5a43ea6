# shellcheck shell=bash
# What crates/ffi/check and packaging/check share. All their builds use one target directory and the dev profile.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
venv=${XDG_CACHE_HOME:-$HOME/.cache}/abide-packaging/venv
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} ABIDE_PROFILE=dev
export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1

step() { printf -- '-- %s (at %d s)\n' "$1" "$SECONDS"; }

[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet -r "$root/packaging/requirements.txt"

# Builds the checkout's wheel into $scratch/wheel. The same interpreter each time keeps PyO3 from being rebuilt.
build_wheel() {
    PATH=$venv/bin:$PATH pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$scratch/wheel" "$root"
}
