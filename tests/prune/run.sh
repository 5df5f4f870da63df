#!/bin/sh
# Tests `fcull prune` with Khronos's validator, glTF Transform, gltfpack and three.js from npm.
# Usage: tests/prune/run.sh PATH/TO/fcull
exec "$(dirname "$0")/../node_test.sh" "${1:?usage: $0 PATH/TO/fcull}" \
    'three@0.188.0 @gltf-transform/cli@4.5.1 gltfpack@1.3.0 gltf-validator@2.0.0-dev.3.10' \
    "$(dirname "$0")/pipeline.test.mjs" "$(dirname "$0")/../../docs/assets.md"
