#!/usr/bin/env bash
# Breaks the error bounds, the depth range and the verdict on purpose, one at a time in a copy of
# the tree, and requires a unit test to notice each.
set -euo pipefail
cd "$(dirname "$0")/.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -a Makefile include scripts src tests "$copy"
cd "$copy"
make -s -j"$(nproc)" CFLAGS='-O1 -w' build/tests/unit/{strategies,verdict}_test
build/tests/unit/strategies_test >/dev/null 2>&1 # they must pass before anything is broken
build/tests/unit/verdict_test >/dev/null 2>&1
survivors=0

mutate() {
    local test=build/tests/unit/$1_test file=src/$2 original
    original=$(<"$file")
    [[ $original == *"$3"* ]] || { echo "$file no longer has: $3" >&2 && exit 2; }
    printf '%s\n' "${original/"$3"/"$4"}" >"$file"
    make -s -j"$(nproc)" CFLAGS='-O1 -w' "$test"
    if "$test" >/dev/null 2>&1; then
        echo "SURVIVED $2: $3 -> $4"
        survivors=$((survivors + 1))
    else
        echo "caught   $2: $3 -> $4"
    fi
    printf '%s\n' "$original" >"$file"
}

mutate strategies cull/kernel/planes.h 'BIAS = 5' 'BIAS = 2'
mutate strategies cull/kernel/planes.h 'SURELY_IN = BIAS + 3' 'SURELY_IN = BIAS'
mutate strategies cull/kernel/rules.h 'DISTANCE_ERROR 0x1p-14F' 'DISTANCE_ERROR 0.0F'
mutate strategies cull/kernel/rules.h '3 + 0x1p-20 * size' '0x1p-20 * size'
mutate strategies cull/index/filter_bounds.c 'BALL_REACH 0.577' 'BALL_REACH 0.7'
mutate strategies cull/index/filter_bounds.c 'return sphere_is_within &&' 'return'
mutate strategies cull/index/fill.c '16 * ROUNDING_ALLOWANCE * magnitude' '0 * magnitude'
mutate strategies cull/index/refit.c 'stale[parent->parent] = true' '(void)0'
mutate verdict geometry/frustum.c '-deeper * near_z' 'deeper'
mutate verdict geometry/frustum.c 'far_z > near_z ? 1 : -1' '1'
mutate verdict geometry/frustum.h 'ROUNDING_ALLOWANCE 0x1p-40' 'ROUNDING_ALLOWANCE 0'
mutate verdict scene/verdict.c 'allowed = -allowance_for' 'allowed = allowance_for'
mutate verdict scene/verdict.c 'sphere_margin(&body, plane) < least' 'sphere_margin(&body, plane) > least'
[ $survivors = 0 ]
