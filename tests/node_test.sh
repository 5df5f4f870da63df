#!/bin/sh
# Runs a test in a scratch folder that holds packages from npm, with the program in $FCULL.
# Usage: tests/node_test.sh PATH/TO/fcull 'PACKAGE@VERSION...' TEST.mjs [FILE_THAT_IT_NEEDS...]
set -eu

FCULL=$(realpath "$1")
packages=$2
test=$(basename "$3")
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Node looks for packages beside the file that imports them.
cp "$@" "$scratch"
cd "$scratch"
# shellcheck disable=SC2086 # one word a package
npm install --prefix . --loglevel=error --no-audit --no-fund --ignore-scripts $packages
FCULL=$FCULL node --test "$test"
