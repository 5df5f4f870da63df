"""Valid scenes that strain whatever measures or draws them."""
import json
import sys

from harness import AHEAD, ROOT, SLAB, ball

HUGE = sys.float_info.max
MARKUP = "<a href='x'>&amp;\"é\\]]>"
LEVEL = [ROOT / "scenes/level.gltf", ROOT / "scenes/street-cameras.json", "--lights"]

OBJECTS = [
    ball(MARKUP, 0, 0, -10), ball("left", -30, 0, -10), ball("edge", 10, 0, -10),
    *(ball(f"row{i}", i, 1, -20) for i in range(8)),
    ball("point", 0, 0, -5, radius=0), ball("stray", 1e30, 1e30, 1e30), ball("farthest", -HUGE),
    ball("planet", 0, -1e7, radius=1e7 - 2), ball("empty", 0, radius=-1),
    {"id": "endless", "min": [-HUGE] * 3, "max": [HUGE] * 3},
    {"id": "overflowing", "min": [-HUGE] * 3, "max": [HUGE] * 3,
     "transform": {"scale": [9, 9, 9], "rotation": [0, 0.6, 0, 0.8]}},
    {"id": "flat", "min": [-1, -1, -1], "max": [1, 1, 1], "transform": {"scale": [1, 0, 1]}},
    {"id": "sky", "always_visible": True},
]

CAMERAS = [
    AHEAD, SLAB, {**AHEAD, "name": MARKUP, "max_distance": 15},
    {**AHEAD, "name": "remote", "position": [1e30, 0, 0], "target": [0, 0, 0]},
    {"name": "down", "position": [0, 50, 0], "target": [0, 0, 0], "up": [0, 0, -1],
     "orthographic": {"width": 20, "height": 10, "near": 0, "far": 60}},
    {"name": "nowhere", "planes": [[1, 0, 0, -5], [-1, 0, 0, -5]]},
    {"name": "floor", "planes": [[0, 1, 0, 0]]},
    # Light from below can reach this half-space from anywhere, so its casters have no plane.
    {"name": "planeless", "casters_for": "floor", "light_direction": [0, 1, 0]},
]

SCENE = {"cameras": CAMERAS, "objects": OBJECTS}


def strict_json(text):
    """Python's reader takes NaN and Infinity, which JSON lacks."""
    def refuse(word):
        raise ValueError(f"{word} is not JSON")
    return json.loads(text, parse_constant=refuse)
