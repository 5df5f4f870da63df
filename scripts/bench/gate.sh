#!/usr/bin/env bash
# Counts the verdicts of `bench --baseline` over ten baselines: on no change, and on a BVH query
# that has been made 30% slower.
set -euo pipefail
cd "$(dirname "$0")/../.."
make -s build/tests/fcull-faulty
fcull=$PWD/build/tests/fcull-faulty
cd "$(mktemp -d -p build)"
"$fcull" gen city --objects 100000 --cameras 64 -o city.fcs
for _ in {1..10}; do
    "$fcull" bench city.fcs --strategy scalar,simd,bvh --format json -o baseline.json
    for planted in nothing nothing slow slow; do
        FCULL_PLANT=$planted "$fcull" bench city.fcs --strategy simd,bvh --baseline baseline.json >report 2>/dev/null || true
        echo "$planted $(tail -n 1 report | cut -d: -f1)"
    done
done | sort | uniq -c
