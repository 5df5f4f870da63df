#!/usr/bin/env bash
# Breaks the error bounds, the depth range, the verdict and the rules of occlusion on purpose, one at
# a time in a copy of the tree, and requires a unit test to notice each.
set -euo pipefail
cd "$(dirname "$0")/.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -a Makefile include scripts src tests "$copy"
cd "$copy"
for test in build/tests/unit/{strategies,refit,verdict,occlusion}_test; do
    make -s -j"$(nproc)" CFLAGS='-O1 -w' "$test"
    "$test" >/dev/null 2>&1 # they must pass before anything is broken
done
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

mutate strategies cull/kernel/error_bounds.h 'BIAS 5' 'BIAS 2'
mutate strategies cull/kernel/error_bounds.h '(BIAS + 3)' 'BIAS'
mutate strategies cull/kernel/error_bounds.h '(1.0F / 16384)' '0.0F'
mutate strategies cull/kernel/error_bounds.h 'BALL_ERROR_STEPS 3' 'BALL_ERROR_STEPS 0'
mutate strategies cull/segment/bound_shape.h 'BALL_REACH 0.577' 'BALL_REACH 0.7'
mutate strategies cull/segment/bound_shape.h 'diagonal.v[axis] - fabs(beside.v[axis])' 'diagonal.v[axis]'
mutate strategies cull/segment/bound_shape.h 'filterable = sphere_is_within &' 'filterable ='
mutate strategies cull/segment/packed_bounds.c 'FLOAT_ERROR * size +' ''
mutate strategies cull/kernel/hits.h 'planes_decide = !w->has_ball &&' 'planes_decide ='
mutate strategies cull/kernel/hits.h ' && !w->rules.has_distances;' ';'
mutate refit cull/segment/placing.h '(void)pack_bounds(part->objects, &object, 1,' '(void)pack_bounds(part->objects, &object, 0,'
mutate strategies cull/segment/node_space.h '16 * ROUNDING_ALLOWANCE *' '0 *'
mutate refit cull/segment/placing.c '!grow_node(part, grown->parent, box)' 'false'
mutate refit cull/segment/placing.h 'finest_step(bounds->rounding_scale) * parent->steps_per_unit > 1' 'false'
mutate refit cull/segment/placing.c 'at.child, after);' 'at.child, before);'
mutate verdict geometry/frustum.c '-deeper * near_z' 'deeper'
mutate verdict geometry/frustum.c 'far_z > near_z ? 1 : -1' '1'
mutate verdict geometry/frustum.h 'ROUNDING_ALLOWANCE 0x1p-40' 'ROUNDING_ALLOWANCE 0'
mutate verdict scene/verdict.c 'allowance = allowance_for(&bounds);' 'allowance = -allowance_for(&bounds);'
mutate verdict scene/verdict.c 'if (sphere_is_outside(' 'if (!sphere_is_outside('
mutate occlusion occlusion/proof.h 'GAP 0x1p-31' 'GAP 0x1p-24'
mutate occlusion occlusion/proof.h 'GAP 0x1p-31' 'GAP 0'
mutate occlusion occlusion/proof.h 'DEPTH_MARGIN 1e-5' 'DEPTH_MARGIN 0'
mutate occlusion occlusion/still.c 'if (least_depth < 0)' 'if (false)'
mutate occlusion occlusion/still.c 'add_plane(made, behind, GAP' 'add_plane(made, behind, 1e9 * GAP'
mutate occlusion occlusion/rays.c 'meets_back && triangle->surface & SURFACE_BACK_BLOCKS' 'meets_back'
mutate occlusion occlusion/rays.c 'frame->determinant < 0' 'false'
mutate occlusion occlusion/hiding.c '!stays_outside(eye, box)' 'false'
mutate occlusion occlusion/hiding.c 'triangle->surface & SURFACE_BACK_DRAWN' 'false'
mutate occlusion occlusion/moving.c 'keep_inside(span, &apart, from->move, from->near_reach);' ''
mutate occlusion occlusion/moving.c 'if (never_exists(state, excluding, span))' 'if (true)'
mutate occlusion occlusion/moving.c '(1 - share) * greater(eye_depth - from->rounding, 0)' '1'
[ $survivors = 0 ]
