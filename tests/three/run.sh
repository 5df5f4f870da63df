#!/bin/sh
# Tests scripts/fcull-three.mjs against three.js from npm. Needs node and npm.
# Usage: tests/three/run.sh PATH/TO/fcull
set -eu

FCULL=$(realpath "${1:?usage: $0 PATH/TO/fcull}")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Node looks for packages beside the file that imports them.
cp "$here/export.test.mjs" "$here/../../scripts/fcull-three.mjs" "$scratch"
cd "$scratch"
npm install --prefix . --loglevel=error --no-audit --no-fund --ignore-scripts three@0.188.0
FCULL=$FCULL node --test export.test.mjs
