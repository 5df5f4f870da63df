"""fcull check: another culler's lists, budgets and JUnit."""
import math
import random
import struct
from xml.etree import ElementTree

from harness import AHEAD, SLAB, ProgramTest, ball


class CheckTest(ProgramTest):
    def arguments(self, objects, result, cameras):
        """`result` is {camera: [ids]}, a file's text, or None for no --against."""
        if isinstance(result, dict):
            result = [{"camera": name, "visible": ids} for name, ids in result.items()]
        return ["check", self.put("scene.json", {"cameras": list(cameras), "objects": objects}),
                *([] if result is None else ["--against", self.put("result", result)])]

    def check(self, objects, result, *options, cameras=(SLAB,), status=0):
        return self.fcull(*self.arguments(objects, result, cameras), *options, status=status)


class Against(CheckTest):
    def test_worst_first_with_plane_and_margin(self):
        objects = [ball("edge", 5.75), ball("deep", -1), {"id": "sky", "always_visible": True},
                   ball("kept", 0), ball("near miss", 6.5), ball("far miss", -9),
                   ball("hidden", 0, layers=0), ball("touching", 6)]
        result = {"slab": ["kept", "near miss", "far miss", "hidden"]}
        self.assertEqual(self.check(objects, result, status=1),
                         "slab: 4 dropped of 5 visible, 3 extra\n"
                         "  dropped sky: always visible\n"
                         "  dropped deep: 5 inside plane 1\n"
                         "  dropped edge: 0.25 inside plane 2\n"
                         "  dropped touching: 0 inside plane 2\n"
                         "  extra hidden: shares no layer with the camera\n"
                         "  extra far miss: 3 outside plane 1\n"
                         "  extra near miss: 0.5 outside plane 2\n\n"
                         "Against the result: 4 dropped, 0 forgiven, 3 extra (--allow-extra accepts those).\n"
                         "FAILED: 1 of 1 camera.\n")
        self.assertIn("always visible\n  ... and 3 more dropped",
                      self.check(objects, result, "--limit=1", status=1))

    def test_allow_extra_does_not_allow_drops(self):
        objects = [ball(1, 0), ball(2, 50)]
        self.check(objects, "slab\t1")
        self.check(objects, {"slab": [2, 1]}, status=1)
        self.assertIn("1 extra (allowed)", self.check(objects, {"slab": [2, 1]}, "--allow-extra"))
        self.check(objects, {"slab": [2]}, "--allow-extra", status=1)

    def test_tolerance_is_strict_and_in_world_units(self):
        scaled = {"min": [0, 0, 0], "max": [1, 1, 1], "transform": {"translation": [4.75, 0, 0], "scale": 8}}
        tighter_box = ball("a", 6, radius=9, half_extents=[1.25, 1, 1])
        for inside_by_a_quarter in ball("a", 5.75), ball("a", 7, padding=1.25), scaled, tighter_box:
            self.check([inside_by_a_quarter], {"slab": []}, "--tolerance=0.25", status=1)
            self.assertIn("1 forgiven", self.check([inside_by_a_quarter], {"slab": []}, "--tolerance=0.26"))

    def test_what_no_tolerance_forgives(self):
        self.check([ball("a", 6 + 1e-13)], {"slab": []}, status=1)
        self.check([ball("a", 5.9, always_visible=True)], {"slab": []}, "--tolerance=1e9", status=1)
        endless = {"min": [-1.7e308] * 3, "max": [1.7e308] * 3, "transform": {"scale": 9}}
        self.assertIn("endless", self.check([endless], {"slab": []}, "--tolerance=1e9", status=1))

    def test_depth_tolerance_scales_with_each_planes_depth(self):
        def check(point, *options, status):
            return self.check([ball("a", *point, radius=0)], {"ahead": []}, *options, cameras=[AHEAD],
                              status=status)
        self.assertIn("0.5 inside the far plane (0.005 of its depth)",
                      check((0, 0, -99.5), "--tolerance=0.1", status=1))
        check((0, 0, -99.5), "--tolerance=0.6", status=0)
        for point, status in (((0, 0, -99.5), 0), ((0, 0, -98.5), 1), ((0, 0, -1.005), 0), ((0, 0, -1.5), 1),
                              ((49.99, 0, -50), 1), ((99.49, 0, -99.5), 0)):
            check(point, "--depth-tolerance=0.01", status=status)

    def test_depth_tolerance_applies_on_a_turning_step(self):
        path = [{"position": [0, 0, 0], "target": [x, 0, -1]} for x in (-0.01, 0.01)]
        camera = {"name": "pan", "path": path, "steps": 1, "perspective": AHEAD["perspective"]}
        for depth, status in (99.5, 0), (98, 1):  # the turn moves the far plane out to about 101
            self.check([ball("a", 0, 0, -depth, radius=0)], {"pan/0": []}, "--depth-tolerance=0.02",
                       cameras=[camera], status=status)

    def test_a_single_precision_engine_far_from_the_origin(self):
        def single(value):
            return struct.unpack("f", struct.pack("f", value))[0]
        near, far, rng, cameras, objects, result = 0.1, 1000, random.Random(2), [], [], {}
        scale, shift = single((far + near) / (near - far)), single(2 * far * near / (near - far))
        for number in range(16):
            turn = rng.uniform(0, 2 * math.pi)
            eye, back = (5000, 0, rng.uniform(-500, 500)), (math.sin(turn), 0, math.cos(turn))
            view_z = [single(v) for v in (*back, -sum(a * b for a, b in zip(back, eye)))]
            # The far plane of a view-projection matrix: its w row less its z row.
            plane = [-v - single(single(scale * v) + shift * (k == 3)) for k, v in enumerate(view_z)]
            points = {f"{number}/{step}": [e - b * (far - step / 10) for e, b in zip(eye, back)]
                      for step in range(100)}
            objects += [ball(name, *point, radius=0, layers=1 << number) for name, point in points.items()]
            cameras.append({"name": number, "position": eye, "target": [e - b for e, b in zip(eye, back)],
                            "layers": 1 << number,
                            "perspective": {"fov_y_degrees": 60, "aspect": 1, "near": near, "far": far}})
            result[number] = [name for name, point in points.items()
                              if sum(a * b for a, b in zip(plane, (*point, 1))) >= 0]
        self.check(objects, result, "--tolerance=1", cameras=cameras, status=1)
        advised = 1e-7 * (5000 + far) / near
        self.check(objects, result, "--depth-tolerance", advised, cameras=cameras)

    def test_a_broken_result_is_trouble(self):
        for result, words in (("", "empty"), ("\ufeff\r\n", "empty"), ("camera\tid\n", "empty"),
                              ("[]", 'no record for camera "slab"'),
                              ({"slab": ["a"]}, 'no record for camera "ahead"'),
                              ("slab\tb", 'result: camera "slab" lists "b"'),
                              ("slab\ta\nSlab\ta", 'no camera "Slab"')):
            arguments = self.arguments([ball("a", 0, z=9)], result, [SLAB, AHEAD])
            self.assert_refused([*arguments, "--allow-extra", "--junit=junit.xml"], words)
            self.assertFalse((self.folder / "junit.xml").exists())

    def test_selection(self):
        objects, cameras = [ball("a", 0, z=9)], [AHEAD, SLAB]
        self.check(objects, "slab\ta", cameras=cameras)
        self.check(objects, "ahead\ta", "--allow-extra", cameras=cameras, status=1)
        self.check(objects, {"slab": ["a"]}, "--camera=slab", cameras=cameras)
        self.check(objects, {"slab": ["a"], "ahead": ["a", "unknown"]}, "--shard=2/2", cameras=cameras)


class Threads(CheckTest):
    def test_reports_are_the_same_on_any_threads(self):
        rng = random.Random(3)
        objects = [ball(i, rng.uniform(-50, 50), rng.uniform(-50, 50), asset=f"kind{i % 7}", weight=rng.random())
                   for i in range(3000)]
        cameras = [{"name": f"c{i}", "planes": [[1, 0, 0, rng.uniform(-50, 0)], [0, 1, 0, rng.uniform(-50, 0)]]}
                   for i in range(400)]
        scene = self.put("scene.json", {"cameras": cameras, "objects": objects})
        result = self.put("result", "c0\t1\nc399\t2\n")
        for arguments, status in ((["check", "--max-weight=1e9"], 0), (["check", "--max-weight=200"], 1),
                                  (["check", "--against", result, "--tolerance=1"], 1),
                                  (["info", "--format=json"], 0), (["plot"], 0)):
            one, several = (self.fcull(*arguments, scene, "--threads", n, status=status) for n in (1, 5))
            self.assertEqual(one, several)


class Budgets(CheckTest):
    OBJECTS = [*(ball(f"fern{i}", 0, asset="fern", weight=10) for i in range(3)),
               ball("statue", 0, weight=5000), ball("unseen", 50, weight=1e6)]

    def test_at_the_budget_passes(self):
        self.assertEqual(self.check(self.OBJECTS, None, "--max-visible=4", "--max-weight=5030"),
                         "Most in one camera: 4 visible, weight 5,030.\nPassed: 1 camera.\n")
        self.check([ball(1, 0, weight=0.1), ball(2, 0, weight=0.2)], None, "--max-weight=0.3")

    def test_a_weight_is_the_sum_in_scene_order(self):
        # Each small weight is lost if it is added after the large one, and counts if added before.
        rng = random.Random(4)
        objects = [ball("large", 4, weight=1),
                   *(ball(i, rng.uniform(-4, 4), rng.uniform(-50, 50), weight=1e-16) for i in range(20000))]
        for strategy in "scalar", "simd", "bvh", "octree", "grid":
            self.assertIn("weight 1.\n", self.check(objects, None, "--max-weight=1", "--strategy", strategy))

    def test_assets_are_ranked_by_what_is_over(self):
        fern, statue = "  fern: 3 objects, weight 30\n", "  statue: 1 object, weight 5,000\n"
        report = self.check(self.OBJECTS, None, "--max-visible=3", cameras=[SLAB, {**SLAB, "name": "again"}],
                            status=1)
        for name in "slab", "again":
            self.assertIn(f"{name}: over budget, 4 visible (at most 3)\n{fern}{statue}", report)
        self.assertIn(f"slab: over budget, weight 5,030 (at most 5029.5)\n{statue}{fern}",
                      self.check(self.OBJECTS, None, "--max-weight=5029.5", status=1))


class Options(CheckTest):
    def test_junit_keeps_names_as_text(self):
        name = "<a & \"b\"> ]]> é"
        self.check([ball(name, 0, z=9)], {name: [], "ahead": []}, "--max-visible=0", "--junit=junit.xml",
                   cameras=[{**SLAB, "name": name}, AHEAD], status=1)
        root = ElementTree.parse(self.folder / "junit.xml").getroot()
        self.assertEqual((root.get("tests"), root.get("failures")), ("4", "2"))
        self.assertEqual([(case.get("classname"), case.get("name"), name in case.findtext("failure", ""))
                          for case in root.iter("testcase")],
                         [("fcull.against", name, True), ("fcull.against", "ahead", False),
                          ("fcull.budget", name, True), ("fcull.budget", "ahead", False)])

    def test_refusals(self):
        check = self.arguments([ball("a", 0)], None, [SLAB])
        for options, words in (([], "nothing to check"), (["--junit=x"], "nothing to check"),
                               (["--max-visible=1", "--tolerance=1"], "needs --against"),
                               (["--max-visible=-1"], "whole number"), (["--max-weight=nan"], "number"),
                               (["--max-visible=1", "--junit=-"], "different files"),
                               (["--max-visible=1", "--junit=absent/x"], "absent/x"),
                               (["-", "--against=-"], "standard input")):
            self.assert_refused(check + options, words)
        self.assert_refused([*self.arguments([], None, [SLAB]), "--max-visible=1"], "no objects")
