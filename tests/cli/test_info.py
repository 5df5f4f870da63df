"""fcull info: counts, what planes imply, and suspect data."""
import math

import awkward
from harness import AHEAD, ROOT, SLAB, ProgramTest, ball

# 90 degrees, from 0.1 to 100, for a depth range of [-1, 1].
OPENGL = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -100.1 / 99.9, -1, 0, 0, -20 / 99.9, 0]


class Info(ProgramTest):
    def info(self, *arguments):
        """The report as JSON, and as text."""
        text = self.fcull("info", "--limit", 0, *arguments)
        self.assertNotRegex(text, r"\b(nan|inf)\b")
        return awkward.strict_json(self.fcull("info", "--format", "json", *arguments)), text

    def info_of(self, cameras=(), objects=()):
        return self.info(self.put("scene.json", {"cameras": cameras, "objects": objects}))

    def assert_close(self, found, **wanted):
        for key, value in wanted.items():
            pairs = zip(found[key], value) if isinstance(value, list) else [(found[key], value)]
            for got, right in pairs:
                self.assertAlmostEqual(got, right, msg=key)

    def test_counts_and_extent(self):
        report, text = self.info(ROOT / "scenes/room.json")
        self.assertEqual((report["objects"], report["assets"], report["weight"]), (7, 6, 3553))
        self.assertEqual({kind: count for kind, count in report["objects_with"].items() if count},
                         {"box": 5, "sphere": 1, "no_bounds": 1, "transform": 2, "always_visible": 1})
        self.assert_close(report["extent"], min=[-4, -0.1, -4], max=[4, 2.9, 6])
        self.assertEqual(report["suspect"], {})
        self.assertIn("Extent   (-4, -0.1, -4) to (4, 2.9, 6)", text)
        self.assertIn("Nothing looks suspect.", text)

    def test_what_planes_imply(self):
        posed = {"position": [1, 2, 3], "target": [4, 2, 7]}
        report, text = self.info_of([
            {**posed, "perspective": {"fov_y_degrees": 90, "aspect": 2, "near": 0.5}},
            {**posed, "orthographic": {"width": 20, "height": 10, "near": -1, "far": 50}},
            {"view_projection": OPENGL, "depth_range": [-1, 1]}, SLAB])
        wide, flat, matrix, slab = report["cameras"]
        self.assert_close(wide, eye=[1, 2, 3], direction=[0.6, 0, 0.8], up=[0, 1, 0], fov_y_degrees=90,
                          fov_x_degrees=2 * math.degrees(math.atan(2)), aspect=2, near=0.5, far=None)
        self.assert_close(flat, direction=[0.6, 0, 0.8], width=20, height=10, near=-1, far=50)
        self.assert_close(matrix, eye=[0, 0, 0], direction=[0, 0, -1], fov_y_degrees=90, near=0.1, far=100)
        self.assertEqual((slab["eye"], slab["projection"]), (None, None))
        self.assertEqual(slab["planes"][1], {"name": "plane 2", "normal": [-1, 0, 0], "offset": 5})
        self.assertIn("near 0.5, far endless", text)

    def test_needs_neither_cameras_nor_objects(self):
        report, _ = self.info_of(objects=[ball("b", 0)])
        self.assertEqual((report["objects"], report["cameras"], report["suspect"]), (1, [], {}))
        report, _ = self.info_of([AHEAD])
        self.assertEqual((report["objects"], report["extent"], report["suspect"]), (0, None, {}))
        self.assertEqual(self.info_of()[0]["cameras"], [])

    def test_a_camera_that_lacks_something_is_described(self):
        no_aspect = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "open", "camera": 0}],
                     "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]}
        files = (self.put("a.gltf", no_aspect),
                 self.put("b.json", {"cameras": [{"name": "bare", "view_projection": OPENGL}, SLAB]}))
        report, text = self.info(*files)
        self.assertEqual(report["suspect"], {"unusable_camera": ["open", "bare"]})
        self.assertIn("--aspect", report["cameras"][0]["problem"])
        self.assertIn("--depth-range", report["cameras"][1]["problem"])
        self.assertIn('Camera "bare" cannot be used', text)
        self.assertEqual(self.info(*files, "--aspect", 2, "--depth-range=-1,1")[0]["suspect"], {})
        self.assertEqual([camera["name"] for camera in self.info(*files, "--camera", "s*")[0]["cameras"]], ["slab"])

    def test_a_wrong_depth_range_is_suspected(self):
        for stated in [0, 1], [1, 0]:
            report, text = self.info_of([{"name": "c", "view_projection": OPENGL, "depth_range": stated}])
            self.assertEqual(report["cameras"][0]["likely_depth_range"], [-1, 1])
            self.assertIn("seems made for a depth_range of [-1,1]", text)

    def test_suspect_objects(self):
        more = [ball("stale", 0, min=[5] * 3, max=[6] * 3), ball("left", 0), ball("unlayered", 0, layers=0)]
        report, _ = self.info_of(objects=awkward.OBJECTS + more)
        self.assertEqual(report["suspect"], {
            "stale_bounds": ["stale"], "endless": ["endless", "overflowing"], "empty": ["empty"],
            "stray": ["stray", "farthest"], "zero_scale": ["flat"], "ruled_out": ["unlayered"],
            "renamed_id": ["left~2"]})
        self.assertEqual(report["extent_without_strays"]["max"][1], 6)

    def test_a_camera_that_sees_only_the_sky_is_suspect(self):
        report, _ = self.info_of([AHEAD, SLAB], [ball("behind", 0, 0, 9), {"id": "sky", "always_visible": True}])
        self.assertEqual(report["suspect"], {"sees_nothing": ["ahead"]})

    def test_counts_agree_with_cull_for_every_kind_of_view(self):
        for scene in awkward.LEVEL, [self.put("scene.json", awkward.SCENE)]:
            cameras = {camera["name"]: camera for camera in self.info(*scene)[0]["cameras"]}
            self.assertEqual({name: camera["visible"] for name, camera in cameras.items()},
                             {name: len(ids) for name, ids in self.visible(*scene).items()})
        self.assertEqual(cameras["planeless"]["planes"], [])

    def test_a_region_has_no_single_eye(self):
        report, text = self.info_of([{"region": {"min": [0, 0, 0], "max": [6, 0, 8]}, "max_distance": 10}])
        self.assert_close(report["cameras"][0], eye=[3, 0, 4], eye_radius=5)
        self.assertIn("(3, 0, 4), or anywhere within 5 of it", text)

    def test_long_lists_are_cut_and_say_so(self):
        scene = self.put("scene.json", {"cameras": [{**SLAB, "name": f"c{i}"} for i in range(5)],
                                        "objects": [ball(f"e{i}", 0, radius=-1) for i in range(9)]})
        text = self.fcull("info", scene, "--limit", 2)
        self.assertEqual(text.count("inward normal"), 2)
        self.assertIn("... and 3 more cameras (--limit 0 lists all)", text)
        self.assertIn('"e0", "e1" ... and 7 more (--limit 0 lists all)', text)
