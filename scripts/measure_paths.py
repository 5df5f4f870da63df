#!/usr/bin/env python3
"""Prints the table in docs/assets.md: how much more a path keeps than dense sampling does.

Usage: scripts/measure_paths.py build/fcull
"""
import json
import math
import random
import subprocess
import sys

LENGTH, SPACING, PIECE, SAMPLES_PER_PIECE = 1700, 10, 2.5, 25
LENS = {"perspective": {"fov_y_degrees": 60, "aspect": 16 / 9, "near": 0.1, "far": 300}}

Track = list[dict[str, list[float]]]
Elements = list[dict[str, object]]


def make_track() -> Track:
    """Bends of 80 m radius and gentler, over low hills. The camera looks 30 m down the road."""
    x = z = heading = 0.0
    points = []
    for along in range(0, LENGTH + 4 * SPACING, SPACING):
        points.append([x, 2 + 6 * math.sin(along / 90), z])
        heading += SPACING * (math.sin(along / 110) / 130 + math.sin(along / 47 + 1) / 210)
        x, z = x + SPACING * math.sin(heading), z - SPACING * math.cos(heading)
    return [{"position": a, "target": b} for a, b in zip(points, points[3:])]


def scatter(track: Track) -> Elements:
    rng = random.Random(1)
    xs, zs = ([point["position"][axis] for point in track] for axis in (0, 2))
    return [{"center": [rng.uniform(min(xs) - 500, max(xs) + 500), rng.uniform(-5, 25),
                        rng.uniform(min(zs) - 500, max(zs) + 500)],
             "half_extents": [rng.uniform(0.25, 3) for _ in range(3)]} for _ in range(50000)]


def sample(track: Track, along: float, group: object) -> dict[str, object]:
    i = min(int(along / SPACING), len(track) - 2)
    time = along / SPACING - i
    pose = {key: [a + (b - a) * time for a, b in zip(track[i][key], track[i + 1][key])] for key in track[i]}
    return {"group": group, **pose, **LENS}


def cull(objects: Elements, cameras: Elements, *options: str) -> list[set[str]]:
    scene = json.dumps({"objects": objects, "cameras": cameras})
    output = subprocess.run([sys.argv[1], "cull", "-", "--format", "jsonl", *options], input=scene, text=True,
                            stdout=subprocess.PIPE, check=True).stdout
    return [set(json.loads(line)["visible"]) for line in output.splitlines()]


def main() -> None:
    track = make_track()
    objects = scatter(track)
    samples = [sample(track, PIECE * (piece + i / SAMPLES_PER_PIECE), piece)
               for piece in range(int(LENGTH / PIECE)) for i in range(SAMPLES_PER_PIECE + 1)]
    pieces = cull(objects, samples, "--groups")
    seen = set().union(*pieces)
    print(f"Dense sampling sees {len(seen):,} of {len(objects):,} objects.\n")
    print("| Step | Cameras | Extra, mean step | Extra, worst step | Extra, merged | Lost "
          "| Lost by one camera a step |")
    print("|---:" * 7 + "|")
    for step in 2.5, 5, 10, 20, 50, 100:
        count, run = int(LENGTH / step), int(step / PIECE)
        dense = [set().union(*pieces[i * run:(i + 1) * run]) for i in range(count)]
        swept = cull(objects, [{"path": track, "steps": count, **LENS}])
        extra = [len(kept) / len(needed) - 1 for kept, needed in zip(swept, dense)]
        lost = sum(len(needed - kept) for kept, needed in zip(swept, dense))
        sparse, = cull(objects, [sample(track, i * step, "all") for i in range(count + 1)], "--groups")
        print(f"| {step} m | {count} | {sum(extra) / count:.1%} | {max(extra):.1%} "
              f"| {len(set().union(*swept)) / len(seen) - 1:.1%} | {lost} | {len(seen - sparse):,} |")


if __name__ == "__main__":
    main()
