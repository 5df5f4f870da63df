#!/bin/sh
# Tests scripts/fcull_blender.py inside Blender. Further arguments go to unittest, as in -k hair.
# Usage: tests/blender/run.sh PATH/TO/fcull
set -eu

FCULL=$(realpath "${1:?usage: $0 PATH/TO/fcull}")
shift
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Results go to standard error. Standard output has only Blender's progress.
cd "$scratch"
FCULL=$FCULL blender --background --factory-startup --python-exit-code 1 \
    --python "$here/test_export.py" -- "$@" >/dev/null
