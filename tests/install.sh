#!/usr/bin/env bash
# Installs from the tarball and from a copy of the working tree,
# and uses the result as a newcomer would.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
make -s dist BUILD="$scratch"
cd "$scratch"
tar xf fcull-*.tar.gz
mkdir clone
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read -T - -c | tar -C clone -x
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```c$/,/^```$/{/^```/!p}' "$root/README.md" >example.c
sed -n '/^\.EX$/,/^\.EE$/{/^\.E/d; s/\\-/-/g; s/\\e/\\/g; p}' "$root/man/fcull.3" >moving.c

functions_in() {
    grep -ohE '\bfcull_[a-z0-9_]+\(' "$@" | tr -d '(' | sort -u
}

use_installation() (
    prefix=$1
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
    cd "$(mktemp -d -p "$scratch")"
    fcull gen city --objects 20000 --cameras 4 -o city.fcs
    fcull verify city.fcs | tail -n 1
    fcull bench city.fcs --time 0.05 >/dev/null
    fcull cull city.fcs | sort >expected
    cc -O2 -shared -fPIC -I"$prefix/include" "$prefix/share/fcull/example_plugin.c" -o example.so
    fcull verify city.fcs --plugin example.so | grep '^example .* same$'

    read -ra shared <<<"$(pkg-config --cflags --libs fcull)"
    read -ra static <<<"$(pkg-config --cflags --libs --static fcull | sed 's/-lfcull/-l:libfcull.a/')"
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror ../example.c "${shared[@]}" -o as-c
    c++ -x c++ -Wall -Wextra -Wpedantic -Werror ../example.c "${shared[@]}" -o as-c++
    cc ../example.c "${static[@]}" -o as-static
    for program in as-c as-c++ as-static; do
        ./$program city.fcs | sort | cmp - expected
    done

    # The core needs nothing but the C library, whichever way it is linked.
    read -ra shared <<<"$(pkg-config --cflags --libs fcull-core)"
    read -ra static <<<"$(pkg-config --cflags --libs --static fcull-core)"
    cc -std=c11 -Wall -Wextra -Werror ../moving.c "${shared[@]}" -o core-shared
    cc -static ../moving.c "${static[@]}" -o core-static
    for program in core-shared core-static; do
        [ "$(./$program | xargs)" = "1 2" ]
    done
    if { ldd core-shared && echo "${static[*]}"; } | grep -E 'cjson|meshopt|stdc\+\+'; then
        echo "the core must not need that" >&2
        exit 1
    fi

    # Each library exports the functions of its headers, and nothing else.
    functions_in "$prefix"/include/fcull/*.h >fcull.names
    functions_in "$prefix"/include/fcull/{files,plugin_loader,prune}.h | comm -23 fcull.names - >fcull-core.names
    for library in fcull fcull-core; do
        nm -D --defined-only -j "$prefix/lib/lib$library.so" | sort | diff - $library.names
        nm -g --defined-only -j "$prefix/lib/lib$library.a" | grep . | grep -v : | sort | diff - $library.names
    done
    # The shader is there, and its installed source is complete.
    glslangValidator --quiet --target-env vulkan1.0 "$prefix/share/fcull/shader/cull.comp" -o cull.spv
    cmp cull.spv "$prefix/share/fcull/shader/cull.spv"
    mandoc -Tlint "$prefix"/share/man/man*/*
    zsh -n "$prefix/share/zsh/site-functions/_fcull"
    shellcheck -s bash "$prefix/share/bash-completion/completions/fcull"
)

make -s -j"$(nproc)" -C fcull-*/ install PREFIX="$scratch/from-tarball" CFLAGS=-O0
use_installation "$scratch/from-tarball"

# Nothing is rebuilt until a flag changes, and then each file gets one short line.
make -s -q -C fcull-*/ all CFLAGS=-O0
rebuilt=$(make --no-print-directory -C fcull-*/ build/src/base/error.o CFLAGS='-O0 -g')
[ "$rebuilt" = "  CC   build/src/base/error.o" ]

make -s -j"$(nproc)" -C clone install DESTDIR="$scratch/staged" PREFIX="$scratch/from-clone" \
    CC=clang CFLAGS=-O0 LDFLAGS=-Wl,-z,now,-z,defs
mv "$scratch/staged$scratch/from-clone" .
readelf -d from-clone/bin/fcull | grep -q NOW
use_installation "$scratch/from-clone"
make -s -C clone uninstall PREFIX="$scratch/from-clone"
[ -z "$(find from-clone ! -type d)" ]
echo "installed, used and uninstalled"
