#!/bin/sh
# Runs `fcull check` on the culling of Babylon.js from npm. Needs node and npm.
# Usage: tests/babylon/run.sh PATH/TO/fcull
exec "$(dirname "$0")/../node_test.sh" "${1:?usage: $0 PATH/TO/fcull}" babylonjs@9.31.0 \
    "$(dirname "$0")/check.test.mjs"
