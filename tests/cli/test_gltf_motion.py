"""The bounds of morphed, skinned and animated glTF objects, against poses that are played here."""
import itertools
import json
import math
import os
import random
import subprocess
import sys

from gltf_builder import Gltf
from harness import ROOT, ProgramTest

IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
CORNERS = list(itertools.product((-1, 1), repeat=3))


def unit(vector):
    return [v / math.hypot(*vector) for v in vector]


def cross(a, b):
    return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]


def apply(pose, point):
    point = [p * s for p, s in zip(point, pose["scale"])]
    *axis, w = unit(pose["rotation"])
    twice = [2 * c for c in cross(axis, point)]
    return [p + w * a + b + t for p, a, b, t in zip(point, twice, cross(axis, twice), pose["translation"])]


def play(rows, span, t):
    """Two keyframes `span` apart. Blended quaternions, once normalised, lie on the slerp's arc."""
    if len(rows) == 2:
        flip = -1 if len(rows[0]) == 4 and sum(a * b for a, b in zip(*rows)) < 0 else 1
        return [(1 - t) * a + t * flip * b for a, b in zip(*rows)]
    return [(2 * t**3 - 3 * t**2 + 1) * a + span * (t**3 - 2 * t**2 + t) * out
            + (3 * t**2 - 2 * t**3) * b + span * (t**3 - t**2) * into
            for _, a, out, into, b, _ in zip(*rows)]


def random_chain(rng):
    """A skinned cube and a rigid one at the end of a chain, with the chain's curves."""
    def near(values, by):
        return [v + rng.uniform(-by, by) for v in values]

    chain = [{"translation": near([0] * 3, 3), "rotation": unit(near([0] * 4, 1)),
              "scale": near([rng.choice((1, 1, -1))] * 3, 0.5)} for _ in range(rng.randint(1, 4))]
    model, curves = Gltf(*chain, {"mesh": 0, "skin": 0, "translation": [1e6, 0, 0]}), []
    chain[0]["mesh"] = 0
    for node, parent in enumerate(chain[1:]):
        parent["children"] = [node]
    model.add("skins", {"joints": [0], "inverseBindMatrices": model.accessor([IDENTITY[:12] + [2, 0, 0, 1]])})
    for node, path in itertools.product(range(len(chain)), ("translation", "rotation", "scale")):
        if rng.random() < 0.4:
            rest, amount = chain[node][path], rng.choice((0.02, 0.2, 2))
            rows = [near(rest, amount), near(rest, amount)]
            if path == "rotation":
                rows = [[sign * v for v in unit(row)] for row, sign in zip(rows, (1, rng.choice((1, 1, -1))))]
            if rng.random() < 0.5:
                rows = [row for key in rows
                        for row in (near([0] * len(rest), amount), key, near([0] * len(rest), amount))]
            model.animate((node, path), rows, "LINEAR" if len(rows) == 2 else "CUBICSPLINE", (1, 4))
            curves.append((node, path, rows))
    return model, chain, curves


class Motion(ProgramTest):
    def objects(self, model):
        return json.loads(self.fcull("convert", self.put("a.glb", model.glb()), "--to", "json"))["objects"]

    def assert_span(self, model, low, high, axis=0):
        found = self.objects(model)[0]
        self.assertAlmostEqual(found["min"][axis], low, 5)
        self.assertAlmostEqual(found["max"][axis], high, 5)

    def test_every_pose_is_inside(self):
        rng = random.Random(1)
        for trial in range(80):
            model, chain, curves = random_chain(rng)
            if not curves:
                continue
            rigid, skinned = self.objects(model)
            for _ in range(20):
                poses = [dict(node) for node in chain]
                for node, path, rows in curves:
                    if rng.random() < 0.9:
                        poses[node][path] = play(rows, 3, rng.choice((0, 1, rng.random(), rng.random())))
                for (found, shift), (x, y, z) in itertools.product(((rigid, 0), (skinned, 2)), CORNERS):
                    point = [x + shift, y, z]
                    for pose in poses:
                        point = apply(pose, point)
                    for low, value, high in zip(found["min"], point, found["max"]):
                        self.assertTrue(-1e4 < low - 1e-4 <= value <= high + 1e-4 < 1e4, trial)

    def test_translation_is_exact_and_includes_rest(self):
        model = Gltf({"mesh": 0}, {"children": [0], "translation": [-5, 0, 0]})
        model.animate((1, "translation"), [[3, 0, 0], [7, 0, 0]], "STEP")
        self.assert_span(model, -6, 8)
        self.assert_span(model, -1, 1, axis=1)
        model.animate("/nodes/0/translation", [[0, 0, 0], [2, 0, 0]])
        self.assert_span(model, -6, 10)

    def test_a_spline_overshoots_to_its_control_points(self):
        model = Gltf({"mesh": 0})
        model.animate((0, "translation"), [[x, 0, 0] for x in (99, 0, 6, 3, 0, 99)], "CUBICSPLINE", (0, 2))
        self.assert_span(model, -3, 5)

    def test_a_spin_is_a_ball_and_a_sway_stays_close(self):
        for half_angle, reach in ((1.5, math.sqrt(3)), (0.01, 1 + 2 * math.sin(0.01) * math.sqrt(3))):
            model = Gltf({"mesh": 0, "translation": [10, 0, 0]})
            model.animate((0, "rotation"), [[0, 0, 0, 1], [0, math.sin(half_angle), 0, math.cos(half_angle)]])
            self.assert_span(model, 10 - reach, 10 + reach)

    def test_a_long_turning_chain_reaches_no_farther_than_its_length(self):
        model = Gltf({"mesh": 0}, *({"children": [i], "translation": [1, 0, 0]} for i in range(200)))
        for node in range(1, 201):
            model.animate((node, "rotation"), [[0, 0, 0, 1], [0, 0, 0.28, 0.96]])
        self.assertTrue(201 <= self.objects(model)[0]["max"][0] < 204)

    def test_an_animated_matrix(self):
        model = Gltf({"mesh": 0, "matrix": [3 * v for v in IDENTITY[:12]] + [10, 0, 0, 1]})
        model.animate((0, "translation"), [[0, 0, 0], [1, 0, 0]])
        self.assert_span(model, -3, 13)
        model.animate((0, "rotation"), [[0, 0, 0, 1]] * 2)
        self.assert_span(model, -3 * math.sqrt(3), 10 + 3 * math.sqrt(3))

    def morphed(self, **node):
        model = Gltf({"mesh": 1, **node})
        model.mesh(0, [model.box([0, 0, 0], [10, 0, 0]), model.box([-100, 0, 0], [0, 0, 0])], weights=[2, 0])
        return model

    def test_morph_weights(self):
        self.assert_span(self.morphed(), -101, 21)
        self.assert_span(self.morphed(weights=[-1, 0]), -111, 11)
        for target, rows, low, high in (((0, "weights"), [[0], [0], [3], [-1]], -1, 131),
                                        ("/nodes/0/weights/1", [[0], [1]], -101, 21),
                                        ("/meshes/1/weights", [[5], [0], [0], [0.5]], -51, 51),
                                        ((0, "weights"), [[2], [0], [3], [0]], -101, 31)):
            model = self.morphed()
            model.animate(target, rows)
            self.assert_span(model, low, high)

    def test_a_skin_ignores_its_node_unless_a_primitive_has_no_joints(self):
        model = Gltf({"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [-4, 0, 0]},
                     {"translation": [6, 0, 0]}, skins=[{"joints": [1, 2]}])
        self.assert_span(model, -5, 7)
        del model.json["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"]
        self.assert_span(model, -5, 51)

    def test_instances_move_with_their_node(self):
        model = Gltf({"mesh": 0})
        model.instance(0, TRANSLATION=model.accessor([[20, 0, 0]]))
        model.animate((0, "translation"), [[0, 0, 0], [5, 0, 0]])
        self.assert_span(model, 19, 26)

    def test_bad_animations(self):
        for target, rows, interpolation, cause in (
                ((0, "scale"), [[1] * 3] * 3, "CUBICSPLINE", "each keyframe"),
                ((0, "scale"), [[1] * 3] * 2, "BOUNCE", "interpolation"),
                ("/nodes/0/matrix", [IDENTITY] * 2, "STEP", "matrix"),
                ("/nodes/9/scale", [[1] * 3] * 2, "STEP", "out of range")):
            model = Gltf({"mesh": 0})
            model.animate(target, rows, interpolation)
            self.assert_refused(["convert", self.put("a.glb", model.glb()), "--to", "json"],
                                "a.glb: animations[0]: channels[0]", cause)

    def test_the_fuzzing_seeds_are_valid(self):
        subprocess.run([sys.executable, "-B", ROOT / "tests/fuzz/gltf_seeds.py", self.folder], check=True,
                       env=os.environ | {"PYTHONPATH": str(ROOT / "tests/cli")})
        for folder in self.folder, ROOT / "tests/fixtures/gltf":
            seeds = sorted(folder.iterdir())
            self.assertTrue(seeds)
            for seed in seeds:
                self.fcull("verify", "--lights", "--strict", seed)
