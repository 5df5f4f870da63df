"""fcull check: another culler's lists, budgets and JUnit."""
import math
import random
import struct
from xml.etree import ElementTree

import awkward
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

    def report(self, *arguments, **more):
        return awkward.strict_json(self.check(*arguments, "--format=json", **more))


class Against(CheckTest):
    def test_worst_first_with_plane_and_margin(self):
        objects = [ball("edge", 5.75), ball("deep", -1), {"id": "sky", "always_visible": True},
                   ball("kept", 0), ball("near miss", 6.5), ball("far miss", -9),
                   ball("hidden", 0, layers=0), ball("touching", 6)]
        result = {"slab": ["kept", "near miss", "far miss", "hidden"]}
        self.assertEqual(self.check(objects, result, status=1),
                         "Dropped, by cause:\n  3 of 4 at planes that have no role\n  1 of 4 marked always_visible\n\n"
                         "Extra, by cause:\n  2 of 3 at planes that have no role\n  1 of 3 by their layers\n\n"
                         "slab: 4 dropped of 5 visible, 3 extra\n"
                         "  dropped sky: always visible\n"
                         "  dropped deep: 5 inside plane 1\n"
                         "  dropped edge: 0.25 inside plane 2\n"
                         "  dropped touching: 0 inside plane 2\n"
                         "  extra hidden: shares no layer with the camera\n"
                         "  extra far miss: 3 outside plane 1\n"
                         "  extra near miss: 0.5 outside plane 2\n\n"
                         "Against the result: 4 dropped, 0 forgiven, 3 extra "
                         "(--max-extra or --allow-extra accepts those).\n"
                         "Most extra in one camera: 3 for 5 visible, or 60% (slab).\n"
                         "FAILED: 1 of 1 camera.\n")
        self.assertIn("always visible\n  ... and 3 more dropped",
                      self.check(objects, result, "--limit=1", status=1))

    def test_allow_extra_does_not_allow_drops(self):
        objects = [ball(1, 0), ball(2, 50)]
        self.check(objects, "slab\t1")
        self.check(objects, {"slab": [2, 1]}, status=1)
        self.assertIn("1 extra (allowed)", self.check(objects, {"slab": [2, 1]}, "--allow-extra"))
        self.check(objects, {"slab": [2]}, "--allow-extra", status=1)

    def test_max_extra_is_a_share_of_what_each_camera_sees(self):
        objects = [ball(i, 0 if i < 1000 else 50, z=9) for i in range(1200)]
        for extra, percent, status in (0, 0, 0), (1, 0, 1), (7, 0.7, 0), (8, 0.7, 1), (200, 20, 0), (200, 19.9, 1):
            self.check(objects, {"slab": list(range(1000 + extra))}, "--max-extra", percent, status=status)
        self.check(objects, {"slab": list(range(1, 1001))}, "--max-extra=50", status=1)
        self.check(objects, {"slab": list(range(1000)), "ahead": [0]}, "--max-extra=1e6", cameras=[SLAB, AHEAD],
                   status=1)

    def test_an_engine_that_culls_nothing(self):
        objects, result = [ball(i, 3 * i) for i in range(10)], {"slab": list(range(10))}
        self.assertIn("7 for 3 visible, or 234% (slab).\nIt culls nothing in 1 camera; to fail that, give --max-extra",
                      self.check(objects, result, "--allow-extra"))
        self.check(objects, result, "--max-extra=234")
        self.assertIn("7 extra (at most 50%)", self.check(objects, result, "--allow-extra", "--max-extra=50", status=1))

    def test_known_drops_are_counted_and_do_not_fail(self):
        objects, cameras = [ball(name, 0, z=-9) for name in "abc"], [SLAB, AHEAD]
        result = {"slab": ["c"], "ahead": ["b", "c"]}
        for known, status, words in (
                ("slab\ta\nslab\tb\nahead\ta\n", 0, "0 dropped, 3 known"),
                ("slab\ta\nslab\tb\n", 1, "ahead: 1 dropped"), ("", 1, "3 dropped, 0 known"),
                ([{"camera": name, "visible": ["a", "b", "deleted"]} for name in ("slab", "ahead", "gone")], 0,
                 "no longer happen: 3.")):
            self.assertIn(words, self.check(objects, result, "--known", self.put("known", known), cameras=cameras,
                                            status=status))
        arguments = self.arguments(objects, result, cameras)
        self.assert_refused([*arguments, "--known=known", "-o", "known"], "known")
        self.assert_refused([*arguments, "--known", self.put("bad", "no tab")], "bad:1")
        self.check(objects + [ball("d", 99)], {"slab": list("abcd")}, "--known", self.put("known", "slab\td"), status=1)

    def test_json(self):
        objects = [ball(awkward.MARKUP, 5.75, weight=0.5), ball("deep", -1), {"id": "sky", "always_visible": True},
                   ball("miss", 6.5), ball("kept", 0, asset="k", weight=4)]
        report = self.report(objects, {"slab": ["kept", "miss"]}, "--limit=1", "--max-weight=6", status=1)
        counts = {"dropped": 3, "known": 0, "no_longer_dropped": 0, "forgiven": 0, "beside_corner": 0, "extra": 1}
        found, = report.pop("results")
        self.assertEqual(report, {
            "passed": False, "cameras": 1, "failed_cameras": 1, "fullest_camera": "slab", "heaviest_camera": "slab",
            "counts": counts, "extra": {"causes": {"other_planes": 1}, "suggests": []},
            "dropped": {"causes": {"other_planes": 2, "always_visible": 1}, "suggests": []}})
        self.assertEqual([asset["asset"] for asset in found.pop("assets")], ["k", "deep", "sky", awkward.MARKUP])
        self.assertEqual(found, {
            "camera": "slab", "passed": False, "visible": 4, "weight": 6.5, "counts": counts, "over_budget": True,
            "dropped": [{"id": "sky", "decided_by": "always_visible", "plane": None, "depth": None},
                        {"id": "deep", "decided_by": "planes", "plane": "plane 1", "depth": 5},
                        {"id": awkward.MARKUP, "decided_by": "planes", "plane": "plane 2", "depth": 0.25}],
            "extra": [{"id": "miss", "decided_by": "sphere", "plane": "plane 2", "margin": -0.5}]})

    def test_tolerance_is_strict_and_in_world_units(self):
        scaled = {"min": [0, 0, 0], "max": [1, 1, 1], "transform": {"translation": [4.75, 0, 0], "scale": 8}}
        tighter_box = ball("a", 6, radius=9, half_extents=[1.25, 1, 1])
        wall = {"min": [4.75, -1e30, -1e30], "max": [9, 1e30, 1e30]}
        for inside_by_a_quarter in ball("a", 5.75), ball("a", 7, padding=1.25), scaled, tighter_box, wall:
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


class LargeResults(CheckTest):
    def test_ids_are_found_across_batches(self):
        self.fcull("gen", "uniform", "--objects", 70000, "--cameras", 0, "-o", "many.fcs")
        scene = ["many.fcs", self.put("all.json", {"cameras": [{"name": n, "planes": [[1, 0, 0, 1e9]]} for n in "ab"]})]
        for form in "tsv", "jsonl":
            self.fcull("cull", *scene, "--format", form, "-o", form)
            self.fcull("check", *scene, "--against", form, "--threads=3")
        self.fcull("diff", "tsv", "jsonl")
        lines = (self.folder / "tsv").read_text().splitlines(keepends=True)
        lost = lines.pop(65536).split()[1]
        self.assertIn(f"1 dropped of 70,000 visible\n  dropped {lost}:",
                      self.fcull("check", *scene, "--against", self.put("tsv", "".join(lines)), status=1))


class Corners(CheckTest):
    """AHEAD's far right edge is at x = 100, z = -100. Each of these is far inside every single plane."""

    def shapes(self, left):
        box = {"id": "a", "min": [left, -1, -130], "max": [140, 1, -70]}
        centre = [left + 80, 0, -100]
        return (box, {**box, "min": [left + 3, -1, -130], "padding": 3}, ball("a", *centre, radius=80),
                ball("a", 0, transform={"translation": centre, "scale": [80, 1, 200]}),
                {"id": "a", "min": [-1, -1, -1], "max": [1, 1, 1],
                 "transform": {"translation": centre, "scale": [50, 1, 80], "rotation": [0, 0.5**0.5, 0, 0.5**0.5]}})

    def test_a_drop_fails_only_if_the_bounds_meet_the_frustum(self):
        for shape in self.shapes(100.001):
            self.assertIn("beside a corner of the frustum: 1.", self.check([shape], {"ahead": []}, cameras=[AHEAD]))
            self.check([shape], {"ahead": ["a"]}, cameras=[AHEAD])
            self.check([{**shape, "always_visible": True}], {"ahead": []}, cameras=[AHEAD], status=1)
        for shape in self.shapes(100) + self.shapes(99.999):
            self.check([shape], {"ahead": []}, cameras=[AHEAD], status=1)

    def test_the_real_depth_is_reported_and_compared_with_the_tolerance(self):
        box, depth = self.shapes(99)[0], 1 / (1 + math.sqrt(2))
        dropped, = self.report([box], {"ahead": []}, cameras=[AHEAD], status=1)["results"][0]["dropped"]
        self.assertAlmostEqual(dropped["depth"], depth)
        self.check([box], {"ahead": []}, "--tolerance", depth * 0.999, cameras=[AHEAD], status=1)
        self.assertIn("1 forgiven", self.check([box], {"ahead": []}, "--tolerance", depth * 1.001, cameras=[AHEAD]))

    def test_an_open_frustum(self):
        quadrant = {"name": "q", "planes": [[1, 0, 0, 0], [0, 1, 0, 0]]}
        self.check([ball("a", -3, -4, radius=4.99)], {"q": []}, cameras=[quadrant])
        self.check([ball("a", -3, -4, radius=5)], {"q": []}, cameras=[quadrant], status=1)


class Causes(CheckTest):
    """The engine is `cull`, on a scene with one fault planted."""

    def setUp(self):
        super().setUp()
        rng = random.Random(5)
        self.objects = [ball(i, rng.uniform(-120, 120), rng.uniform(-120, 120), rng.uniform(-120, 20),
                             layers=1 << i % 2) for i in range(12000)]

    def summary(self, camera=None, lens=None, objects=None, kind="dropped"):
        wrong = {**AHEAD, "perspective": AHEAD["perspective"] | (lens or {}), **(camera or {})}
        result = self.visible(self.put("wrong.json", {"cameras": [wrong], "objects": objects or self.objects}))
        found = self.report(self.objects, result, cameras=[AHEAD], status=1)
        causes = found[kind]["causes"]
        self.assertEqual(sum(causes.values()), found["counts"][kind])
        return max(causes, key=causes.get), " ".join(found[kind]["suggests"])

    def test_each_fault_is_named(self):
        for fault, cause, words in (
                ({"lens": {"aspect": 0.75}}, "left_right", "too narrow a picture: check the aspect"),
                ({"lens": {"aspect": 1.2}, "kind": "extra"}, "left_right", "too wide"),
                ({"lens": {"fov_y_degrees": 70, "aspect": 1.428}}, "bottom_top", "too low"),
                ({"lens": {"fov_y_degrees": 70, "aspect": 0.9}}, "left_right", "too small a field of view"),
                ({"lens": {"far": 60}}, "far", "far plane"), ({"lens": {"near": 30}}, "near", "depth range"),
                ({"lens": {"shift": [0.1, 0]}}, "left_right", "mirrored"),
                ({"camera": {"target": [0, 0, 1]}}, "whole_view", "handedness"),
                ({"camera": {"layers": 1}}, "layers", "layer mask"),
                ({"objects": self.objects[:9000]}, "inside", "cut short")):
            found = self.summary(**fault)
            self.assertEqual(found[0], cause, fault)
            self.assertIn(words, found[1])
        self.assertIn("centres", self.summary(objects=[{**each, "radius": 0} for each in self.objects])[1])

    def test_distances(self):
        for each in self.objects[::3]:
            each["max_distance"] = 500
        wrong = [{**each, "max_distance": 40} if "max_distance" in each else each for each in self.objects]
        self.assertEqual(self.summary(objects=wrong)[0], "distances")

    def test_the_summary_leads_and_the_worst_cameras_follow(self):
        cameras = [{**AHEAD, "name": far, "perspective": AHEAD["perspective"] | {"far": far}} for far in range(60, 100)]
        wrong = [{**camera, "perspective": camera["perspective"] | {"aspect": 0.75}} for camera in cameras]
        result = self.visible(self.put("wrong.json", {"cameras": wrong, "objects": self.objects}))
        lines = self.check(self.objects, result, "--limit=2", cameras=cameras, status=1).splitlines()
        self.assertRegex(lines[1], "of [0-9,]+ at the left and right planes")
        self.assertEqual([line[:3] for line in lines if " dropped of " in line], ["99:", "98:"])
        self.assertIn("... and 38 more cameras (--limit 0 lists all)", lines)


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
                                  (["check", "--against", result, "--format=json"], 1),
                                  (["info", "--format=json"], 0), (["plot"], 0)):
            one, several = (self.fcull(*arguments, scene, "--threads", n, status=status) for n in (1, 5))
            self.assertEqual(one, several)


class Budgets(CheckTest):
    OBJECTS = [*(ball(f"fern{i}", 0, asset="fern", weight=10) for i in range(3)),
               ball("statue", 0, weight=5000), ball("unseen", 50, weight=1e6)]

    def test_at_the_budget_passes(self):
        self.assertEqual(self.check(self.OBJECTS, None, "--max-visible=4", "--max-weight=5030"),
                         "Most in one camera: 4 visible (slab), weight 5,030 (slab).\nPassed: 1 camera.\n")
        self.check([ball(1, 0, weight=0.1), ball(2, 0, weight=0.2)], None, "--max-weight=0.3")

    def test_a_weight_is_the_sum_in_scene_order(self):
        # Each small weight is lost if it is added after the large one, and counts if added before.
        rng = random.Random(4)
        objects = [ball("large", 4, weight=1),
                   *(ball(i, rng.uniform(-4, 4), rng.uniform(-50, 50), weight=1e-16) for i in range(20000))]
        for strategy in "scalar", "simd", "bvh", "octree", "grid":
            self.assertIn("weight 1 (", self.check(objects, None, "--max-weight=1", "--strategy", strategy))

    def test_whole_weights_over_many_cameras(self):
        rng = random.Random(5)
        places = [(rng.uniform(-100, 100), rng.randrange(1000)) for _ in range(5000)]
        objects = [ball(i, x, radius=0, weight=weight) for i, (x, weight) in enumerate(places)]
        cameras = [{"name": f"c{i}", "planes": [[-1, 0, 0, 2 * i - 64]]} for i in range(64)]
        expected = [sum(weight for x, weight in places if x <= 2 * i - 64) for i in range(64)]
        for strategy in "simd", "bvh", "octree":
            report = self.report(objects, None, "--max-weight=1e9", "--strategy", strategy, cameras=cameras)
            self.assertEqual([found["weight"] for found in report["results"]], expected)

    def test_the_worst_cameras_come_first(self):
        objects = [ball(i, i, radius=0, weight=0.1) for i in range(1, 10)] + [ball("heavy", -5, weight=2)]
        cameras = [{"name": f"c{i}", "planes": [[1, 0, 0, 0], [-1, 0, 0, i]]} for i in (3, 9, 1, 7, 5)]
        cameras.append({"name": "back", "planes": [[-1, 0, 0, 0]]})
        self.assertIn("9 visible (c9), weight 2 (back).", self.check(objects, None, "--max-visible=9", cameras=cameras))
        lines = self.check(objects, None, "--max-visible=2", "--max-weight=0.5", "--limit=3", "--junit=junit.xml",
                           cameras=cameras, status=1).splitlines()
        self.assertEqual([line.split(":")[0] for line in lines if "over budget" in line], ["c9", "back", "c7"])
        self.assertIn("... and 2 more cameras (--limit 0 lists all)", lines)
        self.assertEqual(len(ElementTree.parse(self.folder / "junit.xml").findall(".//failure")), 5)
        weights = {found["camera"]: found["weight"]
                   for found in self.report(objects, None, "--max-visible=9", cameras=cameras)["results"]}
        self.assertEqual((weights["c3"], weights["c1"], weights["back"]), (0.1 + 0.1 + 0.1, 0.1, 2))

    def test_a_shard_without_cameras_passes(self):
        for form in "text", "json":
            self.check(self.OBJECTS, {"slab": []}, "--max-visible=0", "--shard=1/2", "--format", form)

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
                               (["--max-visible=1", "--max-extra=1"], "needs --against"),
                               (["--max-visible=1", "--known=x"], "needs --against"),
                               (["--against=x", "--max-extra=-1"], "at least 0"),
                               (["--against=-", "--known=-"], "standard input"),
                               (["--max-visible=-1"], "whole number"), (["--max-weight=nan"], "number"),
                               (["--max-visible=1", "--junit=-"], "different files"),
                               (["--max-visible=1", "--junit=absent/x"], "absent/x"),
                               (["-", "--against=-"], "standard input")):
            self.assert_refused(check + options, words)
        self.assert_refused([*self.arguments([], None, [SLAB]), "--max-visible=1"], "no objects")
