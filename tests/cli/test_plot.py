"""fcull plot: the SVG is read back, and its shapes are measured."""
import math
import re
from xml.etree import ElementTree

import awkward
from harness import AHEAD, SLAB, ProgramTest, ball

SVG = "{http://www.w3.org/2000/svg}"


def words_of(picture):
    return "\n".join(text.text for text in picture.iter(SVG + "text"))


def marks_of(picture):
    """{hover text: (class, path data)}"""
    return {path[0].text: (group.get("class"), path.get("d"))
            for group in picture.iter(SVG + "g") for path in group.findall(SVG + "path") if len(path)}


def extents_of(picture, name):
    """(left, top, right, bottom) in pixels: from above, and from the side."""
    shapes = [[float(number) for number in shape.strip("z").split()]
              for shape in marks_of(picture)[name][1].split("M")[1:]]
    return [(min(s[::2]), min(s[1::2]), max(s[::2]), max(s[1::2])) for s in shapes]


class Plot(ProgramTest):
    def plot(self, *arguments):
        self.svg = self.fcull("plot", *arguments)
        self.assertNotRegex(self.svg, r"(?<![a-z])(nan|inf)(?![a-z])")
        return ElementTree.fromstring(self.svg)

    def scene(self, cameras, *objects, **more):
        return self.put("scene.json", {"cameras": cameras, "objects": objects, **more})

    def test_objects_are_coloured_and_counted_by_verdict(self):
        picture = self.plot(self.scene([AHEAD], ball("a", 0, 0, -10), ball("b", 1, 0, -15), ball("c", 10, 0, -10),
                                       ball("d", -12, 0, -5), {"id": "sky", "always_visible": True}))
        self.assertEqual({name: mark[0] for name, mark in marks_of(picture).items()},
                         {"a": "inside", "b": "inside", "c": "crossing", "d": "culled"})
        for words in "“ahead” sees 4 of 5 objects", "3 inside", "1 crossing", "1 culled", "1 without bounds":
            self.assertIn(words, words_of(picture))

    def test_an_object_is_culled_only_if_every_camera_culls_it(self):
        scene = self.scene([AHEAD, SLAB], ball("a", 8, 0, -20), ball("b", 0, 0, 9), ball("c", 9, 0, 9))
        self.assertEqual({name: mark[0] for name, mark in marks_of(self.plot(scene)).items()},
                         {"a": "inside", "b": "inside", "c": "culled"})

    def test_shapes_match_the_scale(self):
        picture = self.plot(self.scene([AHEAD], {"id": "box", "min": [-2, -1, -18], "max": [2, 1, -10]}))
        pixels, units = re.search(r'v6h([\d.]+)v-6.*?>([\d.]+) unit', self.svg).groups()
        for (left, top, right, bottom), height in zip(extents_of(picture, "box"), (4, 2)):
            self.assertAlmostEqual((right - left) * float(units) / float(pixels), 8, delta=0.05)
            self.assertAlmostEqual((bottom - top) * float(units) / float(pixels), height, delta=0.05)

    def test_the_up_axis_is_followed(self):
        things = ball("low", 10), ball("high-y", 10, 4, 0), ball("high-z", 10, 0, 4)
        camera = {**AHEAD, "target": [1, 0, 0]}
        matrix = {"view_projection": [0, 0, 1, 1, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0], "depth_range": [0, 1]}
        for up, cameras, more in (("y", [camera], {}), ("z", [camera], {"up": "+z"}),
                                  ("z", [{**camera, "up": [0, 0, 1]}], {}), ("z", [matrix], {})):
            picture = self.plot(self.scene(cameras, *things, **more))
            low, high = extents_of(picture, "low"), extents_of(picture, "high-" + up)
            self.assertEqual(high[0], low[0])
            self.assertLess(high[1][3], low[1][1])
            self.assertIn("↑ +" + up, words_of(picture))

    def test_on_a_globe_up_is_away_from_the_centre(self):
        for latitude, pitch in (0, 0), (20, -10), (50, -45), (-70, 5):
            a, b = math.radians(latitude), math.radians(pitch)
            up = [math.cos(a) * 0.6, math.cos(a) * 0.8, math.sin(a)]
            north, east = [-math.sin(a) * 0.6, -math.sin(a) * 0.8, math.cos(a)], [-0.8, 0.6, 0]

            def mix(of_up, of_north):
                return [of_up * u + of_north * n for u, n in zip(up, north)]
            world = [*east, 0, *mix(math.cos(b), -math.sin(b)), 0, *mix(-math.sin(b), -math.cos(b)), 0,
                     *mix(6378137, 0), 1]
            picture = self.plot(self.scene([{"world": world, "perspective": AHEAD["perspective"]}],
                                           ball("low", *mix(6378127, 30)), ball("high", *mix(6378133, 30))))
            low, high = extents_of(picture, "low"), extents_of(picture, "high")
            self.assertEqual(high[0], low[0], latitude)
            self.assertLess(high[1][3], low[1][1])

    def town(self):
        """Objects that are under a pixel wide when all that the camera sees is shown."""
        grid = [ball(f"{x},{z}", x, 0, z, radius=0.05) for x in range(-100, 101, 10) for z in range(-90, 0, 10)]
        return self.scene([AHEAD, SLAB], ball(awkward.MARKUP, 49.98, 0, -50, radius=0.05), ball("far", 0, 9, 900),
                          {"id": "sky", "always_visible": True}, *grid)

    def highlights(self, picture):
        return {words: mark[0] for words, mark in marks_of(picture).items()
                if mark[0] in ("named", "dropped", "extra")}

    def assert_shown(self, picture, name, least_width):
        for panel, (left, top, right, bottom) in enumerate(extents_of(picture, name)):
            self.assertTrue(20 <= left - 392 * panel <= right - 392 * panel <= 392 and 92 <= top <= bottom <= 464)
            self.assertGreaterEqual(right - left, least_width)

    def test_a_named_object_is_marked_labelled_and_large_enough(self):
        town = self.town()
        picture = self.plot(town, "--camera=ahead", "--object", awkward.MARKUP, "--object", awkward.MARKUP)
        self.assertEqual(self.highlights(picture),
                         {f"{awkward.MARKUP}: 0.0641421 inside the right plane, for camera “ahead”": "named"})
        self.assert_shown(picture, awkward.MARKUP, 60)
        self.assertEqual(words_of(picture).count(awkward.MARKUP[:20]), 3)
        for fit in "marked", "visible":
            self.assert_shown(self.plot(town, "--camera=ahead", "--object=far", "--fit", fit), "far", 0)
        self.assertIn("sky: always visible", words_of(self.plot(town, "--object=sky")))
        self.assert_refused(["plot", town, "--object=skye"], 'did you mean "sky"')

    def test_another_cullers_mistakes_are_marked(self):
        town = self.town()
        right = self.visible(town)

        def against(ahead, *options):
            result = [{"camera": "ahead", "visible": ahead}, {"camera": "slab", "visible": right["slab"]}]
            return self.plot(town, "--against", self.put("result.json", result), *options)
        wrong = [name for name in right["ahead"] if name != "50,-50"] + ["far"]
        picture = against(wrong)
        self.assertEqual(self.highlights(picture),
                         {"dropped 50,-50: 0.05 inside the right plane, for camera “ahead”": "dropped",
                          "extra far: 900 outside the near plane, for camera “ahead”": "extra"})
        self.assert_shown(picture, "far", 0)
        self.assert_shown(against(wrong, "--allow-extra"), "50,-50", 60)
        for words in "Camera “ahead” sees", "1 dropped", "1 extra", "1 camera that the result is right about":
            self.assertIn(words, words_of(picture))
        for options, left in ((["--allow-extra"], ["dropped"]), (["--tolerance=0.06"], ["extra"]),
                              (["--known", self.put("known", "ahead\t50,-50"), "--max-extra=5"], [])):
            self.assertEqual(list(self.highlights(against(wrong, *options)).values()), left)
        self.assertIn("0 dropped", words_of(against(right["ahead"])))
        self.assert_refused(["plot", town, "--against=result.json", "-o", "result.json"], "result.json")
        self.assert_refused(["plot", town, "--against", self.put("empty", "")], "empty")

    def test_ids_stay_text(self):
        picture = self.plot(self.scene([{**SLAB, "name": awkward.MARKUP}], ball(awkward.MARKUP, 0),
                                       ball("x" + "é" * 200, 1)))
        self.assertEqual(set(marks_of(picture)), {awkward.MARKUP, "x" + "é" * 79 + "…"})
        self.assertIn(f"“{awkward.MARKUP}”", words_of(picture))

    def test_strays_and_giants_do_not_shrink_the_rest(self):
        scene = self.put("scene.json", awkward.SCENE)
        for fit in "visible", "frustum", "scene":
            picture = self.plot(scene, "--camera", "ahead", "--fit", fit)
            left, _, right, _ = extents_of(picture, "edge")[0]
            self.assertGreater(right - left, 3)
            self.assertIn("2 beyond the picture", words_of(picture))

    def test_every_kind_of_view_is_drawn(self):
        for scene in awkward.LEVEL, [self.put("scene.json", awkward.SCENE)]:
            self.assertIn("cameras together see", words_of(self.plot(*scene)))
            for camera, seen in self.visible(*scene).items():
                with self.subTest(camera):
                    picture = self.plot(*scene, "--camera", camera, "--tree", "bvh")
                    self.assertIn(f" sees {len(seen)} of", words_of(picture))
                    for name, (colour, _) in marks_of(picture).items():
                        self.assertEqual(name in seen, colour in ("inside", "crossing"), name)

    def test_needs_a_camera_but_no_object(self):
        self.assertIn("sees 0 of 0 objects", words_of(self.plot(self.scene([AHEAD]), "--tree", "grid")))
        self.assert_refused(["plot", self.scene([], ball("b", 0))], "camera")

    def test_each_tree_is_overlaid(self):
        self.fcull("gen", "uniform", "--objects", 1000, "--cameras", 1, "-o", "scene.fcs")
        for tree in "octree", "bvh", "grid", "quadtree":
            picture = self.plot("scene.fcs", "--tree", tree, "--fit", "scene")
            self.assertIn(tree + " nodes", words_of(picture))
            self.assertEqual(sum(map(int, re.findall(r"leaf at level \d+, (\d+) object", self.svg))), 1000)
        self.assert_refused(["plot", "scene.fcs", "--tree", "scalar"], "bvh")

    def test_many_objects_become_density(self):
        for kind, shape in ("city", "boxes"), ("straddle", "spheres"):
            self.fcull("gen", kind, "--shape", shape, "--objects", 30000, "--cameras", 1, "-o", "scene.fcs")
            self.assertIn("shown as density", words_of(self.plot("scene.fcs", "--fit", "scene")))
            self.assertLess(len(self.svg), 3e6)

    def test_themes(self):
        scene = self.scene([AHEAD])
        for theme, page, adapts in ("auto", "#ffffff", True), ("light", "#ffffff", False), ("dark", "#0d1117", False):
            picture = self.plot(scene, "--theme", theme)
            self.assertEqual(picture.find(SVG + "g[@class='page']").get("color"), page)
            self.assertEqual("prefers-color-scheme:dark" in self.svg, adapts)
