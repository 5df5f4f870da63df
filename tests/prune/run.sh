#!/bin/sh
# Tests `fcull prune` with Khronos's validator, glTF Transform, gltfpack and three.js from npm.
# Usage: tests/prune/run.sh PATH/TO/fcull
set -eu

FCULL=$(realpath "${1:?usage: $0 PATH/TO/fcull}")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Node looks for packages beside the file that imports them.
cp "$here/pipeline.test.mjs" "$here/../../docs/assets.md" "$scratch"
cd "$scratch"
npm install --prefix . --loglevel=error --no-audit --no-fund --ignore-scripts \
    three@0.188.0 @gltf-transform/cli@4.5.1 gltfpack@1.3.0 gltf-validator@2.0.0-dev.3.10
FCULL=$FCULL node --test pipeline.test.mjs
