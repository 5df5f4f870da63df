"""shot.py OBJECTS FRAMES   Writes a long shot, and the same job without time, to the current folder.

shot.glb has OBJECTS boxes on a plain, of which one in a hundred drives and turns, and a camera that
flies among them for FRAMES frames at 24 a second. still.glb has the same boxes standing still, and
still.json a camera at each frame's pose.
"""
from __future__ import annotations

import itertools
import json
import math
import pathlib
import random
import struct
import sys
from collections.abc import Sequence
from typing import Any

FPS, REACH, SPEED, KEY_SECONDS = 24, 1000, 10, 10
LENS = {"yfov": 0.9, "aspectRatio": 16 / 9, "znear": 0.1, "zfar": 500}


class Model:
    def __init__(self) -> None:
        self.data = bytearray()
        self.lists: dict[str, list[dict[str, Any]]] = {"nodes": [], "accessors": [], "bufferViews": []}
        self.channels: list[dict[str, Any]] = []
        self.samplers: list[dict[str, Any]] = []

    def add(self, key: str, **element: Any) -> int:
        self.lists[key].append(element)
        return len(self.lists[key]) - 1

    def accessor(self, rows: Sequence[Sequence[float]], **more: Any) -> int:
        packed = struct.pack(f"<{len(rows) * len(rows[0])}f", *itertools.chain(*rows))
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(packed))
        self.data += packed
        kind = "SCALAR" if len(rows[0]) == 1 else f"VEC{len(rows[0])}"
        return self.add("accessors", bufferView=view, componentType=5126, count=len(rows), type=kind, **more)

    def animate(self, node: int, times: int, path: str, rows: Sequence[Sequence[float]]) -> None:
        self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": path}})
        self.samplers.append({"input": times, "output": self.accessor(rows)})

    def write(self, name: str, **members: Any) -> None:
        text = json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(self.lists["nodes"])))}],
                           "buffers": [{"byteLength": len(self.data)}], **self.lists, **members}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        pathlib.Path(name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def facing(heading: float) -> list[float]:
    return [0, math.sin(heading / 2), 0, math.cos(heading / 2)]


def flight(time: float) -> tuple[list[float], float]:
    """A position and a heading on a circle, flown at 20 units a second."""
    angle = time / 30
    return [600 * math.cos(angle), 20, -600 * math.sin(angle)], angle + 0.6 + 0.5 * math.sin(time / 4)


def main(objects: int, frames: int) -> None:
    rng, model, end = random.Random(1), Model(), (frames - 1) / FPS
    corners = model.accessor(list(itertools.product((-2, 2), repeat=3)), min=[-2] * 3, max=[2] * 3)
    meshes = [{"primitives": [{"attributes": {"POSITION": corners}, "mode": 0}]}]
    for i in range(objects):
        model.add("nodes", name=f"box{i}", mesh=0, translation=[rng.uniform(-REACH, REACH) * k for k in (1, 0, 1)])
    model.write("still.glb", meshes=meshes)

    keys = math.ceil(end / KEY_SECONDS) + 1
    times = model.accessor([[end * k / (keys - 1)] for k in range(keys)], min=[0], max=[end])
    for node in range(0, objects, 100):
        places, headings = [model.lists["nodes"][node]["translation"]], [rng.uniform(0, 7)]
        while len(places) < keys:
            headings.append(headings[-1] + rng.uniform(-1, 1))
            way = (-math.sin(headings[-1]), 0, -math.cos(headings[-1]))
            places.append([max(-REACH, min(REACH, p + SPEED * KEY_SECONDS * w)) for p, w in zip(places[-1], way)])
        model.animate(node, times, "translation", places)
        model.animate(node, times, "rotation", list(map(facing, headings)))

    poses = [flight(frame / FPS) for frame in range(frames)]
    camera = model.add("nodes", name="cam", camera=0)
    times = model.accessor([[frame / FPS] for frame in range(frames)], min=[0], max=[end])
    model.animate(camera, times, "translation", [position for position, _ in poses])
    model.animate(camera, times, "rotation", [facing(heading) for _, heading in poses])
    model.write("shot.glb", meshes=meshes, cameras=[{"type": "perspective", "perspective": LENS}],
                animations=[{"channels": model.channels, "samplers": model.samplers}])

    lens = {"fov_y_degrees": math.degrees(LENS["yfov"]), "aspect": LENS["aspectRatio"], "near": LENS["znear"],
            "far": LENS["zfar"]}
    pathlib.Path("still.json").write_text(json.dumps({"cameras": [
        {"name": f"cam/{frame}", "perspective": lens, "position": [x, y, z],
         "target": [x - math.sin(heading), y, z - math.cos(heading)]}
        for frame, ((x, y, z), heading) in enumerate(poses)]}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
