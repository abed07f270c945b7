# shellcheck shell=bash
# Variables and functions for the scripts in tools/.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Not under /tmp, which Bazel's sandbox hides.
CACHE=${CUDA_CONFIGURE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cuda_configure}
export ROOT CUDA_CONFIGURE_CACHE=$CACHE

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# need PROGRAM HOW-TO-GET-IT
need() { have "$1" || die "$1 is needed and is not on PATH. $2"; }

need_go() { need go "Install Go 1.24 or later: https://go.dev/dl/"; }

# Call this before Bazel runs. Bazel would download missing modules itself, and its JVM may not trust the Go proxy.
need_go_modules() {
  need_go
  (cd "$ROOT" && go mod download) || die "could not download the modules in go.mod"
}
