"""fcull explain: margins worked out by hand, and verdicts and padding checked against cull."""
import math

import awkward
from harness import AHEAD, SLAB, ProgramTest, ball


class Explain(ProgramTest):
    def scene(self, cameras, *objects):
        return self.put("scene.json", {"cameras": cameras, "objects": objects})

    def explain(self, name, *arguments):
        return awkward.strict_json(self.fcull("explain", "--object", name, "--format", "json", *arguments))

    def test_margins_of_box_and_sphere_at_each_plane(self):
        both = ball("both", 2, 0, -10, radius=2, min=[1, -1, -11], max=[3, 1, -9])
        found, = self.explain("both", self.scene([AHEAD], both))["cameras"]
        root = math.sqrt(2)
        wanted = {"left": (14 / root, 12 / root + 2), "right": (10 / root, 8 / root + 2),
                  "bottom": (12 / root, 10 / root + 2), "top": (12 / root, 10 / root + 2),
                  "near": (10, 11), "far": (91, 92)}
        self.assertEqual([plane["name"] for plane in found["planes"]], list(wanted))
        for plane in found["planes"]:
            self.assertAlmostEqual(plane["box"], wanted[plane["name"]][0])
            self.assertAlmostEqual(plane["sphere"], wanted[plane["name"]][1])
        self.assertEqual((found["verdict"], found["plane"]), ("inside", "right"))
        self.assertAlmostEqual(found["margin"], 10 / root)
        self.assertAlmostEqual(found["distance"], math.hypot(2, 10))

    def test_an_object_that_is_only_beside_a_corner(self):
        boxes = [{"id": left, "min": [left, -1, -130], "max": [140, 1, -70]} for left in (102, 98)]
        scene = self.scene([AHEAD, SLAB], *boxes)
        self.assertEqual(self.visible(scene)["ahead"], ["102", "98"])
        for name, beside, depth in ("102", True, -2), ("98", False, 2):
            ahead, slab = self.explain(name, scene)["cameras"]
            self.assertEqual((ahead["visible"], ahead["beside_corner"]), (True, beside))
            self.assertAlmostEqual(ahead["depth"], depth / (1 + math.sqrt(2)))
            self.assertEqual((slab["beside_corner"], slab["depth"]), (False, None))
            for limit in 1, 2:
                self.assertEqual("beside a corner" in self.fcull("explain", scene, "--object", name, "--limit", limit),
                                 beside)
        self.assertIn("its depth is -0.828427, between the right plane and the far plane",
                      self.fcull("explain", scene, "--object=102"))

    def test_margins_are_in_world_units_and_include_padding(self):
        scaled = ball("scaled", 0, padding=0.5, transform={"translation": [10, 0, 0], "scale": [3, 1, 1]})
        found, = self.explain("scaled", self.scene([SLAB], scaled))["cameras"]
        self.assertEqual([(plane["box"], plane["sphere"]) for plane in found["planes"]],
                         [(None, 18.5), (None, -1.5)])
        self.assertEqual((found["decided_by"], found["plane"], found["pad_to_keep"]), ("sphere", "plane 2", 1.5))

    def test_the_worst_plane_and_part_are_named(self):
        camera = {"name": "corner", "planes": [[1, 0, 0, 0], [0, 1, 0, 0]]}
        both = ball("b", -3, -9, min=[-5, -11, -2], max=[-1, -7, 2])
        self.assertIn("its sphere is outside plane 2 by 8\n  --pad 8 would keep it",
                      self.fcull("explain", self.scene([camera], both), "--object", "b"))

    def test_inside_crossing_and_outside(self):
        for x, verdict in (4, "inside"), (4.5, "crossing"), (6, "crossing"), (6.001, "outside"):
            scene = self.scene([SLAB], ball("b", x))
            self.assertEqual(self.explain("b", scene)["cameras"][0]["verdict"], verdict)
            self.assertIn(f'Camera "slab": {verdict}', self.fcull("explain", scene, "--object", "b"))

    def test_the_named_padding_keeps_the_object_and_less_does_not(self):
        cases = [(AHEAD, ball("b", -31.7, 55.3, -10)), (AHEAD, ball("b", 0, 0, -123456.789)),
                 (SLAB, ball("b", 6 + 1e-6)), (SLAB, ball("b", 1e30)),
                 ({**AHEAD, "max_distance": 20}, ball("b", 25, 20, -24))]
        for camera, thing in cases:
            with self.subTest(thing):
                scene = self.scene([camera], thing)
                text = self.fcull("explain", scene, "--object", "b", "--pad", 1e-7)
                pad = text.split("--pad ")[1].split()[0]
                self.assertEqual(self.explain("b", scene)["cameras"][0]["pad_to_keep"], float(pad))
                self.assertEqual(self.visible(scene, "--pad", pad), {camera["name"]: ["b"]})
                self.assertEqual(self.visible(scene, "--pad", float(pad) * 0.9999), {camera["name"]: []})

    def test_says_when_no_padding_would_do(self):
        cases = [("layers", "layers", ball("b", 0, 0, -10, layers=2)),
                 ("empty", "empty", ball("b", 0, radius=-1)),
                 ("min_distance", "min_distance", ball("b", 0, 0, -10, min_distance=20)),
                 ("sphere", "max_distance", ball("b", 50, 0, -10, max_distance=20))]
        for reason, obstacle, thing in cases:
            scene = self.scene([{**AHEAD, "layers": 1}], thing)
            found, = self.explain("b", scene)["cameras"]
            self.assertEqual((found["decided_by"], found["pad_to_keep"], found["pad_cannot_undo"]),
                             (reason, None, obstacle))
            self.assertIn("no padding would keep it", self.fcull("explain", scene, "--object", "b"))
            self.assertEqual(self.visible(scene, "--pad", 1e6), {"ahead": []})

    def test_stale_bounds_are_told_from_a_fitted_sphere(self):
        for radius, stale, sticks_out in (0.5, True, True), (1.2, False, True), (2, False, False):
            scene = self.scene([SLAB], ball("b", 0, radius=radius, min=[-1] * 3, max=[1] * 3))
            report, text = self.explain("b", scene), self.fcull("explain", scene, "--object", "b")
            self.assertEqual((report["stale_bounds"], "Stale bounds?" in text), (stale, stale))
            self.assertAlmostEqual(report["box_out_of_sphere"], max(math.sqrt(3) - radius, 0))
            self.assertEqual("sticks out" in text, sticks_out, text)

    def test_flips_over_many_cameras(self):
        cameras = [{"name": f"c{i}", "planes": [[1, 0, 0, -i if 10 <= i < 20 or i == 35 else 0]]} for i in range(40)]
        scene = self.scene(cameras, ball("b", 0))
        self.assertEqual([tuple(flip.values()) for flip in self.explain("b", scene)["flips"]],
                         [("c9", "c10", False), ("c19", "c20", True), ("c34", "c35", False), ("c35", "c36", True)])
        text = self.fcull("explain", scene, "--object", "b")
        self.assertIn("Visible to 29 of 40 cameras; the verdict flips 4 times.", text)
        self.assertRegex(text, r"c10 +c19 +10 +culled +18 +its sphere is outside plane 1 by 9\n")
        self.assertIn("--pad 34 would keep it for every camera.", text)
        self.assertNotIn("margin at", text)
        self.assertIn("... and 3 more (--limit 0 lists all)",
                      self.fcull("explain", scene, "--object", "b", "--limit", 2))
        self.assertEqual(self.fcull("explain", scene, "--object", "b", "--limit", 0).count("margin at"), 40)

    def assert_agrees_with_cull(self, *scene):
        seen, unseen = self.visible(*scene), self.visible("--invert", *scene)
        first = next(iter(seen))
        for name in seen[first] + unseen[first]:
            with self.subTest(name):
                report = self.explain(name, *scene)
                self.assertEqual(report["object"], name)
                self.assertEqual({found["camera"]: found["visible"] for found in report["cameras"]},
                                 {camera: name in ids for camera, ids in seen.items()})
                self.assertNotRegex(self.fcull("explain", "--object", name, "--limit", 0, *scene), r"\b(nan|inf)\b")

    def test_agrees_with_cull_on_awkward_bounds_and_cameras(self):
        self.assert_agrees_with_cull(self.put("scene.json", awkward.SCENE))

    def test_agrees_with_cull_on_paths_regions_and_casters(self):
        self.assert_agrees_with_cull(*awkward.LEVEL)

    def test_agrees_with_cull_on_layers_and_distances(self):
        self.fcull("gen", "uniform", "--shape", "ranged", "--objects", 20, "-o", "scene.fcs")
        self.assert_agrees_with_cull("scene.fcs")

    def test_refusals(self):
        scene = self.scene([SLAB], ball("table", 0, asset="props/t.glb"), ball("lantern", 0))
        self.assert_refused(["explain", scene], "--object")
        self.assert_refused(["explain", scene, "--object", "table", "--object", "lantern"], "one --object")
        self.assert_refused(["explain", scene, "--object", "lanturn"], 'did you mean "lantern"')
        self.assert_refused(["explain", scene, "--object", "props/t.glb"], "an asset", '"table"')
        self.assert_refused(["explain", self.scene([SLAB]), "--object", "table"], "no object")
        self.assert_refused(["explain", self.scene([], ball("b", 0)), "--object", "b"], "camera")
