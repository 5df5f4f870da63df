"""Paths, regions and shadow casters. The points that must be kept are made here from the lens and
the pose, with no planes involved."""
import math
import os
import random
import re
import shutil

from harness import AHEAD, BUILD, ROOT, SLAB, ProgramTest, ball


def add(a, b, factor=1):
    return [x + factor * y for x, y in zip(a, b)]


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(a):
    return [x / math.hypot(*a) for x in a]


def vector(rng, size):
    return [rng.gauss(0, size) for _ in range(3)]


def share(rng):
    """From 0 to 1, and often at an end, where a mistake would show."""
    return rng.choice([0, 1, rng.random()])


class Lens:
    """A camera's keys, and random points that it sees, in its own space."""
    KINDS = ["perspective", "endless", "orthographic", "endless orthographic", "off-centre", "oblique"]

    def __init__(self, rng, kind):
        self.rng, self.kind = rng, kind
        self.near, self.far = rng.uniform(0.1, 2), rng.uniform(20, 200)
        self.half = [rng.uniform(0.1, 2), rng.uniform(0.1, 2)]
        self.shift = [rng.uniform(-2, 2), rng.uniform(-2, 2)] if kind == "off-centre" else [0, 0]
        self.skew = rng.choice([0.005, 0.05, 0.5]) if kind == "oblique" else 0
        near, far = self.near, self.far
        self.depth = (far + near) / (near - far), 2 * far * near / (near - far)
        ends = {"near": near} if "endless" in kind else {"near": near, "far": far}
        width, height = self.half
        if "orthographic" in kind:
            self.keys = {"orthographic": {"width": 20 * width, "height": 20 * height, **ends}}
        elif kind in ("perspective", "endless"):
            self.keys = {"perspective": {"fov_y_degrees": 2 * math.degrees(math.atan(height)),
                                         "aspect": width / height, **ends}}
        else:
            self.keys = {"depth_range": [-1, 1], "projection": [
                [1 / width, 0, self.shift[0], 0], [0, 1 / height, self.shift[1], 0],
                [self.skew, 0, *self.depth], [0, 0, -1, 0]]}

    def point(self):
        x, y = ((2 * share(self.rng) - 1 + s) * h for s, h in zip(self.shift, self.half))
        near, far = self.near, 1e7 if "endless" in self.kind else self.far
        if self.skew:  # solve NDC z = -1 and 1 along the ray (x, y, -1)
            near, far = (self.depth[1] / (z + self.depth[0] - self.skew * x) for z in (-1, 1))
            far = far if far > 0 else 1e7
        depth = near * (far / near) ** share(self.rng)
        across = 10 if "orthographic" in self.kind else depth
        return x * across, y * across, -depth


def pose_at(path, time):
    """`time` runs from 0 to 1 over the whole path."""
    place = time * (len(path) - 1)
    i = min(int(place), len(path) - 2)
    return {key: add(path[i][key], add(path[i + 1][key], path[i][key], -1), place - i)
            for key in ("position", "target")}


def to_world(pose, up, point):
    back = unit(add(pose["position"], pose["target"], -1))
    right = unit(cross(up, back))
    world = pose["position"]
    for axis, amount in zip((right, cross(back, right), back), point):
        world = add(world, axis, amount)
    return world


def random_path(rng, wander, origin=0):
    position, sight, path = add(vector(rng, 20), [origin] * 3), vector(rng, 10), []
    for _ in range(rng.randint(2, 5)):
        path.append({"position": position, "target": add(position, sight)})
        position, sight = add(position, vector(rng, rng.choice([0, 15]))), add(sight, vector(rng, wander))
    return path


def straight(name="walk", **more):
    path = [{"position": [x, 0, 0], "target": [x, 0, -1]} for x in (0, 100, 200)]
    lens = {"fov_y_degrees": 90, "aspect": 1, "near": 1, "far": 10}
    return {"name": name, "path": path, "perspective": lens, **more}


def sun(viewer, name="sun", **more):
    return {"name": name, "casters_for": viewer, "light_direction": [0, -1, 0], **more}


class VolumeTest(ProgramTest):
    def scene(self, cameras, objects=()):
        return self.put("scene.json", {"cameras": cameras, "objects": list(objects)})

    def assert_keeps(self, cameras, wanted):
        """`wanted` is a list of (camera name, point)."""
        seen = self.visible(self.scene(cameras, (ball(i, *p, radius=0) for i, (_, p) in enumerate(wanted))))
        seen = {name: set(ids) for name, ids in seen.items()}
        for i, (name, point) in enumerate(wanted):
            self.assertIn(str(i), seen[name], (name, point, cameras))

    def assert_holds_samples(self, seen, name):
        sampled = {i for camera, ids in seen.items() if camera.startswith("sample") for i in ids}
        self.assertTrue(sampled)
        self.assertEqual(sampled - set(seen[name]), set())
        return len(seen[name]) / len(sampled)


class Paths(VolumeTest):
    def test_every_point_that_a_pose_sees_is_kept(self):
        rng = random.Random(1)
        for case in range(72):
            lens = Lens(rng, Lens.KINDS[case % 6])
            path = random_path(rng, [0, 0.3, 3, 20][case // 6 % 4], rng.choice([0, 0, 1e7]))
            up, steps = vector(rng, 1), rng.randint(1, 9)
            wanted = []
            for step in rng.choices(range(steps), k=250):
                pose = pose_at(path, (step + share(rng)) / steps)
                wanted.append((f"p/{step}", to_world(pose, up, lens.point())))
            self.assert_keeps([{"name": "p", "path": path, "steps": steps, "up": up, **lens.keys}], wanted)

    def test_the_far_corners_are_kept_all_along_their_arcs(self):
        # A path this small gets no allowance for objects' widths, which would hide a shortfall.
        path = [{"position": [0, 0, 0], "target": [x, 2e-7, -1e-6]} for x in (-1e-6, 1.3e-6)]
        for far in 100, None:
            lens = {**AHEAD["perspective"], "fov_y_degrees": 2 * math.degrees(math.atan(0.3)), "far": far}
            self.assert_keeps([{"name": "p", "path": path, "perspective": lens}],
                              [("p/0", to_world(pose_at(path, i / 500), [0, 1, 0], (x, y, -100)))
                               for i in range(501) for x in (-30, 30) for y in (-30, 30)])

    def test_a_ball_beside_a_corner_is_kept_as_a_single_camera_keeps_it(self):
        path = [{"position": [0, 0, 0], "target": [x, 0, -50]} for x in (0, 14)]
        side = 103.99 + 3.99 * math.sqrt(2)  # just touching three planes, but far from where they meet
        places = [to_world(pose_at(path, time), [0, 1, 0], (x, side, -103.99))
                  for time in (0, 1) for x in (-side, side)]
        lens = {"perspective": AHEAD["perspective"]}
        cameras = [{"name": "p", "path": path, **lens}, *({**pose, **lens, "group": "ends"} for pose in path)]
        scene = self.scene(cameras, (ball(i, *place, radius=4) for i, place in enumerate(places)))
        self.assertEqual(self.visible(scene, "--groups"), {"p": list("0123"), "ends": list("0123")})

    def test_passing_over_or_through_the_target_is_covered(self):
        rng = random.Random(2)
        for height, beside in (5, 0), (0, 0), (5, 1e-9), (5, 0.01), (5, 1):
            for kind, steps in ("perspective", 2), ("perspective", 5), ("endless", 3):
                lens = Lens(rng, kind)
                path = [{"position": [x, height, beside], "target": [0, 0, 0]} for x in (-10, 10)]
                times = [0.5 + rng.uniform(-0.5, 0.5) * 0.1 ** rng.randint(0, 5) for _ in range(200)]
                self.assert_keeps(
                    [{"name": "p", "path": path, "steps": steps, **lens.keys}],
                    [(f"p/{int(t * steps)}",
                      to_world(pose_at(path, t), [0, 1, 0], lens.point())) for t in times])
        self.fcull("verify", "scene.json")

    def test_it_holds_dense_samples_of_solid_objects_and_little_more(self):
        rng = random.Random(3)
        objects = []
        for i in range(6000):
            place = [rng.uniform(-130, 130), rng.uniform(-5, 30), rng.uniform(-130, 10)]
            objects.append(ball(i, *place, radius=2.5) if i % 2 else
                           {"id": i, "center": place, "half_extents": [2, 1, 1],
                            "min_distance": 50 * (i % 3)})
        path = [{"position": [0, 2, 0], "target": [0, 2, -30]},
                {"position": [1, 2, -5], "target": [2.5, 2, -35]}]
        for more in {}, {"max_distance": 80}:
            keys = {"perspective": {"fov_y_degrees": 60, "aspect": 1.5, "near": 0.1, "far": 100}, **more}
            samples = [{"name": f"sample{i}", **pose_at(path, i / 40), **keys} for i in range(41)]
            seen = self.visible(self.scene([{"name": "p", "path": path, **keys}, *samples], objects))
            self.assertLess(self.assert_holds_samples(seen, "p/0"), 1.1)
            self.fcull("verify", "scene.json", "--camera", "p/0")

    def test_every_kind_of_lens_is_fitted_closely(self):
        rng = random.Random(7)
        path = [{"position": [0, 0, 0], "target": [0, 0, -30]},
                {"position": [0.2, 0, -1], "target": [0.5, 0.2, -31]}]
        for kind in Lens.KINDS:
            keys = Lens(rng, kind).keys
            objects = [ball(i, *vector(rng, 30), radius=0.2) for i in range(5000)]
            samples = [{"name": f"sample{i}", **pose_at(path, i / 20), **keys} for i in range(21)]
            seen = self.visible(self.scene([{"name": "p", "path": path, **keys}, *samples], objects))
            self.assertLess(self.assert_holds_samples(seen, "p/0"), 1.15, kind)

    def test_names_groups_and_steps(self):
        unnamed = {**AHEAD, "name": None}
        scene = self.scene([straight(), straight("run", steps=1, group="all"), unnamed,
                            straight(None, steps=1)],
                           [ball("a", 50, 0, -5), ball("b", 150, 0, -5), ball("behind", 50, 0, 5)])
        self.assertEqual(self.visible(scene),
                         {"walk/0": ["a"], "walk/1": ["b"], "run/0": ["a", "b"], "2": [], "3/0": ["a", "b"]})
        self.assertEqual(list(self.visible(scene, "--groups")), ["walk", "all", "2", "3"])

    def test_a_step_and_a_camera_of_one_name_stay_apart(self):
        self.assertEqual(list(self.visible(self.scene([straight(), {**SLAB, "name": "walk/1"}]))),
                         ["walk/0", "walk/1", "walk/1~2"])

    def test_bad_waypoints(self):
        for target, cause in (([100, 0, 0], "target equals"), ([100, 5, 0], "parallel"),
                              ([1e200, 0, 0], "limit")):
            camera = straight()
            camera["path"][1]["target"] = target
            self.assert_refused(["cull", self.scene([camera])], 'scene.json:1: camera "walk": path[1]', cause)

    def test_too_many_steps_are_refused(self):
        for cameras in ([straight(steps=1 << 20), SLAB], [straight(steps=600000), sun("walk")],
                        [straight(steps=1 << 21)], [straight("n" * 4000, steps=1 << 20)]):
            self.assert_refused(["cull", self.scene(cameras)], "limit")


class Regions(VolumeTest):
    def test_every_point_in_reach_is_kept(self):
        rng = random.Random(4)
        for _ in range(20):
            low, distance = vector(rng, rng.choice([10, 1e8])), rng.choice([0, 1, 300])
            size = [rng.choice([0, 3, 200]) for _ in range(3)]
            self.assert_keeps(
                [{"name": "r", "region": {"min": low, "max": add(low, size)}, "max_distance": distance}],
                [("r", add([a + s * share(rng) for a, s in zip(low, size)],
                           unit(rng.choice([vector(rng, 1), [rng.choice([-1, 0, 1]), 1, 0]])), distance))
                 for _ in range(300)])

    def test_it_holds_cameras_inside_it_and_little_more(self):
        rng = random.Random(5)
        objects = [ball(i, rng.uniform(-150, 150), rng.uniform(0, 20), rng.uniform(-150, 150), 2.5)
                   for i in range(5000)]
        samples = [{"name": f"sample{x},{z}", "planes": [[0, 1, 0, 1e6]], "eye": [x, 5, z],
                    "max_distance": 100}
                   for x in range(-40, 41, 10) for z in range(-20, 21, 10)]
        zone = {"name": "zone", "region": {"min": [-40, 0, -20], "max": [40, 5, 20]}, "max_distance": 100}
        seen = self.visible(self.scene([zone, *samples], objects))
        self.assertLess(self.assert_holds_samples(seen, "zone"), 1.05)
        self.fcull("verify", "scene.json", "--camera", "zone")

    def test_endless_and_inside_out(self):
        zone = {"name": "zone", "region": {"min": [-1e308] * 3, "max": [1.7e308] * 3},
                "max_distance": 1.7e308}
        self.assertEqual(self.visible(self.scene([zone], [ball("a", 1e300)])), {"zone": ["a"]})
        zone["region"]["max"][1] = -1.5e308
        self.assert_refused(["cull", self.scene([zone])], "zone", "min.y")


class Casters(VolumeTest):
    def test_every_point_between_the_light_and_the_view_is_kept(self):
        rng = random.Random(6)
        for case in range(72):
            lens, up = Lens(rng, Lens.KINDS[case % 6]), vector(rng, 1)
            path = random_path(rng, rng.choice([0.5, 3]), rng.choice([0, 1e6]))
            form = case // 6 % 3
            if form == 0:
                viewer, name = {**path[0], "up": up, **lens.keys}, "c"
                lit = [to_world(path[0], up, lens.point()) for _ in range(200)]
            elif form == 1:
                viewer, name = {"path": path, "steps": 2, "up": up, **lens.keys}, "c/1"
                lit = [to_world(pose_at(path, (1 + share(rng)) / 2), up, lens.point()) for _ in range(200)]
            else:
                low = path[0]["position"]
                viewer, name = {"region": {"min": low, "max": add(low, [9, 9, 9])}, "max_distance": 30}, "c"
                lit = [add([x + 9 * share(rng) for x in low], unit(vector(rng, 1)), 30) for _ in range(200)]
            if case // 18 % 2:
                light = add(path[0]["position"], vector(rng, rng.choice([0, 5, 300])))
                keys = {"light_position": light}
                points = [add(p, add(light, p, -1), share(rng) * 0.999) for p in lit]
            else:
                keys = {"light_direction": vector(rng, 1)}
                points = [add(p, keys["light_direction"], -1000 * share(rng)) for p in lit]
            self.assert_keeps([{"name": "c", "casters_for": "v", **keys}, {"name": "v", **viewer}],
                              [(name, point) for point in points])

    def test_what_cannot_throw_a_shadow_into_view_is_culled(self):
        objects = [ball("seen", 0, 0, -10), ball("above", 0, 500, -10), ball("below", 0, -50, -10),
                   ball("aside", 50, 500, -10), ball("behind", 0, 500, 10), ball("low", 0, 30, -10)]
        cameras = [AHEAD, SLAB, sun("ahead"), sun("slab", "along"),
                   {"name": "lamp", "casters_for": "ahead", "light_position": [0, 40, -10]},
                   {"name": "torch", "casters_for": "ahead", "light_position": [0, 0, 0]}]
        seen = self.visible(self.scene(cameras, objects))
        self.assertEqual([seen["sun"], seen["lamp"], seen["torch"]],
                         [["seen", "above", "low"], ["seen", "low"], ["seen"]])
        self.assertEqual(seen["along"], seen["slab"])
        self.fcull("verify", "scene.json")

    def test_the_viewer_selects_detail_but_not_layers_or_distance(self):
        objects = [ball("fine", 0, 50, -10, max_distance=20), ball("coarse", 0, 50, -10, min_distance=20),
                   ball("proxy", 0, 50, -10, layers=2)]
        cameras = [{**AHEAD, "layers": 1, "max_distance": 15}, sun("ahead"), sun("ahead", "layer", layers=1),
                   sun("ahead", "every", eye_radius=1e308), sun("ahead", "close", max_distance=30)]
        self.assertEqual(self.visible(self.scene(cameras, objects)), {
            "ahead": [], "sun": ["coarse", "proxy"], "layer": ["coarse"],
            "every": ["fine", "coarse", "proxy"],
            "close": []})

    def test_paths_steps_chains_and_other_files(self):
        lights = self.put("lights.json",
                          {"cameras": [sun("sun/0", "again"), sun("walk"), sun("walk/1", "one")]})
        scene = self.scene([straight()], [ball("a", 50, 90, -5), ball("b", 150, 90, -5)])
        expected = {"again": ["a"], "sun/0": ["a"], "sun/1": ["b"], "one": ["b"], "walk/0": [], "walk/1": []}
        self.assertEqual(self.visible(lights, scene), expected)
        self.assertEqual(list(self.visible(lights, scene, "--groups")), ["again", "sun", "one", "walk"])
        for converted in "all.fcs", "all.json":
            self.fcull("convert", lights, scene, "-o", converted)
            self.assertEqual(self.visible(converted), expected)

    def test_unknown_viewers_and_circles(self):
        for viewer in "nobody", "walk/2", "walk/01", "slab/0", "":
            self.assert_refused(["cull", self.scene([straight(), SLAB, sun(viewer)])], '"sun"',
                                "no camera is named")
        for cameras in [sun("sun")], [sun("a"), sun("b", "a"), sun("a/0", "b")]:
            self.assert_refused(["cull", self.scene(cameras)], "circle")

    def test_a_long_chain(self):
        chain = [sun(i + 1, i) for i in range(20000)] + [{**SLAB, "name": 20000}]
        self.assertEqual(self.visible(self.scene(chain, [ball("a", 0), ball("b", 9)]), "--camera", "0"),
                         {"0": ["a"]})

    def test_what_the_viewer_lacks_matters_only_when_selected(self):
        walk = straight()
        del walk["perspective"]["aspect"]
        scene = self.scene([walk, sun("walk"), SLAB], [ball("a", 0, 90, -5)])
        self.assertEqual(self.visible(scene, "--camera", "slab"), {"slab": ["a"]})
        self.assert_refused(["cull", scene, "--camera", "sun/1"], 'camera "sun"', "--aspect")
        self.assertEqual(self.visible(scene, "--camera", "sun/0", "--aspect", "1"), {"sun/0": ["a"]})


class Recipe(ProgramTest):
    def test_the_makefile_in_the_docs(self):
        recipe, = re.findall(r"```make\n(.*?)```", (ROOT / "docs/assets.md").read_text(), re.DOTALL)
        self.put("Makefile", recipe)
        shutil.copytree(ROOT / "scenes", self.folder / "scenes")
        self.run_fcull(program="make", env={**os.environ, "MAKEFLAGS": "",
                                            "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"})
        self.assertEqual({file.name: file.read_text().split() for file in self.folder.glob("*.txt")}, {
            "unused.txt": ["tower"], "zone-market.txt": ["crate", "house", "tree"],
            "zone-gate.txt": ["crate", "house", "tree", "tower"]})
        without_shadows = self.fcull("cull", "scenes/level.gltf", "scenes/street-cameras.json", "--camera",
                                     "walk/*", "--assets", "--format", "ids", "--invert")
        self.assertEqual(without_shadows.split(), ["windmill", "tower"])
