#!/usr/bin/env bash
# run.sh SECONDS [READER...]   Fuzzes each reader for that long, under ASan and UBSan. Needs clang.
# The readers: json threads binary checksummed gltf results.
# Corpora and findings stay in build-fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1
shift
[ $# -gt 0 ] || set -- json threads binary checksummed gltf results
build="build-fuzz"
make -s -j"$(nproc)" BUILD=$build CC=clang \
    CFLAGS='-O2 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
    $build/tests/fuzz/{scene,threads,checksummed,gltf,results}

# Every key that the readers know.
grep -rhoE '"[A-Za-z_][A-Za-z0-9_]{1,40}"' src/io src/tool/results | sort -u >$build/words

without_checksums() {
    python3 -c 'import sys; b = bytearray(sys.stdin.buffer.read()[:-8]); b[12] &= ~1
sys.stdout.buffer.write(b)'
}

for reader in "$@"; do
    corpus=$build/corpus/$reader target=scene
    mkdir -p "$corpus"
    case $reader in
    json) cp tests/cases/*.json scenes/*.json tests/fixtures/{version-1,overrides}.json "$corpus" ;;
    threads) cp tests/cases/*.json scenes/*.json "$corpus" && target=threads ;;
    binary) without_checksums <tests/fixtures/version-1.fcs >"$corpus/seed" ;;
    checksummed) cp tests/fixtures/version-1.fcs "$corpus" && target=checksummed ;;
    gltf)
        cp tests/fixtures/gltf/* scenes/*.gltf "$corpus" && target=gltf
        PYTHONPATH=tests/cli python3 -B tests/fuzz/gltf_seeds.py "$corpus"
        ;;
    results) cp tests/fixtures/results/* "$corpus" && target=results ;;
    *) echo "no such reader: $reader" >&2 && exit 2 ;;
    esac
    if $build/tests/fuzz/$target "$corpus" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
        -dict=$build/words -entropic_scale_per_exec_time=1 -artifact_prefix="$build/$reader-" \
        2>"$build/$reader.log"; then
        echo "$reader: $(tail -n 1 "$build/$reader.log")"
    else
        tail -n 40 "$build/$reader.log"
        exit 1
    fi
done
