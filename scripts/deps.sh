#!/bin/sh
# deps.sh check      fails, saying what to run, if something that the build needs is absent
# deps.sh install    installs what the build and the tests lack; without apt, names it
# deps.sh bench      the same for the peers and tools of `make bench`
# deps.sh vulkan     prints yes if the gpu strategy can be built, and otherwise no
#
# CC, CPPFLAGS and GLSLANG are read as the shell reads them in a recipe, quotes included.
set -eu

missing=""

need_program() {
    package=$2
    eval "set -- $1"
    command -v "$1" >/dev/null || missing="$missing $package"
}

need_header() {
    echo "#include <$1>" | eval "${CC:-cc} ${CPPFLAGS:-} -E -x c -" >/dev/null 2>&1 ||
        missing="$missing $2"
}

need_vulkan() {
    need_header vulkan/vulkan_core.h libvulkan-dev
    need_program "${GLSLANG:-glslangValidator}" glslang-tools
}

if [ "$1" = vulkan ]; then
    need_vulkan
    if [ -z "$missing" ]; then echo yes; else echo no; fi
    exit 0
fi

need_program "${CC:-cc}" gcc
need_header stdio.h libc6-dev
need_header cjson/cJSON.h libcjson-dev
need_header xxhash.h libxxhash-dev
need_header meshoptimizer.h libmeshoptimizer-dev
if [ "$1" = install ]; then
    need_header cmocka.h libcmocka-dev
    need_program python3 python3
    need_vulkan
    # The GPU's tests run on Mesa's software device, lavapipe, under the validation layer.
    ls /usr/share/vulkan/icd.d/lvp_icd*.json >/dev/null 2>&1 || missing="$missing mesa-vulkan-drivers"
    [ -f /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json ] ||
        missing="$missing vulkan-validationlayers"
elif [ "$1" = bench ]; then
    need_header cglm/cglm.h libcglm-dev
    need_header embree3/rtcore.h libembree-dev
    [ -d /usr/include/bullet ] || missing="$missing libbullet-dev"
    for program in clang hyperfine npm python3; do need_program $program $program; done
    need_program /usr/bin/time time
fi
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi
if [ "$1" = check ]; then
    echo "The build needs:$missing. Run: make deps" >&2
    exit 1
fi
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
