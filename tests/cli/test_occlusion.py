"""--occlusion: what blocks, for which cameras, and what each command makes of it."""
import json
import math
import re
import struct

from gltf_builder import Gltf, pack
from gltf_harness import GltfTest
from harness import AHEAD, ROOT, SLAB, ProgramTest, ball

WALL = {"id": "wall", "min": [-30, -30, -6], "max": [30, 30, -5], "blocker": True}
BEHIND = ball("behind", 0, 0, -20)
SQUARE = [[-30, -30, -5], [30, -30, -5], [30, 30, -5], [-30, 30, -5]]  # faces the camera
TRIANGLES = [0, 1, 2, 0, 2, 3]
WALLS = ROOT / "scenes/walls.json"


class SolidBoxes(ProgramTest):
    def hides(self, wall=WALL, camera=AHEAD, behind=BEHIND):
        elsewhere = {"id": "elsewhere", "min": [500, 0, 0], "max": [501, 1, 1], "blocker": True}
        scene = self.put("s.json", {"cameras": [camera], "objects": [wall, behind, elsewhere]})
        self.assertTrue(all("behind" in ids for ids in self.visible(scene).values()))
        return not any("behind" in ids for ids in self.visible(scene, "--occlusion").values())

    def test_only_what_is_surely_drawn_blocks(self):
        self.assertTrue(self.hides())
        for doubt in {"blocker": False}, {"padding": 0.01}, {"always_visible": True}, {"max_distance": 99}:
            self.assertFalse(self.hides(WALL | doubt), doubt)
        self.assertTrue(self.hides(WALL | {"layers": 3}, AHEAD | {"layers": 1}))
        self.assertFalse(self.hides(WALL | {"layers": 2}, AHEAD | {"layers": 1}))
        self.assertTrue(self.hides(camera=AHEAD | {"max_distance": 50}))

    def test_a_blocker_that_the_cameras_distance_culls_does_not_block(self):
        camera = AHEAD | {"eye": [0, 0, -20], "max_distance": 5}
        self.assertFalse(self.hides(camera=camera))
        self.assertTrue(self.hides(camera=camera | {"max_distance": 15}))

    def test_an_object_counts_wherever_it_may_be(self):
        self.assertTrue(self.hides(behind=BEHIND | {"padding": 13}))
        self.assertFalse(self.hides(behind=BEHIND | {"padding": 15}))
        self.assertFalse(self.hides(behind=BEHIND | {"always_visible": True}))
        self.assertFalse(self.hides(behind={"id": "behind", "min": [-1e300, 0, -9], "max": [1e300, 1, -8]}))

    def test_kinds_of_camera(self):
        pose = {"position": [0, 0, 0], "target": [0, 0, -1]}
        parallel = {"orthographic": {"width": 9, "height": 9, "near": 0, "far": 50}}
        matrix = {"view_projection": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0], "depth_range": [1, 0]}
        path = [{"position": [x, y, 0], "target": [0, 0, -20]} for x, y in ((0, 0), (3, 0), (3, 3), (0, 1))]
        walk = {"path": path, "perspective": AHEAD["perspective"]}
        for camera in pose | parallel, matrix, walk, walk | {"steps": 1}, walk | {"steps": 7}:
            self.assertTrue(self.hides(camera=camera), camera)
        region = {"region": {"min": [0, 0, 0], "max": [1, 1, 1]}, "max_distance": 50}
        for camera in SLAB, {"path": path} | parallel, region:
            self.assertFalse(self.hides(camera=camera), camera)

    def test_a_step_is_followed_round_its_corners(self):
        path = [{"position": [0, y, 0], "target": [0, 0, -20]} for y in (0, 45, 1)]
        self.assertFalse(self.hides(camera={"path": path, "steps": 1, "perspective": AHEAD["perspective"]}))

    def test_shadow_casters_get_the_frustums_answer(self):
        sun = {"name": "sun", "casters_for": "ahead", "light_direction": "-y"}
        scene = self.put("s.json", {"cameras": [AHEAD, sun], "objects": [WALL, BEHIND]})
        self.assertEqual(self.visible(scene, "--occlusion"), {"ahead": ["wall"], "sun": ["wall", "behind"]})

    def test_trouble(self):
        self.assert_refused(["cull", "--occlusion", ROOT / "scenes/room.json"], "nothing in the scene can block")
        self.assert_refused(["cull", "--occlusion", "--pad", 1, WALLS], "padding")
        self.assert_refused(["convert", self.put("s.json", [BEHIND | {"blocker": True}])], "needs a box")

    def test_files_keep_blockers(self):
        for name in "w.json", "w.fcs":
            self.fcull("convert", WALLS, "-o", name)
            self.assertEqual(self.visible(name, "--occlusion"), {"hall": ["wall-left", "wall-right", "statue"]})
        self.fcull("convert", ROOT / "scenes/room.json", "-o", "r.fcs")
        versions = [struct.unpack_from("<I", (self.folder / name).read_bytes(), 8)[0] for name in ("r.fcs", "w.fcs")]
        self.assertEqual(versions, [1, 2])

    def test_the_same_bytes_however_it_is_run(self):
        self.fcull("gen", "city", "--objects", 4000, "--cameras", 6, "-o", "c.fcs")
        loose, tight = self.visible("c.fcs"), self.visible("c.fcs", "--occlusion", "--threads", 1)
        self.assertLess(sum(map(len, tight.values())), sum(map(len, loose.values())))
        self.assertEqual(self.visible("c.fcs", "--occlusion", "--strategy", "scalar", "--threads", 3), tight)
        union = self.fcull("cull", "c.fcs", "--occlusion", "--format", "ids", "--threads", 2)
        self.assertEqual(set(union.split()), set().union(*tight.values()))
        self.assertIn(f" {sum(map(len, tight.values())):,}  same", self.fcull("verify", "c.fcs", "--occlusion"))


class Reports(ProgramTest):
    def explained(self, name):
        report = self.fcull("explain", WALLS, "--occlusion", "--object", name, "--format", "json")
        return json.loads(report)["cameras"][0]

    def test_explain(self):
        safe, statue = self.explained("safe"), self.explained("statue")["occlusion"]
        self.assertEqual((safe["visible"], safe["verdict"], safe["decided_by"]), (False, "hidden", "occlusion"))
        self.assertEqual(safe["occlusion"], {"sight": "blocked", "blockers": ["wall-right"], "more_blockers": False})
        self.assertEqual((statue["sight"], statue["eye"], statue["point"][2]), ("clear", [0, 1.6, 0], -8))

    def test_check(self):
        self.put("engine.tsv", "hall\twall-left\nhall\twall-right\nhall\tsafe\n")
        report = self.fcull("check", WALLS, "--occlusion", "--against", "engine.tsv", status=1)
        self.assertRegex(report, "dropped statue: .*nothing blocks the line from")
        self.assertRegex(report, 'extra safe: .*hidden behind "wall-right"')
        self.fcull("check", WALLS, "--occlusion", "--max-visible", 3)

    def test_check_as_json(self):
        self.put("engine.tsv", "hall\twall-left\nhall\twall-right\nhall\tsafe\n")
        check = ["check", WALLS, "--against", "engine.tsv", "--format", "json"]
        report = json.loads(self.fcull(*check, "--occlusion", status=1))
        self.assertEqual(report["extra"]["causes"], {"occlusion": 1})
        hall, = report["results"]
        for kind, name in ("dropped", "statue"), ("extra", "safe"):
            found, = hall[kind]
            explained = self.explained(name)
            self.assertEqual((found["id"], found["decided_by"], found["occlusion"]),
                             (name, explained["decided_by"], explained["occlusion"]))
        self.assertNotIn("occlusion", self.fcull(*check, status=1))

    def test_check_does_not_blame_occlusion_for_what_the_frustum_culls(self):
        scene = self.put("s.json", {"cameras": [AHEAD], "objects": [WALL, ball("far", 0, 0, -200)]})
        self.put("engine.tsv", "ahead\twall\nahead\tfar\n")
        report = self.fcull("check", scene, "--occlusion", "--against", "engine.tsv", "--format", "json", status=1)
        self.assertEqual([found["id"] for found in json.loads(report)["results"][0]["extra"]], ["far"])
        self.assertNotIn("occlusion", report)

    def test_plot(self):
        picture = self.fcull("plot", WALLS, "--occlusion")
        self.assertIn("sees 3 of 4", picture)
        self.assertRegex(picture, r'<g class="hidden"[^>]*>\s*<path[^>]*><title>safe<')
        self.assertNotIn(" hidden<", self.fcull("plot", WALLS))
        named = self.fcull("plot", WALLS, "--occlusion", "--object", "safe", "--object", "statue")
        self.assertEqual(set(re.findall(r"<title>(\w+): hidden", named)), {"safe"})

    def test_plot_against(self):
        def marked(last, *options):
            self.put("engine.tsv", f"hall\twall-left\nhall\twall-right\nhall\t{last}\n")
            picture = self.fcull("plot", WALLS, "--against", "engine.tsv", *options)
            return set(re.findall(r"<title>((?:dropped|extra) \w+):", picture))

        self.assertEqual(marked("safe", "--occlusion"), {"dropped statue", "extra safe"})
        self.assertIn("extra safe: hidden", self.fcull("plot", WALLS, "--against", "engine.tsv", "--occlusion"))
        self.assertEqual(marked("statue", "--occlusion"), set())
        self.assertEqual(marked("statue"), {"dropped safe"})

    def test_bench(self):
        bench = ["bench", WALLS, "--occlusion", "--time", 0.001, "--strategy", "simd"]
        stage, = json.loads(self.fcull(*bench, "--format", "json"))["stages"]
        self.assertEqual((stage["objects_tested"], stage["visible"], stage["verified"]), (4, 3, True))
        self.assertGreater(stage["cull_ns_per_camera"], 0)
        self.assertIn("\nocclusion,", self.fcull(*bench, "--format", "csv"))
        self.assertIn("in the frustum", self.fcull(*bench))
        self.put("old.json", self.fcull(*bench, "--format", "json"))
        self.assert_refused([*bench, "--baseline", "old.json"], "does not compare")


def level(points=SQUARE, indices=TRIANGLES, material=None, node=None, **primitive):
    """Node 0 is a wall made of mesh 1. Node 1 is a cube behind it."""
    model = Gltf({"name": "wall", "mesh": 1, **(node or {})}, {"name": "behind", "mesh": 0, "translation": [0, 0, -20]})
    primitive["attributes"] = {"POSITION": points(model) if callable(points) else model.accessor(points)}
    if indices:
        primitive["indices"] = model.accessor([[i] for i in indices], "H")
    if material is not None:
        primitive["material"] = model.add("materials", material)
    model.add("meshes", {"primitives": [primitive]})
    return model


class Triangles(GltfTest):
    def kept(self, model, *options, cameras=(AHEAD,)):
        elsewhere = {"min": [500, 0, 0], "max": [501, 1, 1], "blocker": True}
        others = self.put("others.json", {"cameras": list(cameras), "objects": [elsewhere]})
        return self.visible(self.file(model), others, "--occlusion", *options)

    def hides(self, model):
        return "behind" not in self.kept(model)["ahead"]

    def test_every_way_to_store_them(self):
        def sparse(model):
            return model.accessor([[0, 0, 0]] + SQUARE[1:], sparse={
                "count": 1, "indices": {"bufferView": model.view(b"\0"), "componentType": 5121},
                "values": {"bufferView": model.view(pack(SQUARE[:1]))}})

        def quantised(model):
            view = model.view(pack([p + [0] for p in SQUARE], "b"), byteStride=4)
            return model.accessor(SQUARE, "b", bufferView=view, normalized=True)

        self.assertEqual(self.kept(level()), {"ahead": ["wall"]})
        for model in (level([SQUARE[i] for i in TRIANGLES], None), level(indices=[0, 1, 3, 2], mode=5),
                      level(indices=None, mode=6), level(sparse), level(quantised, node={"scale": [127] * 3}),
                      level(lambda m: m.accessor(SQUARE, bufferView=m.meshopt_view(pack(SQUARE), 12)))):
            self.assertTrue(self.hides(model), model.json)
        self.assertFalse(self.hides(level(indices=TRIANGLES[:3])))

    def test_sides(self):
        back = TRIANGLES[::-1]
        self.assertEqual(self.kept(level(indices=back)), {"ahead": ["behind"]})
        self.assertTrue(self.hides(level(indices=back, material={"doubleSided": True})))
        self.assertTrue(self.hides(level(node={"scale": [-1, 1, 1]})))
        self.assertFalse(self.hides(level(indices=back, node={"scale": [-1, 1, 1]})))

    def test_instances(self):
        for scale, expected in (1, ["wall#0"]), (-1, ["wall#0", "wall#1", "behind"]):
            model = level()
            model.instance(0, TRANSLATION=model.accessor([[0, 0, 0], [0, 0, -30]]),
                           SCALE=model.accessor([[scale, 1, 1], [1, 1, 1]]))
            self.assertEqual(self.kept(model)["ahead"], expected)

    def test_materials(self):
        def having(name, **members):
            return {"extensions": {name: members}}

        for material in ({}, {"alphaMode": "OPAQUE"}, having("KHR_materials_unlit"),
                         having("KHR_materials_transmission")):
            self.assertTrue(self.hides(level(material=material)), material)
        for material in ({"alphaMode": "BLEND"}, {"alphaMode": "MASK"}, having("ADOBE_materials_thin_transparency"),
                         having("KHR_materials_transmission", transmissionFactor=0.1)):
            self.assertEqual(self.kept(level(material=material))["ahead"], ["wall", "behind"], material)
        model = level(material=having("KHR_materials_transmission"))
        model.animate("/materials/0/extensions/KHR_materials_transmission/transmissionFactor", [[0], [1]])
        self.assertFalse(self.hides(model))
        model = level(material={}, **having("KHR_materials_variants", mappings=[{"material": 1, "variants": [0]}]))
        model.add("materials", {"alphaMode": "BLEND"})
        self.assertFalse(self.hides(model))

    def test_an_override_stops_a_mesh_from_blocking(self):
        for name, expected in ("wall", ["wall", "behind"]), ("behind", ["wall"]):
            rules = self.put("o.json", {"overrides": [{"match": name, "never_blocks": True}]})
            self.assertEqual(self.kept(level(), rules)["ahead"], expected)

    def test_nodes_that_may_not_be_there(self):
        def under(parent):
            model = level()
            model.add("nodes", {"children": [0], **parent})
            return model

        shown = {"extensions": {"KHR_node_visibility": {"visible": True}}}
        self.assertTrue(self.hides(under(shown)))
        self.assertFalse(self.hides(under({"extensions": {"KHR_node_visibility": {"visible": False}}})))
        for target, rows in (("/nodes/2/extensions/KHR_node_visibility/visible", [[1], [0]]),
                             ((2, "scale"), [[1, 1, 1], [2, 2, 2]])):
            model = under(shown)
            model.animate(target, rows)
            self.assertFalse(self.hides(model), target)
        for first, lower in (0, 2), (2, 0):
            model = level()
            model.add("nodes", {})
            model.json["nodes"][first]["extensions"] = {"MSFT_lod": {"ids": [lower]}}
            self.assertFalse(self.hides(model))

    def test_what_cannot_be_read_is_tested_by_its_bounds(self):
        for more in {"mode": 1}, {"extensions": {"KHR_draco_mesh_compression": {}}}, {"targets": [{}]}:
            self.assertEqual(self.kept(level(indices=TRIANGLES[::-1], **more))["ahead"], ["wall", "behind"], more)
        model = level()  # its triangles still block, and its lines are seen where they are not
        model.json["meshes"][1]["primitives"].append({"attributes": {"POSITION": 0}, "mode": 1})
        self.assertTrue(self.hides(model))

    def test_the_restart_index_is_no_corner_even_if_there_is_such_a_vertex(self):
        for restart, hides in (65534, True), (65535, False):
            vertices = [SQUARE[0], SQUARE[1]] + [SQUARE[3]] * (restart - 2) + [SQUARE[2]]
            self.assertEqual(self.hides(level(vertices, [0, 1, 2, restart], mode=5)), hides)

    def test_a_bad_index_matters_only_with_the_option(self):
        files = self.file(level(indices=[0, 1, 9])), self.put("c.json", AHEAD)
        self.fcull("cull", *files)
        self.assert_refused(["cull", "--occlusion", *files], "index 9 is past the last vertex")

    def test_primitives_and_prune(self):
        model = level()
        far = {"attributes": {"POSITION": model.accessor([[x, y, -9] for x, y, _ in SQUARE[:3]])}}
        model.json["meshes"][1]["primitives"].append(far)
        self.assertEqual(self.kept(model, "--primitives"), {"ahead": ["wall:0"]})
        self.fcull("prune", "a.gltf", "others.json", "--occlusion", "-o", "b.gltf")
        nodes = json.loads((self.folder / "b.gltf").read_text())["nodes"]
        self.assertEqual(["mesh" in node for node in nodes], [True, False])

    def test_lights_get_the_frustums_answer(self):
        model = level()
        lights = [{"type": "spot", "spot": {"outerConeAngle": 0.5}, "range": 50}, {"type": "point", "range": 50}]
        model.json["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
        for light in 0, 1:
            model.add("nodes", {"extensions": {"KHR_lights_punctual": {"light": light}}})
        self.assertEqual(list(self.kept(model, "--lights", cameras=()).values()), [["wall", "behind"]] * 2)

    def flight(self, heights, interpolation="LINEAR"):
        model = level()
        lens = {"type": "perspective", "perspective": {"yfov": 0.9 * math.pi, "aspectRatio": 1, "znear": 0.01}}
        node = model.add("nodes", {"name": "fly", "camera": model.add("cameras", lens)})
        times = [i / 3 for i in range(len(heights))]
        rows = [[i % 2, y, 0] for i, y in enumerate(heights)]
        if interpolation == "CUBICSPLINE":
            rows = [row for value in rows for row in ([0, 0, 0], value, [0, 0, 0])]
        model.animate((node, "translation"), rows, interpolation, times)
        return model

    def test_flights(self):
        for interpolation in "LINEAR", "STEP":
            self.assertEqual(self.kept(self.flight([0, 9, 2, 20], interpolation), cameras=()), {"fly": ["wall"]})
            self.assertIn("behind", self.kept(self.flight([0, 41, 2, 20], interpolation), cameras=())["fly"])
        self.assertIn("behind", self.kept(self.flight([0, 9, 2], "CUBICSPLINE"), cameras=())["fly"])

    def test_frames(self):
        def frames(model, *options):
            found = self.kept(model, "--fps", 2, *options, cameras=())
            return ["behind" in ids for ids in found.values()]

        self.assertEqual(frames(self.flight([0, 41, 2, 20])), [True, False, False])
        self.assertEqual(frames(self.flight([0, 41, 2, 20]), "--shutter", 0), [False] * 3)
        self.assertEqual(frames(self.flight([0, 9, 2, 50], "CUBICSPLINE"), "--shutter", 0), [False, False, True])

    def test_a_moving_object_is_tested_where_it_is(self):
        model = level()
        model.add("nodes", {"name": "still", "camera": model.add("cameras", {
            "type": "perspective", "perspective": {"yfov": 2, "aspectRatio": 1, "znear": 0.1}})})
        model.animate((1, "translation"), [[0, 0, -20], [0, 0, -3]])
        found = self.kept(model, "--fps", 2, cameras=())
        self.assertEqual(["behind" in ids for ids in found.values()], [False, True, True])
