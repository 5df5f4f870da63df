"""JSON scenes: what each key means, the spellings that are read alike, and the errors."""
import json

from harness import AHEAD, SLAB, ProgramTest, ball

# 90 degrees, square, near 1 and far 3, for OpenGL.
PROJECTION = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0]
BOX = {"min": [-1, -1, -1], "max": [1, 1, 1]}
LENS = {"fov_y_degrees": 90, "aspect": 1, "near": 1, "far": 3}


def moved(x, y=0, z=0):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def rows(matrix):
    return [matrix[row::4] for row in range(4)]


def transposed(matrix):
    return sum(rows(matrix), [])


def rekey(value, spell):
    if isinstance(value, dict):
        return {spell(key): rekey(member, spell) for key, member in value.items()}
    return [rekey(member, spell) for member in value] if isinstance(value, list) else value


class JsonTest(ProgramTest):
    def kept(self, objects, camera=SLAB, *options, **settings):
        scene = self.put("s.json", {"cameras": [camera], "objects": objects, **settings})
        return next(iter(self.visible(scene, *options).values()))

    def refuse(self, content, *words):
        with self.subTest(content=content):
            self.assert_refused(["cull", self.put("s.json", content)], *words)

    def refuse_third_line(self, noun, element, *words):
        """In a list and as JSON Lines, the message has the file, the line and the element's name."""
        text = element if isinstance(element, str) else json.dumps({"name": "it", **element})
        for content in f'{{"{noun}s": [\n\n{text}]}}', f'{json.dumps(SLAB)}\n\n{text}\n':
            self.refuse(content, "s.json:3:", f'{noun} "it"', *words)

    def warnings(self, *arguments):
        return self.run_fcull("cull", *arguments).stderr.decode().splitlines()


class Cameras(JsonTest):
    PROBES = [ball(name, *place, radius=0) for name, place in {
        "in": (10, 0, -2), "edge": (11.9, 1.9, -2), "wide": (12.1, 0, -2), "close": (10, 0, -1.1),
        "near": (10, 0, -0.9), "far": (10, 0, -3.1), "behind": (10, 0, 2)}.items()]
    INSIDE = ["in", "edge", "close"]

    def test_each_form_gives_the_same_frustum(self):
        combined = PROJECTION[:12] + [-10, 0, -3, 0]
        look = {"position": [10, 0, 0], "target": [10, 0, -5]}
        for camera in (
                {"view_projection": combined}, {"view_projection": rows(combined)},
                {"view_projection": {"elements": combined}},
                {"view_projection": transposed(combined), "matrix_layout": "row-major"},
                {"view_projection": rows(transposed(combined)), "matrix_layout": "column-major"},
                {"view": moved(-10), "projection": PROJECTION},
                {"world": moved(10), "projection": PROJECTION},
                {"world": moved(10), "perspective": LENS}, {**look, "projection": PROJECTION},
                {**look, "perspective": LENS},
                {**look, "perspective": {**LENS, "fov_y_degrees": None, "fov_x_degrees": 90}},
                {"world": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1],
                 "perspective": {**LENS, "near": 0.5, "far": 1.5}},
                {"planes": [[0, 0, -7, -7], [0, 0, 1, 3], [-1, 0, -1, 10]]}):
            with self.subTest(camera=camera):
                self.assertEqual(self.kept(self.PROBES, camera, depth_range=[-1, 1]), self.INSIDE)

    def test_depth_range_is_the_cameras_else_the_files_else_the_options(self):
        camera = {"world": moved(10), "projection": PROJECTION}
        self.assertEqual(self.kept(self.PROBES, camera, "--depth-range=0,1"), ["in", "edge"])
        self.assertEqual(self.kept(self.PROBES, camera, "--depth-range=0,1", depth_range=[-1, 1]),
                         self.INSIDE)
        self.assertEqual(self.kept(self.PROBES, {**camera, "depth_range": [-1, 1]}, depth_range=[0, 1]),
                         self.INSIDE)
        self.refuse_third_line("camera", camera, "depth_range")

    def test_ends_of_the_lens(self):
        at = {"world": moved(10)}
        self.assertEqual(self.kept(self.PROBES, {**at, "perspective": {**LENS, "near": 0, "far": None}}),
                         [*self.INSIDE, "near", "far"])
        self.assertEqual(self.kept(self.PROBES, {**at, "orthographic": {"width": 4, "height": 2, "near": -3,
                                                                        "far": 1}}), ["near", "behind"])
        endless = PROJECTION[:10] + [-1, -1, 0, 0, -2, 0]
        self.assertEqual(self.kept(self.PROBES, {**at, "projection": endless}, depth_range=[-1, 1]),
                         [*self.INSIDE, "far"])

    def test_forward_from_the_camera_or_the_file(self):
        camera = {"world": moved(10), "perspective": LENS}
        self.assertEqual(self.kept(self.PROBES, camera, forward="+z"), ["behind"])
        self.assertEqual(self.kept(self.PROBES, {**camera, "forward": [0, 0, -2]}, forward="+z"), self.INSIDE)

    def test_the_eye(self):
        objects = [ball("a", 0, 0, -2, 0, max_distance=2.5)]
        apex = {"view_projection": PROJECTION, "depth_range": [-1, 1]}
        self.assertEqual(self.kept(objects, apex), ["a"])
        self.assertEqual(self.kept(objects, {**apex, "eye": [0, 0, 1]}), [])
        self.assertEqual(self.kept(objects, {**apex, "eye": [0, 0, 1], "eye_radius": 1}), ["a"])
        self.refuse({"cameras": [SLAB], "objects": objects}, "slab", "eye")

    def test_errors(self):
        for camera, cause in (
                ({"view_projection": [0] * 16, "depth_range": [0, 1]}, "singular"),
                ({"view": transposed(moved(3)), "perspective": LENS}, "transposed"),
                ({"view": moved(3), "projection": transposed(PROJECTION)}, "transposed"),
                ({"view": moved(3)[:15], "perspective": LENS}, "16 numbers, not 15"),
                ({"view": moved(3), "world": moved(3), "perspective": LENS}, "exactly one"),
                ({"position": [0, 0, 0], "target": [0, 5, 0], "perspective": LENS}, "parallel"),
                ({"world": moved(0), "perspective": {**LENS, "near": -1}}, "near"),
                ({"world": moved(0), "perspective": {**LENS, "far": 1}}, "far"),
                ({"world": moved(0), "perspective": {**LENS, "fov_y_degrees": 180}}, "field of view"),
                ({"world": moved(0), "perspective": {**LENS, "far": None, "fra": 3}}, 'mean "far"'),
                ({"planes": []}, "1 to 32"), ({"planes": [[1, 0, 0, 0]] * 33}, "1 to 32"),
                ({"planes": [[0, 0, 0, 1]]}, "not zero"),
                ({"planes": SLAB["planes"], "max_distance": 5}, "eye"),
                ({"planes": SLAB["planes"], "depth_range": [1, 1]}, "different")):
            self.refuse_third_line("camera", camera, cause)

    def test_a_misspelt_form_gets_a_suggestion_even_outside_a_list(self):
        camera = {"plaens": SLAB["planes"]}
        self.refuse({"cameras": [camera]}, "cameras[0]", 'mean "planes"')
        self.refuse(camera, 'mean "planes"')


class Objects(JsonTest):
    def test_bounds(self):
        quarter_turn = {"rotation": [0, 0, 1, 1], "translation": [8, 0, 0]}
        cases = {
            "touching": ({"center": [6, 0, 0], "radius": 1}, True),
            "point": ({"min": [5, 0, 0], "max": [5, 0, 0]}, True),
            "endless": ({"min": [-1.7976931348623157e308] * 3, "max": [1.7976931348623157e308] * 3}, True),
            "box out": ({"center": [7, 0, 0], "half_extents": [1, 9, 9], "radius": 9}, False),
            "sphere out": ({"center": [7, 0, 0], "half_extents": [9, 9, 9], "radius": 1}, False),
            "moved": ({**BOX, "transform": moved(7)}, False),
            "rows": ({**BOX, "transform": rows(moved(7))}, False),
            "layout": ({**BOX, "transform": transposed(moved(7)), "matrix_layout": "row-major"}, False),
            "padded": ({**BOX, "transform": moved(7), "padding": 1}, True),
            "turned in": ({**BOX, "transform": {**quarter_turn, "scale": [1, 4, 1]}}, True),
            "ellipsoid": ({"center": [0, 0, 0], "radius": 1,
                           "transform": {**quarter_turn, "scale": [4, 1, 4]}},
                          False),
            "always": ({"center": [70, 0, 0], "radius": 1, "always_visible": True}, True),
            "no layer": ({"always_visible": True, "layers": 0}, False),
        }
        self.assertEqual(self.kept([{"id": name, **keys} for name, (keys, _) in cases.items()]),
                         [name for name, (_, seen) in cases.items() if seen])

    def test_layers_and_distances(self):
        objects = [ball("fine", 0, 0, -10, max_distance=10), ball("coarse", 0, 0, -10, min_distance=10),
                   ball("other", 0, 0, -10, layers=1), ball("top", 0, 0, -10, layers=-2147483648),
                   ball("reaching", 0, 0, -21), ball("beyond", 0, 0, -21.5)]
        self.assertEqual(self.kept(objects, {**AHEAD, "layers": 0x80000002, "max_distance": 20}),
                         ["coarse", "top", "reaching"])

    def test_empty_marks_warn_once(self):
        objects = [ball("a", 0, radius=-1), {"min": [3.4028235e38] * 3, "max": [-3.4028235e38] * 3}]
        self.assertEqual(self.kept(objects), [])
        self.assertEqual(len(self.warnings("s.json")), 1)

    def test_errors(self):
        sphere = {"center": [0, 0, 0], "radius": 1}
        for keys, cause in (
                ({}, "no bounds"), ({"min": [0, 2, 0], "max": [1, 1, 1]}, "min.y"),
                ({"min": [0, 0, 0]}, "max"),
                ({**sphere, "radius": -2}, "negative"), ({**sphere, "radius": None}, "null"),
                ({**sphere, "radius": "1"}, "quotes"), ({**sphere, "center": [0, None, 0]}, "null"),
                ({**sphere, "center": [0, 0]}, "3 numbers"),
                ({**sphere, "center": {"x": 0, "y": 0}}, "center.z"),
                ({**sphere, "half_extents": [1, -1, 1]}, "negative"), ({**BOX, "padding": -1}, "negative"),
                ({**BOX, "layers": 2 ** 32}, "32-bit"), ({**BOX, "always_visible": "no"}, "true or false"),
                ({**BOX, "transform": PROJECTION}, "projective"),
                ({**BOX, "transform": transposed(moved(1))}, "transposed"),
                ({**BOX, "transform": {"rotation": [0, 90, 0]}}, "quaternion"),
                ({**BOX, "transform": {"offset": [1, 0, 0]}}, "offset"),
                ({**BOX, "asset": "a\nb"}, "control"),
                ({**BOX, "raduis": 1}, 'mean "radius"'),
                ({**sphere, "extent": [1, 1, 1]}, 'mean "half_extents"'),
                ({**sphere, "mni": [0, 0, 0]}, 'mean "min"'), ({**sphere, "centre": [0, 0, 1]}, "twice"),
                ({"bounds": {**BOX, "rotation": [0, 1, 0, 1]}}, "seems to place"),
                ({"bounds": {**BOX, "transform": moved(9)}}, "seems to place"),
                *(({**BOX, key: [1, 0, 0]}, f'"{key}" seems to place') for key in (
                    "position", "matrix", "matrixWorld", "rotation", "scale", "local_position",
                    "orientation"))):
            self.refuse_third_line("object", keys, cause)
        self.refuse_third_line("object", '{"id": null, "name": "it", "radius": 1, "radius": 2}', "twice")
        self.refuse_third_line("object", '{"id": "it", "always_visible": true, '
                               '"transform": {"elements": [], "elements": [1]}}', "twice")

    def test_an_error_is_at_the_line_of_its_key(self):
        self.refuse('{"objects": [{"always_visible": true},\r\n{"min": [0,0,0],\r\n "max": [1,1]}]}',
                    "s.json:3:9", "objects[1]")


class UnknownKeys(JsonTest):
    LOOK = {"position": [0, 0, 0], "target": [0, 0, -1], "perspective": LENS}

    def test_keys_that_would_change_an_object_are_refused(self):
        for key, value in {
                "children": [BOX], "parts": {"list": [BOX]}, "parent": 0, "parentId": "car",
                "pos": [9, 0, 0], "worldPos": {"x": 9, "y": 0, "z": 0}, "pos_x": 9, "x": 9,
                "offset": "(9, 0, 0)", "xform": moved(9), "anything": rows(moved(9)),
                "m_LocalScale": [2, 2, 2], "RelativeRotation": {"Yaw": 90}, "rotation_euler": [0, 1, 0],
                "extra_cull_margin": 2, "BoundsScale": 2, "visibility_range_end": 9, "layerMask": 2,
                "LOCALPOSITION": [9, 0, 0], "matrixworld": moved(9),
                "alwaysSelectAsActiveMesh": True, "visible": False, "hide_render": True}.items():
            self.refuse_third_line("object", {**BOX, key: value}, f'"{key}"')

    def test_keys_that_would_change_a_camera_or_the_scene_are_refused(self):
        for key, value in {"far": 2, "fov": 30, "roll": 10, "parent": "rig", "cullingMask": 1,
                           "h_offset": 1, "children": [self.LOOK]}.items():
            self.refuse_third_line("camera", {**self.LOOK, key: value}, f'"{key}"')
        for key in "zfar", "max_distance", "left":
            self.refuse_third_line("camera", {**self.LOOK, "perspective": {**LENS, key: 2}}, f'"{key}"')
        point = {"position": [0, 0, 0], "target": [0, 0, -1]}
        self.refuse_third_line("camera", {"path": [point, {**point, "yaw": 9}], "perspective": LENS}, '"yaw"')
        for key, value in {"props": [BOX], "transform": moved(9), "upAxis": "Z", "padding": 1}.items():
            self.refuse({"cameras": [SLAB], "objects": [BOX], key: value}, f'"{key}"')

    def test_a_later_value_is_judged_too(self):
        self.refuse({"objects": [{**BOX, "pos": [0, 0, 0]}, {**BOX, "pos": [0, 9, 0]}]}, "objects[1]")

    def test_a_slip_is_judged_for_each_kind_of_lens(self):
        flat = {"world": moved(0), "orthographic": {"height": 1, "near": 0, "widht": 9}}
        self.refuse({"cameras": [{**self.LOOK, "perspective": {**LENS, "widht": 9}}, flat]}, 'mean "width"')

    def test_harmless_keys_load(self):
        more = {"colour": [1, 0, 0], "material": {"offset": [1, 2]}, "uv_offset": [1, 1], "tags": ["a"],
                "comment": "\0 \ud800", "children": [], "parent": None, "visible": True, "kind": "wall",
                "xform": moved(0), "scaling": [1, 1, 1], "shadowsEnabled": False, "frustumCulled": True}
        camera = {"world": moved(0), "projection": PROJECTION, "depth_range": [-1, 1], "fov": 90, "far": 3}
        self.assertEqual(self.kept([ball("a", 0, 0, -2, **more), ball("b", 99, **more)], camera,
                                   units="m", world="level 1", extent=BOX), ["a"])

    def test_frustum_culled_is_read(self):
        self.assertEqual(self.kept([ball("sky", 99, frustumCulled=False), ball("b", 99)]), ["sky"])

    def test_harmless_repeats(self):
        objects = '"objects": [{"id": "a", "center": [0, 0, 0], "radius": 1, "radius": 1.0, "n": 1, "n": 2}]'
        scene = self.put("s.json", f'{{{objects}, "cameras": [{json.dumps(SLAB)}], {objects}}}')
        self.assertEqual(self.visible(scene), {"slab": ["a"]})

    def test_poses_from_vision_tools(self):
        for content in (
                {"camera_angle_x": 0.7, "frames": [{"file_path": "a", "transform_matrix": rows(moved(1))}]},
                [{"id": 0, "width": 8, "height": 6, "position": [1, 2, 3], "fx": 9, "fy": 9}],
                {"class_name": "PinholeCameraTrajectory", "parameters": [{"extrinsic": moved(1)}]},
                {"cameras": [{"model": "PINHOLE"}], "images": [{"qvec": [1, 0, 0, 0], "tvec": [1, 2, 3]}]}):
            self.refuse(content, "vision tool")

    def test_matrices_of_other_shapes(self):
        for matrix, cause in ((moved(1)[:12], "3x4"), (rows(moved(1))[:3], "3x4"), ([1] * 9, "3x3"),
                              ([moved(1)], "1 nested row"), ([*rows(moved(1))[:3], [0, 1]], "each row"),
                              (rows(transposed(moved(1))), "nested lists were read as rows")):
            self.refuse_third_line("object", {**BOX, "transform": matrix}, cause)


class Ids(JsonTest):
    def test_defaults_and_repeats_follow_the_joined_scene(self):
        first = self.put("a.json",
                         {"objects": [ball("a", 0), ball("", 0), ball("a~2", 0)], "cameras": [SLAB]})
        second = {"objects": [ball("a", 0), {**BOX, "name": "n"}, {**BOX, "id": "i", "name": "n"}, BOX,
                              ball(2 ** 64 + 1, 0), ball(-7, 0), ball("6", 0), ball("門\U0001F332", 0)],
                  "cameras": [SLAB, {**SLAB, "name": ""}]}
        ids = ["a", "1", "a~2", "a~3", "n", "i", "6", "18446744073709551617", "-7", "6~2", "門\U0001F332"]
        self.assertEqual(self.visible(first, self.put("b.json", second)),
                         {"slab": ids, "slab~2": ids, "2": ids})
        self.assertEqual(len(self.warnings(first, "b.json")), 2)
        self.assertEqual(self.fcull("cull", first, "-", input=json.dumps(second).encode()),
                         self.fcull("cull", first, "b.json"))

    def test_bad_ids(self):
        for name, cause in (1.5, "integer"), (True, "integer"), ("a\tb", "control"), ("x" * 5000, "limit"):
            self.refuse({"objects": [ball(name, 0)]}, "s.json:1", cause)

    def test_settings_stay_in_their_file(self):
        first = self.put("a.json", {"matrix_layout": "row-major", "depth_range": [0, 1], "cameras": [SLAB]})
        second = self.put("b.json", {"objects": [{**BOX, "transform": moved(1)}],
                                     "cameras": [{"name": "b", "view_projection": PROJECTION}]})
        self.assertEqual(self.visible(first, second, "--camera", "slab"), {"slab": ["0"]})
        self.assert_refused(["cull", first, second], "b.json:1", "depth_range")


class Spellings(JsonTest):
    CAMERAS = [{"name": "c", "view_projection": PROJECTION, "max_distance": 9}]
    OBJECTS = [{"id": "in", "center": [0, 0, -2], "half_extents": [1, 1, 1]}, ball("out", 9, 0, -2),
               {"id": "sky", "always_visible": True}]
    CLEAN = {"depth_range": [-1, 1], "cameras": CAMERAS, "objects": OBJECTS}

    def test_they_read_as_the_clean_file_without_a_warning(self):
        text = json.dumps(self.CLEAN, indent=1)
        lines = [json.dumps(value) for value in [*self.OBJECTS, *self.CAMERAS, {"depth_range": [-1, 1]}]]
        columns = dict.fromkeys(["asset", "transform", "padding", "layers", "position", "extras"])
        for content in (
                rekey(self.CLEAN, str.upper), rekey(self.CLEAN, lambda key: key.title().replace("_", "")),
                rekey(self.CLEAN, lambda key: key.replace("_", "-")),
                text.replace("center", "centre").replace("half_extents", "extents"),
                text.replace('"id"', '"\\u0069d"').replace("-2,", "-0.2E+1,"),
                "\ufeff" + text.replace("\n", "\r\n"), dict(reversed(self.CLEAN.items())),
                json.dumps(self.CLEAN).replace("[0, 0, -2]", '{"Z": -2, "x": 0, "y": 0}'),
                {**self.CLEAN, "up": None, "extras": {"objects": 1},
                 "objects": [{**columns, **value} for value in self.OBJECTS]},
                "\n".join(lines), "\r\n\r\n".join(lines) + "\r\n", f"[{','.join(lines)}]"):
            with self.subTest(content=content):
                self.assertEqual(self.visible(self.put("s.txt", content), "--strict"), {"c": ["in", "sky"]})

    def test_unknown_keys_warn_once_each_and_fail_under_strict(self):
        more = {"height": 2, "game": "x", "region": "north", "planes": None}
        lines = [SLAB, *(ball(i, 0, **more) for i in range(3))]
        scene = self.put("s.jsonl", "\n".join(map(json.dumps, lines)))
        self.assertEqual(self.visible(scene), {"slab": ["0", "1", "2"]})
        for key, warning in zip(more, self.warnings(scene), strict=True):
            self.assertIn(f's.jsonl: unknown key "{key}"', warning)
        self.assert_refused(["cull", scene, "--strict"], "height")

    def test_broken_files(self):
        text = json.dumps(self.CLEAN)
        for content, cause in (
                ("", "empty"), (text[:-9], "s.json:1"), (text[:-1], "truncated"),
                (text + "\n7", "s.json:2:1"),
                (text + "\n" + text, "second scene"), (text.encode("utf-16"), "iconv"),
                (text.encode("utf-16-le"), "UTF-16"),
                (text.replace("sky", "sk\xff").encode("latin-1"), "UTF-8"),
                (text.replace("sky", "C:\\users"), "escape"), (text.replace("sky", "\\ud800"), "escape"),
                (text.replace("9}", "NaN}"), "NaN"), (text.replace("9}", "9,}"), "comma"),
                ("// level\n" + text, "comments"), ('{"objects": [], "Objects": [{}]}', "twice"),
                ('{"up": "y", "objects": [], "up": "z"}', "twice"), ('{"objects": {}}', "list"),
                ('{"objects": nullish}', "not valid JSON"), ('{"objects": [3]}', "objects[0]"),
                ({"objets": self.OBJECTS}, 'mean "objects"'),
                ({"camera": SLAB, "objects": []}, 'mean "cameras"'),
                ('{"extras": ' + "[" * 300 + "]" * 300 + "}", "limit")):
            self.refuse(content, "s.json", cause)

    def test_a_bad_file_leaves_the_output_alone(self):
        self.put("out.tsv", "old")
        self.assert_refused(["cull", self.put("a.json", self.CLEAN), "-", "-o", "out.tsv"], "radius",
                            input=b'{"center": [0, 0, 0]}')
        self.assertEqual((self.folder / "out.tsv").read_text(), "old")
