"""Scenes as Unity, Unreal and three.js serialise them. Each has a camera at x = 100 with a 90 degree
view, near 1 and far 50, in the engine's own axes."""
from harness import SLAB, ProgramTest

OPENGL = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -51 / 49, -100 / 49], [0, 0, -1, 0]]
LENS = {"fov_y_degrees": 90, "aspect": 1, "near": 1, "far": 50}


def xyz(*values):
    return dict(zip("xyzw", values))


def placed(x, z_scale=1):
    """As printed on paper."""
    return [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, z_scale, 0], [0, 0, 0, 1]]


def unity(rows, letter="e"):
    return {f"{letter}{r}{c}": rows[r][c] for r in range(4) for c in range(4)}


def unreal(*rows):
    """Unreal's own rows, which row vectors multiply."""
    return {f"{axis}Plane": xyz(*row) for axis, row in zip("xyzw", rows)}


def three(rows):
    return {"elements": [rows[r][c] for c in range(4) for r in range(4)]}


class Engines(ProgramTest):
    def assert_all_see(self, expected, cameras, objects, **settings):
        scene = self.put("scene.json", {"cameras": cameras, "objects": objects, **settings})
        self.assertEqual(list(self.visible(scene, "--strict").values()), [expected] * len(cameras))

    def test_unity(self):
        local = {"m_Center": xyz(0, 0, 10), "m_Extent": xyz(1, 1, 1)}
        objects = [
            {"name": "ahead", "bounds": local, "transform": unity(placed(100))},
            {"name": "behind", "bounds": local, "transform": unity(placed(100, -1))},
            {"name": "field", "bounds": {"m_Center": xyz(100, 0, -1), "m_Extents": xyz(1, 1, 3)}},
            {"name": "size", "bounds": {"center": xyz(100, 0, -1), "size": xyz(1, 1, 3)}},
            {"name": "trs", "bounds": local, "transform": {
                "position": xyz(100, 0, 20), "rotation": xyz(0, 1, 0, 0), "scale": xyz(1, 1, 1)}},
        ]
        cameras = [
            {"view": unity(placed(-100, -1)), "projection": unity(OPENGL)},
            {"worldToCameraMatrix": unity(placed(-100, -1), "m"), "projectionMatrix": unity(OPENGL, "m")},
            {"world": unity(placed(100)), "forward": "+z", "projection": unity(OPENGL)},
            {"world": unity(placed(100)), "forward": "+z", "perspective": LENS},
            {"world": unity(placed(100, -1)), "forward": "-z", "projection": unity(OPENGL)},
            {"planes": [{"m_Normal": xyz(0, 0, 1), "m_Distance": -1}]},
            {"planes": [{"normal": xyz(0, 0, 1), "distance": -1}]},
        ]
        for layout in "row-major", "column-major":  # which named elements do not depend on
            self.assert_all_see(["ahead", "field", "trs"], cameras, objects, depth_range=[-1, 1],
                                matrix_layout=layout)

    def test_a_unity_world_matrix_needs_forward(self):
        for key in "world", "localToWorldMatrix":
            scene = self.put("scene.json", {"cameras": [{key: unity(placed(0)), "perspective": LENS}]})
            self.assert_refused(["cull", scene], "forward", "cameraToWorldMatrix")

    def test_unreal(self):
        def bounds(*origin, radius=2):
            return {"Origin": xyz(*origin), "BoxExtent": xyz(1, 1, 1), "SphereRadius": radius}

        at = unreal([1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [100, 0, 0, 1])
        objects = [
            {"name": "right", **bounds(110, 5, 0)}, {"name": "left", "bounds": bounds(110, -5, 0)},
            {"name": "behind", **bounds(90, 5, 0)}, {"name": "matrix", **bounds(10, 5, 0), "transform": at},
            {"name": "small sphere", **bounds(100.5, 0, 0, radius=0.25)},
            {"name": "trs", **bounds(5, 2, 0), "transform": {
                "rotation": xyz(0, 0, 0, 1), "translation": xyz(100, 0, 0), "scale3D": xyz(2, 2, 2)}},
        ]
        # Reversed, endless depth; x is shifted so that only the right half is in view.
        projection = unreal([2, 0, 0, 0], [0, 1, 0, 0], [-1, 0, 0, 1], [0, 0, 1, 0])
        view = unreal([0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -100, 1])
        cameras = [
            {"viewMatrix": view, "projectionMatrix": projection}, {"world": at, "projection": projection},
            {"viewProjectionMatrix": unreal([-1, 0, 0, 1], [2, 0, 0, 0], [0, 1, 0, 0], [100, 0, 1, -100])},
        ]
        self.assert_all_see(["right", "matrix", "trs"], cameras, objects, depth_range=[1, 0], forward="+x",
                            up="+z")

    def test_a_rotator_is_not_taken_for_a_quaternion(self):
        rotated = {"always_visible": True, "transform": {"rotation": {"pitch": 0, "yaw": 90, "roll": 0}}}
        self.assert_refused(["cull", self.put("scene.json", [SLAB, rotated])], "quaternion")

    def test_three(self):
        box = {"isBox3": True, "min": xyz(-1, -1, -11), "max": xyz(1, 1, -9)}
        turned = {"isQuaternion": True, "_x": 0, "_y": 1, "_z": 0, "_w": 0}
        objects = [
            {"name": "ahead", "bounds": box, "transform": three(placed(100)), "layers": {"mask": -1}},
            {"name": "turned", "bounds": box,
             "transform": {"position": xyz(100, 0, 0), "quaternion": turned}},
            {"name": "hidden", "bounds": box, "transform": three(placed(100)), "layers": {"mask": 0}},
        ]
        lens = {"projectionMatrix": three(OPENGL)}
        world, view = {"matrixWorld": three(placed(100))}, {"matrixWorldInverse": three(placed(-100))}
        cameras = [{**lens, **world}, {**lens, **view}, {**lens, **world, **view},
                   {"planes": [{"isPlane": True, "normal": xyz(0, 0, -1), "constant": -1}]}]
        self.assert_all_see(["ahead"], cameras, objects, depth_range=[-1, 1])

    def test_three_to_json_points_to_the_exporter(self):
        scene = {"metadata": {"version": 4.6, "type": "Object", "generator": "Object3D.toJSON"},
                 "geometries": [], "object": {"type": "Scene"}}
        self.assert_refused(["cull", self.put("scene.json", scene)], "toJSON", "fcull-three.mjs")
