#!/usr/bin/env bash
# Runs the kernels that an x86-64 Debian machine may lack, and compares their output bytes with
# the portable kernel's: NEON and a CPU without AVX under qemu-user, and AVX-512 through SIMDe.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# results_of ISA COMMAND...
results_of() {
    local isa=$1
    shift
    for job in "uniform boxes" "city oriented" "straddle spheres" "planet ranged" "clusters boxes"; do
        "$@" gen "${job% *}" --shape "${job#* }" --objects 20000 --cameras 4 -o "$scratch/s.fcs"
        cksum <"$scratch/s.fcs"
        "$@" verify "$scratch/s.fcs" >/dev/null
        "$@" cull "$scratch/s.fcs" --format jsonl --strategy bvh --isa "$isa"
    done
    for scene in tests/cases/*.tsv; do
        "$@" cull "${scene%.tsv}.json" --strategy simd --isa "$isa" 2>/dev/null
    done
}

compare() {
    local isa=$1
    shift
    "$@" bench scenes/room.json --time 0.01 | grep -c ", $isa," >/dev/null
    results_of "$isa" "$@" >"$scratch/found"
    cmp "$scratch/found" "$scratch/expected"
    echo "$isa: same bytes"
}

results_of portable build/fcull >"$scratch/expected"
compare sse2 qemu-x86_64 -cpu qemu64 build/fcull

# The arm64 libraries are unpacked here, so the system's own packages are left alone.
sysroot=$PWD/build-arm64/sysroot
if [ ! -d "$sysroot/usr" ]; then
    mkdir -p "$sysroot/lists/partial"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64
        -o Dir::State::Lists="$sysroot/lists" -o Dir::Cache="$sysroot" -o Dir::State::status=/dev/null
        -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    (cd "$sysroot" && "${apt[@]}" download 'libcjson1' 'libcjson-dev' '^libmeshoptimizer' 'libcmocka0' 'libcmocka-dev')
    for package in "$sysroot"/*.deb; do dpkg -x "$package" "$sysroot"; done
fi
libraries=$sysroot/usr/lib/aarch64-linux-gnu
arm=(qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries")
make -s -j"$(nproc)" BUILD=build-arm64 CC=aarch64-linux-gnu-gcc CFLAGS='-O2 -Werror' LDFLAGS="-L$libraries" \
    build-arm64/fcull build-arm64/tests/unit/{strategies,verdict}_test
compare neon "${arm[@]}" build-arm64/fcull
"${arm[@]}" build-arm64/tests/unit/verdict_test
"${arm[@]}" build-arm64/tests/unit/strategies_test

# qemu has no AVX-512. SIMDe stands in for its intrinsics, in a copy of the ordinary build.
if grep -qw avx512bw /proc/cpuinfo; then
    compare avx512 build/fcull
elif grep -qw avx2 /proc/cpuinfo; then
    cp -a build "$scratch/simde"
    rm "$scratch"/simde/{kernel-avx512.o,src/cull/kernel/isa.o,fcull,tests/unit/strategies_test}
    make -s BUILD="$scratch/simde" --assume-old="$scratch/simde/flags" \
        CPPFLAGS="'-D__builtin_cpu_supports(x)=1'" \
        FLAGS_avx512='-mavx2 -mbmi -w -Wno-psabi -DSIMDE_ENABLE_NATIVE_ALIASES -include simde/x86/avx512.h' \
        "$scratch"/simde/{fcull,tests/unit/strategies_test}
    compare avx512 "$scratch/simde/fcull"
    "$scratch/simde/tests/unit/strategies_test"
else
    echo "avx512: cannot be checked, as SIMDe needs a CPU with AVX2" >&2
    exit 1
fi
