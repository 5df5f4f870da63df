"""run.py BUILD   Prints the tables of docs/performance.md, and leaves its chart in BUILD/bench.

It takes about eight minutes and wants a quiet machine.
"""
from __future__ import annotations

import json
import pathlib
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

HERE = pathlib.Path(__file__).resolve().parent
BUILD = pathlib.Path(sys.argv[1]).resolve()
WORK = BUILD / "bench"
FCULL = BUILD / "fcull"
THREE_VERSION = "0.188.0"
MILLION = 1_000_000
ON_X86 = platform.machine() == "x86_64"
# `gen planet` is millions of units wide, and there a float32 is good to about one.
PEER_ALLOWANCE = ["--allow-extra", "--tolerance", "2"]

Row = Sequence[str]
Results = dict[str, dict[str, Any]]


def output(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True, cwd=WORK).stdout


def scene(kind: str, objects: int, shape: str = "boxes", cameras: int = 64, ending: str = "fcs") -> str:
    name = f"{kind}-{objects}-{shape}-{cameras}.{ending}"
    if not (WORK / name).exists():
        output(FCULL, "gen", kind, "--objects", objects, "--shape", shape, "--cameras", cameras, "-o", name)
    return name


def bench(*arguments: object, strategies: str = "simd,bvh", peers: str = "") -> Results:
    """Fails if a strategy is wrong, or a peer is by more than float32 explains. Each --time in this
    script is long enough for `bench` to time every camera."""
    plugins = [word for peer in peers.split() for word in ("--plugin", BUILD / f"peers/{peer}.so")]
    report = json.loads(output(FCULL, "bench", "--format", "json", "--time", 3, "--strategy", strategies,
                               *plugins, *(PEER_ALLOWANCE if peers else []), *arguments))
    return {result["strategy"]: result for result in report["results"]}


def seconds(*commands: str) -> list[float]:
    output("hyperfine", "-N", "--warmup", 1, "--min-runs", 3, "--style", "none", "--export-json",
           "hyperfine.json", *commands)
    return [result["median"] for result in json.loads((WORK / "hyperfine.json").read_text())["results"]]


def peak_megabytes(command: str) -> str:
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", *command.split()], cwd=WORK, check=True,
                   stdout=subprocess.DEVNULL)
    return f"{int((WORK / 'peak').read_text()) * 1024 / 1e6:.0f} MB"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(ns: float) -> str:
    unit, scale = next(((u, s) for u, s in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)) if ns >= s), ("ns", 1))
    return f"{figure(ns / scale)} {unit}"


def cull(result: dict[str, Any]) -> float:
    return float(result["cull_ns_per_camera"])


def against(ours: float, theirs: float) -> str:
    return f"{duration(ours)} ({figure(theirs / ours)}x)"


def print_table(title: str, rows: Iterable[Row]) -> None:
    print(f"\n## {title}\n")
    for i, row in enumerate(rows):
        print("| " + " | ".join(row) + " |", flush=True)
        if i == 0:
            print("|---" + "|---:" * (len(row) - 1) + "|")


def kernels() -> Iterator[Row]:
    jobs = [(kind, n) for kind in ("uniform", "city") for n in (10_000, MILLION)]
    runs = [bench(scene(*job), "--time", 10, strategies="scalar,simd,octree,bvh", peers="cglm float32 bullet embree")
            for job in jobs]
    yield ["", *(f"{kind} {n:,}" for kind, n in jobs)]
    for key, rival, title, ours in (("cull_ns_per_camera", "cglm", "cglm", ["scalar"]),
                                    ("cull_ns_per_camera", "float32", "float32 kernel", ["simd"]),
                                    ("cull_ns_per_camera", "bullet", "Bullet", ["octree", "bvh"]),
                                    ("build_ns", "embree", "Embree build", ["octree", "bvh"])):
        yield [title, *(duration(run[rival][key]) for run in runs)]
        for name in ours:
            yield [f"**{name}{' build' * (key == 'build_ns')}**",
                   *(against(run[name][key], run[rival][key]) for run in runs)]


def other_scenes() -> Iterator[Row]:
    yield ["scene", "visible", "float32 kernel", "simd", "Bullet", "bvh"]
    for kind, n in [(k, 300_000) for k in ("straddle", "thin", "giants", "clusters", "planet")] + [("uniform", 1000)]:
        run = bench(scene(kind, n), peers="float32 bullet")
        flat, tree = cull(run["float32"]), cull(run["bullet"])
        yield [f"{kind} {n:,}", f"{run['bvh']['visible'] / 64 / n:.1%}", duration(flat),
               against(cull(run["simd"]), flat), duration(tree), against(cull(run["bvh"]), tree)]


def variations() -> Iterator[Row]:
    def planes(name: str, each: list[list[list[float]]]) -> list[str]:
        (WORK / name).write_text(json.dumps({"cameras": [{"planes": p} for p in each]}))
        return [scene("uniform", MILLION, cameras=0), name]

    def cube(reach: float) -> list[list[float]]:
        return [[sign * (axis == k) + 0.01 for k in range(3)] + [reach] for axis in range(3) for sign in (-1, 1)]

    rhombic = [[*(a, b, 0, a, b)[k:k + 3]] for k in range(3) for a in (-1, 1) for b in (-1, 1)]
    boxes = scene("uniform", MILLION)
    jobs: list[tuple[str, list[str]]] = [
        ("plain boxes", [boxes]),
        *((shape, [scene("uniform", MILLION, shape)]) for shape in ("spheres", "oriented", "ranged")),
        ("12 planes", planes("12.json", [[[*p, 600 + i] for p in rhombic] for i in range(16)])),
        ("nearly all visible", planes("all.json", [cube(990 + i) for i in range(16)])),
        ("nearly none visible", planes("none.json", [cube(20 + i) for i in range(16)])),
        *((f"`--isa {isa}`", [boxes, "--isa", isa]) for isa in ["sse2"] * ON_X86 + ["portable"]),
        ("10,000,000 boxes", [scene("uniform", 10 * MILLION, cameras=16)]),
    ]
    yield ["uniform 1,000,000", "simd", "simd build", "bvh", "bvh build"]
    for title, arguments in jobs:
        ours = bench(*arguments)
        yield [title, *(duration(ours[s][key]) for s in ("simd", "bvh") for key in ("cull_ns_per_camera", "build_ns"))]


def moving() -> Iterator[Row]:
    yield ["city 1,000,000", "cull", "rebuild", "refit, 1% moving"]
    results = bench(scene("city", MILLION), "--moving", 1, "--time", 6, strategies="simd,octree,bvh,grid,quadtree")
    for name, result in results.items():
        yield [name, duration(cull(result)), duration(result["build_ns"]),
               against(result["refit_ns"], result["build_ns"])]


def engine_frame() -> Iterator[Row]:
    """scripts/bench/frame.c says what a frame is."""
    yield ["frame", "visible", "float32 loop", "fcull", "fcull's slowest since the row before"]
    for found in json.loads(output(BUILD / "frame")):
        yield [f"{found['frame']:,}", f"{found['fcull_visible']:,}", duration(found["plain_ns"]),
               against(found["fcull_ns"], found["plain_ns"]), duration(found["slowest_ns"])]


def occlusion() -> Iterator[Row]:
    yield ["`--occlusion`", "build", "per camera", "in the frustum", "visible"]
    for n, shape in (10_000, "boxes"), (MILLION, "boxes"), (MILLION, "oriented"):
        report = output(FCULL, "bench", "--format", "json", "--time", 1.5, "--strategy", "bvh", "--occlusion",
                        scene("city", n, shape))
        stage = json.loads(report)["stages"][0]
        yield [f"city {n:,} {shape}", duration(stage["build_ns"]), duration(cull(stage)),
               figure(stage["objects_tested"] / 64), figure(stage["visible"] / 64)]


def whole_process() -> Iterator[Row]:
    binary, many = scene("uniform", MILLION), scene("city", MILLION, cameras=4096)
    output(FCULL, "cull", binary, "-o", "out.tsv")
    jobs = [("binary, 1,000,000, 1 camera", f"--camera cam0 {binary}", "`cat` of the scene", f"cat {binary}"),
            ("binary, 1,000,000, 64 cameras", binary, "`cat` of scene and output", f"cat {binary} out.tsv"),
            ("binary city, 4,096 cameras", many, "`--threads 1`", f"{FCULL} cull --threads 1 {many}")]
    for n in (MILLION, 1000):
        text = scene("uniform", n, ending="json")
        if output(FCULL, "cull", text) != output("node", "three.mjs", text):
            sys.exit(f"three.js and fcull differ on {text}")
        jobs.insert(0, (f"JSON, {n:,}, 64 cameras", text, "node and three.js", f"node three.mjs {text}"))
    yield ["`fcull cull`", "time", "peak memory", "beside", "its time"]
    for title, arguments, rival, command in jobs:
        ours, theirs = seconds(f"{FCULL} cull {arguments}", command)
        yield [title, against(ours * 1e9, theirs * 1e9), peak_megabytes(f"{FCULL} cull {arguments}"), rival,
               duration(theirs * 1e9)]


def shots() -> Iterator[Row]:
    output(sys.executable, HERE / "shot.py", 100_000, 10_000)
    jobs = [("10,000 still cameras", "still.glb still.json"), ("10,000 instants", "shot.glb --fps 24 --shutter 0"),
            ("10,000 frames", "shot.glb --fps 24"), ("1,000 frames", "shot.glb --fps 24 --frames 0:999"),
            ("the whole flight", "shot.glb")]
    yield ["100,000 objects, 1% moving", "tsv", "summary", "peak memory"]
    for title, arguments in jobs:
        command = f"{FCULL} cull {arguments}"
        yield [title, *(duration(taken * 1e9) for taken in seconds(command, f"{command} --format summary")),
               peak_megabytes(command)]


def textured_model(nodes: int) -> str:
    """Nodes in a row along X, with a mesh, a material and an image for every ten of them."""
    shared = range(nodes // 10)
    name = f"textured-{nodes}.gltf"
    (WORK / name).write_text(json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(nodes))}],
        "nodes": [{"name": f"n{i}", "mesh": i // 10, "translation": [i - nodes / 2, 0, 0]} for i in range(nodes)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": i}] * 2} for i in shared],
        "accessors": [{"type": "VEC3", "componentType": 5126, "count": 36, "min": [0, 0, 0], "max": [1, 1, 1]}],
        "materials": [{"normalTexture": {"index": i}} for i in shared],
        "textures": [{"source": i} for i in shared],
        "images": [{"uri": "data:image/png;base64,AAAA"} for _ in shared]}))
    return name


def gltf_jobs() -> Iterator[Row]:
    (WORK / "half.json").write_text(json.dumps({"planes": [[1, 0, 0, 0]]}))
    (WORK / "overrides.json").write_text(json.dumps({"overrides": [{"match": "n*7", "padding": 1}]}))
    jobs = ["cull", "cull --primitives", "cull --images --bytes", "cull overrides.json", "prune -o pruned.gltf"]
    yield ["nodes", *(f"`{job}`" for job in jobs)]
    for nodes in (1000, MILLION):
        model = textured_model(nodes)
        times = seconds(*(f"{FCULL} {job} {model} half.json" for job in jobs))
        yield [f"{nodes:,}", *(duration(time * 1e9) for time in times)]


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    output("npm", "install", "--silent", "--prefix", WORK, f"three@{THREE_VERSION}")
    shutil.copy(HERE / "three.mjs", WORK)
    print(output(FCULL, "bench", scene("city", MILLION), "--time", 10, "--chart", "sweep.svg").decode())
    print_table("Beside other cullers", kernels())
    print_table("Harder scenes", other_scenes())
    print_table("Other shapes, views and instruction sets", variations())
    print_table("Moving objects", moving())
    print_table("Shots", shots())
    print_table("An engine's frame", engine_frame())
    print_table("Occlusion", occlusion())
    print_table("The whole process", whole_process())
    print_table("glTF models", gltf_jobs())


if __name__ == "__main__":
    main()
