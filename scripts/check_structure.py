#!/usr/bin/env python3
"""usage: check_structure.py OBJECT...   Checks how the files of src/ depend on each other.

Includes are read from the sources, and calls from the symbols of the program's object files.
"""
import collections
import graphlib
import pathlib
import re
import subprocess
import sys
from collections.abc import Iterator

SOURCES = pathlib.Path(__file__).resolve().parents[1] / "src"

# Each layer may include only itself and those before it.
LAYERS = ["base", "geometry", "motion", "camera", "scene", "occlusion", "cull", "text", "io",
          "tool/print", "tool/results", "tool/analysis", "tool/cli", "tool/commands", "tool"]
# The program reaches these only through the public header.
PRIVATE_LAYERS = {"motion", "camera", "scene", "occlusion", "cull", "io"}

# A host may hook the allocator, so only base/memory may call these.
ALLOCATORS = {"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "posix_memalign", "free",
              "strdup", "strndup", "asprintf", "vasprintf", "getline", "getdelim", "open_memstream", "mmap"}

Graph = dict[str, set[str]]


def layer_of(file: str) -> str:
    return next(layer for layer in LAYERS if file.startswith(layer + "/"))


def command_of(file: str) -> str:
    """For a file in tool/commands, which has a file or a folder for each command."""
    return file.split("/")[2].split(".")[0]


def include_fault(file: str, included: str) -> str | None:
    user, used = layer_of(file), layer_of(included)
    if LAYERS.index(used) > LAYERS.index(user):
        return f"{used} comes after {user}"
    if user.startswith("tool") and used in PRIVATE_LAYERS:
        return "the program must use the public header"
    if user == used == "tool/commands" and command_of(file) != command_of(included):
        return "no command may include another"
    return None


def circles(graph: Graph, kind: str) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as circle:
        yield f"a circle of {kind}: " + " -> ".join(reversed(circle.args[1]))


def check_includes() -> Iterator[str]:
    includes: Graph = {}
    for path in sorted(SOURCES.rglob("*.[ch]")):
        file = str(path.relative_to(SOURCES))
        named = re.findall(r'(?m)^#\s*include "(.*)"', path.read_text(encoding="utf-8"))
        includes[file] = {name for name in named if not re.match(r"fcull[./]", name)}
        for included in sorted(includes[file]):
            if ".." in included or not (SOURCES / included).exists():
                yield f"{file} includes {included}: give the path from src/"
            elif fault := include_fault(file, included):
                yield f"{file} includes {included}: {fault}"
    yield from circles(includes, "includes")


def check_calls(objects: list[str]) -> Iterator[str]:
    listing = subprocess.run(["nm", "-A", "-P", "-g", *objects], check=True, stdout=subprocess.PIPE, text=True)
    defined_in: dict[str, str] = {}
    needs: Graph = collections.defaultdict(set)
    for file, symbol, kind in re.findall(r"(?m)^(.*): (\S+) (\S)", listing.stdout):
        if kind == "U":
            needs[file].add(symbol)
        else:
            defined_in[symbol] = file
    for file, symbols in needs.items():
        if symbols & ALLOCATORS and not file.endswith("base/memory.o"):
            yield f"{file} calls {', '.join(sorted(symbols & ALLOCATORS))}: use base/memory.h"
    calls = {file: {defined_in[s] for s in symbols if s in defined_in} for file, symbols in needs.items()}
    yield from circles(calls, "calls")


def main() -> int:
    faults = [*check_includes(), *check_calls(sys.argv[1:])]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
