"""Cameras: each engine's axes, lens shift, unusable cameras, and what a camera's name means."""
import json
import math
import random

from harness import AHEAD, ROOT, SLAB, ProgramTest, ball

NEAR, FAR = 1, 50
# The picture's edges at distance 1. It is off-centre both ways, so that a mirror image differs.
LEFT, RIGHT, BOTTOM, TOP = -0.2, 0.8, -0.5, 0.1
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def scaled(vector, factor):
    return tuple(factor * v for v in vector)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def cross(a, b):
    return tuple(a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3))


def unit(vector):
    return scaled(vector, 1 / math.hypot(*vector))


def mix(weights, vectors):
    return tuple(dot(weights, column) for column in zip(*vectors))


def apply(matrix, point):
    return [dot(row, point) for row in matrix]


def axis_name(axis):
    return ("+" if sum(axis) > 0 else "-") + "xyz"[[abs(v) for v in axis].index(1)]


def projection(perspective, looks_along, depth_range, top=1, ndc_top=1):
    """Rows of a matrix for a space that looks along +z or -z, and has its top at +y or -y."""
    near_z, far_z = depth_range
    size = 1 if perspective else 20
    x = [2 / (RIGHT - LEFT) / size, 0, 0, 0]
    y = [0, 2 / (TOP - BOTTOM) / size * top * ndc_top, 0, 0]
    centre = -(RIGHT + LEFT) / (RIGHT - LEFT), -(TOP + BOTTOM) / (TOP - BOTTOM) * ndc_top
    if perspective:
        x[2], y[2] = scaled(centre, looks_along)
        slope = (far_z * FAR - near_z * NEAR) / (FAR - NEAR)
        return [x, y, [0, 0, slope * looks_along, (near_z - slope) * NEAR], [0, 0, looks_along, 0]]
    x[3], y[3] = centre
    slope = (far_z - near_z) / (FAR - NEAR)
    return [x, y, [0, 0, slope * looks_along, near_z - slope * NEAR], [0, 0, 0, 1]]


# The camera's own right, up and forward, then how its projection is made.
CONVENTIONS = {
    "OpenGL": (X, Y, scaled(Z, -1), dict(looks_along=-1, depth_range=[-1, 1])),
    "Vulkan": (X, Y, scaled(Z, -1), dict(looks_along=-1, depth_range=[0, 1], ndc_top=-1)),
    "Vulkan, y down": (X, scaled(Y, -1), Z, dict(looks_along=1, depth_range=[0, 1], top=-1, ndc_top=-1)),
    "Direct3D": (X, Y, Z, dict(looks_along=1, depth_range=[0, 1])),
    "Unity": (X, Y, Z, dict(looks_along=-1, depth_range=[-1, 1])),
    "Unreal": (Y, Z, X, dict(looks_along=1, depth_range=[1, 0])),
    "OpenCV": (X, scaled(Y, -1), Z, dict(looks_along=-1, depth_range=[-1, 1])),
}


def shifted_lens(perspective):
    width, height = RIGHT - LEFT, TOP - BOTTOM
    common = {"near": NEAR, "far": FAR, "shift": [(RIGHT + LEFT) / 2 / width, (TOP + BOTTOM) / 2 / height]}
    if perspective:
        return {"perspective": {"fov_y_degrees": math.degrees(2 * math.atan(height / 2)),
                                "aspect": width / height, **common}}
    return {"orthographic": {"width": 20 * width, "height": 20 * height, **common}}


class Conventions(ProgramTest):
    def check(self, right, up, forward, style, perspective, rng):
        # The engine's pose is a rotation that takes its forward to the sight and its up toward the world's.
        eye = tuple(rng.uniform(-9, 9) for _ in range(3))
        sight = unit([rng.gauss(0, 1) for _ in range(3)])
        side = unit(cross(sight, up))
        own, turned = (cross(forward, up), up, forward), (side, cross(side, sight), sight)
        columns = [mix(apply(own, axis), turned) for axis in (X, Y, Z)]
        world = [*([*row, e] for row, e in zip(zip(*columns), eye)), [0, 0, 0, 1]]
        view = [*([*column, -dot(column, eye)] for column in columns), [0, 0, 0, 1]]

        matrix = projection(perspective, **style)
        lens_axes = right, scaled(up, style.get("top", 1)), scaled(forward, style["looks_along"])
        objects, expected = [], []
        while len(objects) < 150:
            local = mix([rng.uniform(-25, 25), rng.uniform(-15, 15), rng.uniform(-5, 55)], (right, up, forward))
            x, y, z, w = apply(matrix, [*apply(lens_axes, local), 1])
            low, high = sorted(style["depth_range"])
            margins = [w - abs(x), w - abs(y), z - low * w, high * w - z]
            if min(map(abs, margins)) > 1e-3:
                objects.append(ball(str(len(objects)), *apply(world, [*local, 1])[:3], radius=0))
                expected += [objects[-1]["id"]] * (min(margins) > 0)
        self.assertGreater(len(expected), 5)

        look_at = {"position": eye, "target": mix((1, 3), (eye, sight))}
        poses = {"view": {"view": view}, "world": {"world": world}, "target": look_at,
                 "path": {"path": [look_at, look_at]}}
        forms = {"matrix": {"projection": matrix, "depth_range": style["depth_range"]},
                 "lens": shifted_lens(perspective)}
        axes = {"forward": axis_name(forward), "up": axis_name(up)}
        cameras = [{"name": f"{form} {pose}", **forms[form], **poses[pose], **axes} for form in forms for pose in poses]
        if lens_axes == (X, Y, Z):  # such a projection needs no forward beside a matrix
            cameras += [{"name": f"bare {pose}", **forms["matrix"], **poses[pose]} for pose in ("view", "world")]
        if lens_axes == (X, Y, Z) and up == Y:
            cameras += [{"name": f"bare {pose}", **forms["matrix"], **poses[pose]} for pose in ("target", "path")]
        self.put("scene.json", {"cameras": cameras, "objects": objects})
        self.fcull("convert", "scene.json", "-o", "scene.fcs")
        for file in ("scene.json", "scene.fcs"):
            found = self.visible(file)
            self.assertEqual(len(found), len(cameras))
            for name, ids in found.items():
                self.assertEqual(ids, expected, (file, name))

    def test_every_pose_form_in_every_convention(self):
        for name, convention in CONVENTIONS.items():
            for perspective in (True, False):
                with self.subTest(name, perspective=perspective):
                    self.check(*convention, perspective, random.Random(name))


IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
UNITY_IDENTITY = {f"e{row}{column}": int(row == column) for row in range(4) for column in range(4)}
UNREAL_IDENTITY = {f"{row}Plane": {column: int(row == column) for column in "xyzw"} for row in "xyzw"}
LENS = {"perspective": AHEAD["perspective"]}
OPENGL = {"projection": projection(True, -1, [-1, 1]), "depth_range": [-1, 1]}
AROUND = [ball("+x", 20), ball("-x", -20), ball("+z", 0, 0, 20), ball("-z", 0, 0, -20)]


class CameraTest(ProgramTest):
    def scene(self, *cameras, objects=AROUND, **settings):
        return self.put("scene.json", {**settings, "cameras": cameras, "objects": objects})

    def sees(self, camera, **more):
        return self.visible(self.scene({"name": "c", **camera}, **more))["c"]

    def refused(self, camera, *words, **more):
        self.assert_refused(["cull", self.scene(camera, **more)], *words)


class Forward(CameraTest):
    def test_a_files_forward_beside_view_and_projection(self):
        self.assertEqual(self.sees({**OPENGL, "view": IDENTITY}, forward="+z", up="-y"), ["+z"])
        self.assertEqual(self.sees({**OPENGL, "view": IDENTITY}, forward="-z", up="+z"), ["-z"])
        self.assertEqual(self.sees({**OPENGL, "view": UNITY_IDENTITY}, forward="+z"), ["-z"])
        self.assertEqual(self.sees({**OPENGL, "worldToCameraMatrix": IDENTITY}, forward="+z"), ["-z"])
        self.assertEqual(self.sees({**OPENGL, "view": UNITY_IDENTITY, "forward": "+z"}), ["+z"])
        self.refused({**OPENGL, "view": IDENTITY}, "the file's forward", forward="+z")

    def test_a_unity_scene_that_the_first_release_converted(self):
        """Its `convert` put the file's forward on each camera, where a view matrix did not need it."""
        for ending in ("json", "fcs"):
            stored = ROOT / f"tests/fixtures/converted-unity-1.{ending}"
            self.assertEqual(self.visible(stored), {"c": ["ahead"]})
            self.assertEqual(self.fcull("cull", "-", input=self.fcull("convert", stored).encode()),
                             "c\tahead\n")
        self.assertEqual(self.sees({**OPENGL, "view": IDENTITY, "forward": [0, 0, 1]}), ["+z"])

    def test_unreals_matrices(self):
        for camera in ({**LENS, "world": UNREAL_IDENTITY}, {**LENS, "view": UNREAL_IDENTITY},
                       {**OPENGL, "world": UNREAL_IDENTITY}):
            self.refused(camera, "Unreal", "forward")
        wide = {"perspective": {"fov_x_degrees": 90, "aspect": 4, "near": 1}, "world": UNREAL_IDENTITY}
        objects = [ball("beside", 20, 15, 0), ball("above", 20, 0, 15)]
        self.assertEqual(self.sees({**wide, "forward": "+x"}, objects=objects), ["beside"])

    def test_beside_a_target(self):
        self.assertEqual(self.sees({**LENS, "position": [0, 0, 0], "target": [9, 0, 1], "forward": [0.994, 0, 0.11]}),
                         ["+x"])
        self.refused({**AHEAD, "forward": [0.6, 0, 0.8]}, "forward does not point")
        unsure = {"position": [0, 0, 0], "target": [1, 0, 0], "forward": "+z", "up": "+z"}
        self.assertEqual(self.sees({**LENS, **unsure}), ["+x"])
        self.refused({**OPENGL, **unsure}, "Unity's or OpenCV's")


class Keys(CameraTest):
    def test_a_max_distance_of_zero(self):
        self.assertEqual(self.sees({**AHEAD, "name": "c", "max_distance": 0}), ["-z"])
        self.assertEqual(self.sees({"planes": SLAB["planes"], "max_distance": 0}), ["+z", "-z"])
        self.assertEqual(self.sees({"region": {"min": [0, -1, -1], "max": [30, 1, 1]}, "max_distance": 0}), ["+x"])

    def test_other_tools_shifts_are_refused_unless_they_do_nothing(self):
        for key, value, harmless in (("shift_x", 0.1, 0), ("lensShift", {"x": 0, "y": 0.2}, {"x": 0, "y": 0}),
                                     ("filmOffset", 3, 0), ("zoom", 2, 1)):
            self.refused({**AHEAD, key: value}, key, "not read")
            self.refused({**AHEAD, "perspective": {**AHEAD["perspective"], key: value}}, key, "not read")
            self.assertEqual(self.sees({**AHEAD, "name": "c", key: harmless}), ["-z"])
        self.refused({**AHEAD, "shift": [0.1, 0]}, "belongs inside")

    def test_other_ways_to_bank_or_zoom_a_path_are_refused(self):
        point = {"position": [0, 0, 0], "target": [0, 0, -1]}
        for key, value, cause in (("fov", 30, "fov_y_degrees"), ("roll", 10, "own up"), ("up", [0, 0, 1], "parallel"),
                                  ("fov_x_degrees", 30, "same key"), ("fov_y_degrees", 180, "between")):
            self.refused({**LENS, "path": [point, {**point, key: value}]}, "path[1]", cause)
        columns = {"positions": [point["position"]] * 2, "targets": [point["target"]] * 2}
        for key in ("fovs", "up"):
            self.refused({**LENS, "path": {**columns, key: [30, 90]}}, key, "list of waypoints")

    def test_plane_roles(self):
        info = json.loads(self.fcull("info", "--format=json", self.scene({**SLAB, "plane_roles": ["left", "other"]})))
        self.assertEqual([plane["name"] for plane in info["cameras"][0]["planes"]], ["left", "plane 2"])
        self.refused({**SLAB, "plane_roles": ["left"]}, "one entry for each plane")
        self.refused({**SLAB, "plane_roles": ["left", "starboard"]}, "role is left, right")


class Aspect(CameraTest):
    def test_an_orthographic_lens_with_one_side(self):
        objects = [ball("beside", 15, 0, -20), ball("above", 0, 15, -20)]
        for side, aspect, seen in (("height", "2", "beside"), ("width", "1:2", "above")):
            scene = self.scene({"name": "c", "world": IDENTITY, "orthographic": {side: 20, "near": 0}}, objects=objects)
            self.assertEqual(self.visible(scene, "--aspect", aspect), {"c": [seen]})
            self.assert_refused(["cull", scene], "--aspect")

    def test_a_selected_cameras_own_aspect_is_warned_of(self):
        unstated = {"name": "open", "world": IDENTITY, "perspective": {"fov_y_degrees": 60, "near": 1}}
        scene = self.scene(unstated, AHEAD, SLAB)
        self.assertIn(b'--aspect 2 does not apply to camera "ahead", which has its own of 1',
                      self.run_fcull("cull", scene, "--aspect=2").stderr)
        self.assert_refused(["cull", scene, "--aspect=2", "--strict"], "--strict")
        self.assertEqual(self.run_fcull("cull", scene, "--aspect=2", "--camera=open", "--camera=slab").stderr, b"")
        self.assertEqual(self.run_fcull("cull", scene, "--aspect=1").stderr, b"")


class Unusable(CameraTest):
    def test_it_stops_only_a_job_that_selects_it_and_survives_convert(self):
        causes = {"flat": "singular", "still": "target equals position", "sun": 'viewer "flat"', "marked": "no lens",
                  "unreal": "forward"}
        self.scene({"name": "flat", **LENS, "world": [0] * 15 + [1]},
                   {"name": "still", **LENS, "path": [{"position": [0, 0, 0], "target": [0, 0, 0]}] * 3},
                   {"name": "sun", "casters_for": "flat", "light_direction": [0, -1, 0]},
                   {"name": "marked", "unusable": "no lens"}, {"name": "unreal", **LENS, "world": UNREAL_IDENTITY},
                   {**LENS, "world": IDENTITY})
        self.fcull("convert", "scene.json", "-o", "scene.fcs")
        self.fcull("convert", "scene.fcs", "-o", "again.json")
        for file in ("scene.json", "scene.fcs", "again.json"):
            self.assertEqual(self.visible(file, "--camera=5", "--strict"), {"5": ["-z"]})
            self.assert_refused(["cull", file], 'camera "flat"')
            for name, cause in causes.items():
                self.assert_refused(["cull", file, "--camera", name], f'camera "{name}"', cause)


class Names(CameraTest):
    def setUp(self):
        super().setUp()
        points = [{"position": [0, 0, z], "target": [0, 0, z - 1]} for z in range(3)]
        self.cameras = [{**AHEAD, "name": "main"}, {"name": "fly", "group": "shot", **LENS, "path": points},
                        {**AHEAD, "name": "main", "target": [1, 0, 0]}, {**AHEAD, "name": "last", "group": "shot"}]

    def test_what_a_name_selects(self):
        scene = self.scene(*self.cameras)
        for name, chosen in (("main", ["main", "main~2"]), ("main~2", ["main~2"]), ("[m]ain", ["main"]),
                             ("fly", ["fly/0", "fly/1"]), ("fly/1", ["fly/1"]), ("shot", ["fly/0", "fly/1", "last"])):
            self.assertEqual(list(self.visible(scene, "--camera", name, "--camera", name)), chosen)
        self.assert_refused(["cull", scene, "--camera=main", "--camera=sho"], 'no camera matches "sho"')

    def test_casters_for_means_every_member(self):
        def sun(name, viewer, **more):
            return {"name": name, "casters_for": viewer, "light_direction": [0, -1, 0], **more}
        objects = [ball("over -z", 0, 500, -20), ball("over +x", 20, 500, 0)]
        scene = self.scene(sun("a", "main"), sun("b", "shot", group="shot"), sun("c", "main~2"), sun("d", "a/1"),
                           *self.cameras, objects=objects)
        self.assertEqual(self.visible(scene, *(f"--camera={name}" for name in "abcd")),
                         {"a/0": ["over -z"], "a/1": ["over +x"], "b/0": ["over -z"], "b/1": ["over -z"],
                          "b/2": ["over -z"], "c": ["over +x"], "d": ["over +x"]})
        self.assert_refused(["cull", self.scene(AHEAD, sun("a", "ahead"), sun("a", "ahead"), sun("b", "a"))], "several")
