#!/usr/bin/env bash
# Installs from the tarball and from a git clone, and uses the result as a newcomer would.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
make -s dist BUILD="$scratch"
cd "$scratch"
tar xf fcull-*.tar.gz
git clone -q "$root" clone
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```c$/,/^```$/{/^```/!p}' "$root/README.md" >example.c
sed -n '/^\.EX$/,/^\.EE$/{/^\.E/d; s/\\-/-/g; s/\\e/\\/g; p}' "$root/man/fcull.3" >moving.c

use_installation() (
    prefix=$1
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
    cd "$(mktemp -d -p "$scratch")"
    fcull gen city --objects 20000 --cameras 4 -o city.fcs
    fcull verify city.fcs | tail -n 1
    fcull bench city.fcs --time 0.05 >/dev/null
    fcull cull city.fcs | sort >expected

    read -ra shared <<<"$(pkg-config --cflags --libs fcull)"
    read -ra static <<<"$(pkg-config --cflags --libs --static fcull | sed 's/-lfcull/-l:libfcull.a/')"
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror ../example.c "${shared[@]}" -o as-c
    c++ -x c++ -Wall -Wextra -Wpedantic -Werror ../example.c "${shared[@]}" -o as-c++
    cc ../example.c "${static[@]}" -o as-static
    for program in as-c as-c++ as-static; do
        ./$program city.fcs | sort | cmp - expected
    done
    cc -std=c11 -Wall -Wextra -Werror ../moving.c "${shared[@]}" -o moving
    [ "$(./moving | xargs)" = "1 2" ]

    grep -ohE '\bfcull_[a-z_]+\(' "$prefix"/include/fcull/*.h | tr -d '(' | sort -u >public
    nm -D --defined-only -j "$prefix/lib/libfcull.so" | sort | diff - public
    nm -g --defined-only -j "$prefix/lib/libfcull.a" | grep . | grep -v : | sort | diff - public
    mandoc -Tlint "$prefix"/share/man/man*/*
    zsh -n "$prefix/share/zsh/site-functions/_fcull"
    shellcheck -s bash "$prefix/share/bash-completion/completions/fcull"
)

make -s -j"$(nproc)" -C fcull-*/ install PREFIX="$scratch/from-tarball" CFLAGS=-O0
use_installation "$scratch/from-tarball"

make -s -j"$(nproc)" -C clone install DESTDIR="$scratch/staged" PREFIX="$scratch/from-clone" \
    CC=clang CFLAGS=-O0 LDFLAGS=-Wl,-z,now
mv "$scratch/staged$scratch/from-clone" .
readelf -d from-clone/bin/fcull | grep -q NOW
use_installation "$scratch/from-clone"
make -s -C clone uninstall PREFIX="$scratch/from-clone"
[ -z "$(find from-clone ! -type d)" ]
echo "installed, used and uninstalled"
