"""fcull plot: the SVG is read back, and its shapes are measured."""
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
