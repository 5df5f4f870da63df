#!/usr/bin/env bash
# The formatter and the linters, on everything that they apply to.
set -euo pipefail
cd "$(dirname "$0")/.."
files() { git ls-files "$@"; }
flags=(-std=c11 -D_GNU_SOURCE -Iinclude -Isrc -Itests)

files '*.c' '*.h' '*.cpp' | xargs clang-format --dry-run --Werror
files '*.c' | xargs -P "$(nproc)" -I {} clang-tidy --quiet {} -- "${flags[@]}" -fno-caret-diagnostics
if [ "$(uname -m)" = x86_64 ]; then
    printf '%s\n' sse2 avx2 avx512 | xargs -P "$(nproc)" -I {} clang-tidy --quiet \
        src/cull/kernel/kernel.c -- "${flags[@]}" -fno-caret-diagnostics -DKERNEL_{} -mavx512bw
fi
files '*.sh' .ci/run | xargs shellcheck
files '*.py' | xargs flake8
files 'scripts/*.py' | xargs mypy --strict --cache-dir=/dev/null
files '*.mjs' | xargs -n 1 node --check
mandoc -Tlint man/*
