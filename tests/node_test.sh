#!/bin/sh
# Runs a test in a scratch folder that holds one package from npm, with the program in $FCULL.
# Usage: tests/node_test.sh PATH/TO/fcull PACKAGE@VERSION TEST.mjs [FILE_THAT_IT_IMPORTS...]
set -eu

FCULL=$(realpath "$1")
package=$2
test=$(basename "$3")
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Node looks for packages beside the file that imports them.
cp "$@" "$scratch"
cd "$scratch"
npm install --prefix . --loglevel=error --no-audit --no-fund --ignore-scripts "$package"
FCULL=$FCULL node --test "$test"
