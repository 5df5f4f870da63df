"""gpu.py BUILD   Prints the tables of docs/gpu.md, for the best Vulkan device.

It takes about two minutes on a GPU, and much longer on a software device.
"""
from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from typing import Any

from run import BUILD, FCULL, MILLION, WORK, Row, against, duration, output, print_table, scene

CORES = len(os.sched_getaffinity(0))
CAMERAS = 128
JOBS = [("uniform", 10_000, "boxes"), ("uniform", MILLION, "boxes"), ("city", MILLION, "boxes"),
        ("planet", MILLION, "boxes"), ("straddle", MILLION, "boxes"), ("uniform", MILLION, "oriented"),
        ("uniform", 10 * MILLION, "boxes")]


def scenes() -> Iterator[tuple[str, str]]:
    for kind, objects, shape in JOBS:
        yield f"{kind} {objects:,}{f', {shape}' * (shape != 'boxes')}", scene(kind, objects, shape, CAMERAS)


def gpu_figures(name: str, threads: int) -> dict[str, Any]:
    report = output(FCULL, "bench", name, "--strategy", "gpu", "--threads", threads, "--time", 1, "--format", "json")
    figures: dict[str, Any] = json.loads(report)["gpu"]
    return figures


def on_the_device() -> Iterator[Row]:
    yield ["scene", "plain shader", "fcull", "the plain shader drops"]
    for title, name in scenes():
        found = json.loads(output(BUILD / "bench-gpu", name))
        yield [title, duration(found["plain_ns"]), against(found["fcull_ns"], found["plain_ns"]),
               f"{found['plain_dropped']:,}"]


def to_the_host(threads: int) -> Iterator[Row]:
    yield ["scene", "start-up", "upload", "judging", "read-back", "gpu in all", "bvh", "repaid after"]
    for title, name in scenes():
        found = gpu_figures(name, threads)
        times = ["startup_ns", "upload_ns"]
        times += [f"{stage}_ns_per_camera" for stage in ("judge", "readback", "sorted", "bvh_sorted")]
        cameras = found["cameras_to_beat_bvh"]
        yield [title, *(duration(found[key]) for key in times), f"{cameras:,}" if cameras else "never"]


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    print(gpu_figures(scene("uniform", 100), 1)["device"])
    print_table("On the device", on_the_device())
    for threads in sorted({1, CORES}):
        print_table(f"To a sorted list on the host, with --threads {threads}", to_the_host(threads))


if __name__ == "__main__":
    main()
