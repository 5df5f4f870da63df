#!/bin/sh
# Tests scripts/fcull-three.mjs against three.js from npm. Needs node and npm.
# Usage: tests/three/run.sh PATH/TO/fcull
exec "$(dirname "$0")/../node_test.sh" "${1:?usage: $0 PATH/TO/fcull}" three@0.188.0 \
    "$(dirname "$0")/export.test.mjs" "$(dirname "$0")/../../scripts/fcull-three.mjs"
