"""Flights, frames and clips, against an animation that is played here."""
import json
import math
import random
import re
import statistics

from gltf_builder import Gltf
from gltf_harness import LENS, GltfTest
from gltf_player import Player, blend, transform, unit
from harness import AHEAD, ball

KINDS = ("LINEAR", "STEP", "CUBICSPLINE")
SECONDS = 2


def near(rng, values, by):
    return [v + rng.uniform(-by, by) for v in values]


def animate_at_random(rng, model, target, rest, by, clip=0):
    """The keys start late or end early at times, and a rotation's may change sign."""
    kind, is_rotation = rng.choice(KINDS), len(rest) == 4
    times = sorted(rng.sample(range(16 * SECONDS + 1), rng.randint(2, 5)))
    rows = [near(rng, rest, by) for _ in times]
    if is_rotation:
        rows = [[sign * v for v in unit(row)] for row in rows for sign in [rng.choice((1, 1, 1, -1))]]
    if kind == "CUBICSPLINE":
        rows = [row for key in rows for row in (near(rng, [0] * len(rest), by), key, near(rng, [0] * len(rest), by))]
    model.animate(target, rows, kind, [t / 16 for t in times], clip=clip)


def add_chain(rng, model, leaf, spread, clips=(0,)):
    """Hangs `leaf` from up to two more nodes, any of which may move. Returns its index."""
    nodes = []
    for depth in range(rng.randint(1, 3)):
        node = {"translation": near(rng, [0] * 3, spread), "rotation": unit(near(rng, [0] * 4, 1)),
                "scale": near(rng, [rng.choice((1, 1, -1))] * 3, 0.3), **({"children": nodes[-1:]} if depth else leaf)}
        nodes.append(model.add("nodes", node))
        for path, by in (("translation", spread / 2), ("rotation", rng.choice((0.05, 0.3, 1))), ("scale", 0.2)):
            if rng.random() < 0.4 or (depth, path) == (0, "translation"):
                animate_at_random(rng, model, (nodes[-1], path), node[path], by, rng.choice(clips))
    return nodes[0]


def random_shot(rng, clips=(0,)):
    model = Gltf()
    kind = rng.choice(("perspective", "perspective", "orthographic"))
    lens = {"yfov": 1.1, "aspectRatio": 1.5} if kind == "perspective" else {"xmag": 9, "ymag": 6}
    model.add("cameras", {"type": kind, kind: {**lens, "znear": 1, "zfar": 30}})
    camera = add_chain(rng, model, {"name": "cam", "camera": 0}, 4, clips)
    for key, rest in model.json["cameras"][0][kind].items():
        if rng.random() < 0.3:
            animate_at_random(rng, model, f"/cameras/0/{kind}/{key}", [rest], rest / 3, rng.choice(clips))
    speck = model.mesh(model.box([-0.05] * 3, [0.05] * 3))
    for i in range(40):
        model.add("nodes", {"name": f"still{i}", "mesh": speck, "translation": near(rng, [0] * 3, 20)})
    for i in range(8):
        add_chain(rng, model, {"name": f"mover{i}", "mesh": 0}, 10, clips)
    return model, camera


def random_figure(rng, clips):
    """Node 0 is a skinned and morphed strip on a chain of joints, and node 1 the same without a skin."""
    model = Gltf({"name": "skin", "mesh": 1, "skin": 0}, {"name": "morph", "mesh": 1},
                 *({"translation": [0, 2 * (i > 0), 0], "children": [i + 3] * (i < 3)} for i in range(4)))
    points = [near(rng, [0, y / 2, 0], 0.5) for y in range(16)]
    mesh = model.mesh(model.accessor(points), [model.accessor([near(rng, [0] * 3, 0.4) for _ in points]) for _ in "ab"])
    shares = [rng.choice((0, 0.25, 0.5)) for _ in points]
    model.json["meshes"][mesh]["primitives"][0]["attributes"].update(
        JOINTS_0=model.accessor([[y // 4, max(y // 4 - 1, 0), 3, 3] for y in range(16)], "B"),
        WEIGHTS_0=model.accessor([[1 - share, share, 0, 0] for share in shares]))
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2 * i, 0, 1] for i in range(4)]
    model.add("skins", {"joints": [2, 3, 4, 5], "inverseBindMatrices": model.accessor(binds)})
    for clip in clips:
        for joint in range(2, 6):
            animate_at_random(rng, model, (joint, "rotation"), [0, 0, 0, 1], rng.choice((0.1, 0.5)), clip)
        animate_at_random(rng, model, (2, "translation"), [0, 0, 0], 2, clip)
        for node in (0, 1):
            kind = rng.choice(KINDS)
            rows = [[rng.uniform(-0.5, 1.2)] for _ in range(18 if kind == "CUBICSPLINE" else 6)]
            model.animate((node, "weights"), rows, kind, (0, 1, SECONDS), clip=clip)
    return model


def dolly():
    """For two seconds the camera moves right at 10 a second, and "escort" keeps 20 to its right."""
    model = Gltf({"name": "cam", "camera": 0}, {"name": "escort", "mesh": 0},
                 *({"name": f"at{x}", "mesh": 0, "translation": [x, 0, -5]} for x in (-10, 10, 30, 50)), cameras=[LENS])
    model.animate((0, "translation"), [[0, 0, 0], [20, 0, 0]], times=(0, 2), clip=0)
    return model


def with_escort(clip):
    model = dolly()
    model.animate((1, "translation"), [[20, 0, -5], [40, 0, -5]], times=(0, 2), clip=clip)
    return model


class AgainstThePlayer(GltfTest):
    def test_shots_lose_nothing(self):
        rng, fps = random.Random(1), 4
        for trial in range(12):
            model, camera = random_shot(rng)
            name, player = self.put("a.glb", model.glb()), Player(model.glb())
            whole, frames = set(self.visible(name)["cam"]), self.visible(name, "--fps", fps)
            instants = self.visible(name, "--fps", fps, "--shutter", 0)
            self.fcull("convert", name, "--fps", fps, "-o", "frames.fcs")
            converted = self.visible("frames.fcs")
            for k in range(len(frames)):
                self.assertLessEqual(set(frames[f"cam/{k}"]), set(converted[f"cam/{k}"]))
                for share in (0, 0.25, rng.random(), rng.random(), 0.999):
                    player.play((0, (k + share) / fps, 1))
                    seen = player.seen(camera)
                    self.assertLessEqual(seen, whole & set(frames[f"cam/{k}"]), (trial, k, share))
                    if share == 0:
                        self.assertLessEqual(seen, set(instants[f"cam/{k}"]), (trial, k))

    def test_an_instant_is_the_plane_test(self):
        model, camera = random_shot(random.Random(2))
        player = Player(model.glb())
        for k, found in enumerate(self.visible(self.file(model), "--fps", 7, "--shutter", 0).values()):
            player.play((0, k / 7, 1))
            self.assertEqual(found, [node["name"] for i, node in enumerate(player.nodes) if "mesh" in node
                                     and min(map(max, zip(*player.depths(camera, player.vertices(i))))) > 0])

    def test_clips_may_play_at_any_times(self):
        rng = random.Random(3)
        for trial in range(6):
            model, camera = random_shot(rng, clips=(0, 1))
            player, whole = Player(model.glb()), set(self.visible(self.file(model))["cam"])
            for _ in range(20):
                player.play(*((clip, rng.uniform(0, SECONDS), 1) for clip in range(len(player.clips))))
                self.assertLessEqual(player.seen(camera), whole, trial)

    def test_skins_and_morphs_hold_cross_fades_and_are_tight(self):
        rng, ratios = random.Random(4), {1: [], 2: []}
        for trial in range(12):
            clips = range(1 + trial % 2)
            model = random_figure(rng, clips)
            player, boxes, points = Player(model.glb()), self.objects(model), ([], [])
            for _ in range(100):
                player.play(*((c, rng.uniform(0, SECONDS), rng.choice((0, 1, 1, rng.random()))) for c in clips))
                for node in (0, 1):
                    points[node].extend(player.vertices(node))
            for box, found in zip(boxes, points):
                low, high = ([extreme(axis) for axis in zip(*found)] for extreme in (min, max))
                for axis in range(3):
                    self.assertTrue(box["min"][axis] - 1e-5 < low[axis] < high[axis] < box["max"][axis] + 1e-5, trial)
                ratios[len(clips)].append(math.dist(box["min"], box["max"]) / math.dist(low, high))
        self.assertLess(statistics.median(ratios[1]), 1.3, ratios)
        self.assertLess(max(ratios[1] + ratios[2]), 3, ratios)

    def test_faulty_weights_are_never_used_however_often_they_are_asked_for(self):
        def boxes(spoil):
            model = random_figure(random.Random(4), [0])
            twin = model.add("meshes", model.json["meshes"][1])
            model.add("nodes", {"name": "twin", "mesh": twin, "skin": 0})
            weights = model.json["accessors"][model.json["meshes"][1]["primitives"][0]["attributes"]["WEIGHTS_0"]]
            spoil(model, weights)
            return self.objects(model)

        def stray_index(model, weights):
            weights["sparse"] = {"count": 1, "indices": {"bufferView": model.view(b"\xff"), "componentType": 5121},
                                 "values": {"bufferView": weights["bufferView"]}}

        without_weights = boxes(lambda model, weights: weights.pop("bufferView"))
        self.assertNotEqual(boxes(lambda model, weights: None), without_weights)
        for spoil in (lambda model, weights: weights.update(byteOffset=1000),
                      lambda model, weights: weights.update(sparse={}),
                      lambda model, weights: model.json["bufferViews"][weights["bufferView"]].update(byteStride=999),
                      stray_index):
            self.assertEqual(boxes(spoil), without_weights)

    def test_skins_and_morphs_in_each_frame(self):
        rng = random.Random(5)
        for shutter in (0, 1, 0, 1):
            model = random_figure(rng, [0])
            model.add("nodes", {"name": "cam", "camera": model.add("cameras", LENS), "translation": [0, 0, 99]})
            player = Player(model.glb())
            for node, name in enumerate(("skin", "morph")):
                report = json.loads(self.fcull("explain", self.file(model), "--object", name, "--fps", 5,
                                               "--shutter", shutter, "--format", "json"))
                for k, frame in enumerate(report["cameras"]):
                    margins = {plane["name"]: plane["box"] for plane in frame["planes"]}
                    for share in (0, 0.3 * shutter, 0.99 * shutter):
                        player.play((0, (k + share) / 5, 1))
                        *_, near_depths, far_depths = zip(*player.depths(6, player.vertices(node)))
                        for margin, depths in ((margins["near"], near_depths), (margins["far"], far_depths)):
                            self.assertLess(max(depths), margin + 1e-5)
                            self.assertLess(margin, max(depths) + 2 + 20 * shutter)

    def test_lights_cover_their_flights(self):
        rng, culled = random.Random(6), 0
        for kind in ("spot", "point") * 4:
            model = Gltf(extensions={"KHR_lights_punctual": {"lights": [
                {"type": kind, "range": 9, "spot": {"outerConeAngle": 0.6}}]}})
            node = add_chain(rng, model, {"name": "lamp", "extensions": {"KHR_lights_punctual": {"light": 0}}}, 4)
            pointer = "/extensions/KHR_lights_punctual/lights/0/range"
            animate_at_random(rng, model, pointer, [9], 3)
            player, lit = Player(model.glb()), {}
            for k in range(40):
                player.play((0, k / 20, 1))
                *_, back, origin = player.world(node)
                lit[f"lit{k}"] = transform([unit(back)] * 3 + [origin], [-player.value(pointer, [9])[0] + 1e-4, 0, 0])
            points = {**lit, **{f"far{i}": near(rng, [0] * 3, 60) for i in range(20)}}
            whole = self.seen(model, points, "--lights")["light:lamp"]
            self.assertLessEqual(set(lit), set(whole))
            culled += len(points) - len(whole)
            for k, found in enumerate(self.seen(model, points, "--lights", "--fps", 10).values()):
                self.assertLessEqual({f"lit{2 * k}", f"lit{2 * k + 1}"} & set(lit), set(found))
        self.assertGreater(culled, 120)

    def test_every_command_agrees_on_frames_and_flights(self):
        name = self.file(random_shot(random.Random(7))[0])
        for options in ([], ["--fps", 12], ["--fps", 12, "--shutter", 0]):
            self.fcull("verify", name, *options)
            listed = self.fcull("cull", name, *options, "--threads", 1, "--strategy", "scalar")
            shards = (self.fcull("cull", name, *options, "--shard", f"{k}/3") for k in (1, 2, 3))
            self.assertEqual(listed, "".join(shards))
            self.fcull("check", name, *options, "--against", self.put("engine.tsv", listed))
            self.assertIn("<svg", self.fcull("plot", name, *options))
            visible = self.visible(name, *options)
            for mover in (f"mover{i}" for i in range(8)):
                report = json.loads(self.fcull("explain", name, *options, "--object", mover, "--format", "json"))
                self.assertEqual([c["visible"] for c in report["cameras"]], [mover in ids for ids in visible.values()])


class Frames(GltfTest):
    def ranges(self, *arguments):
        return self.fcull("cull", "--format", "ranges", *arguments).splitlines()

    def test_objects_are_timed_only_with_the_camera_s_clip(self):
        still = ["at-10", "at10", "at30"]
        self.assertEqual(self.visible(self.file(with_escort(0))), {"cam": still})
        name = self.file(with_escort(1))
        self.assertEqual(self.visible(name), {"cam": ["escort", *still]})
        self.assertEqual(self.visible(name, "--animation", 0, "--animation", 1), {"cam": still})
        self.assertEqual(self.visible(name, "--animation", "*"), {"cam": still})
        self.assertEqual(self.visible(name, "--animation", 1), {"cam": ["at-10", "at10"]})
        self.assert_refused(["cull", name, "--animation", "run"], "no animation matches", "run")

    def test_either_of_two_takes_may_play(self):
        model = dolly()
        model.animate((0, "translation"), [[0, 0, 0], [0, 0, -1]], clip=1)
        model.animate((0, "translation"), [[55, 0, 0], [56, 0, 0]], clip=2)
        model.json["animations"][1]["name"] = "push [in]"
        name = self.file(model)
        self.assertEqual(self.visible(name)["cam"], ["escort", "at-10", "at10", "at30", "at50"])
        self.assertEqual(self.visible(name, "--animation", "push [in]")["cam"], ["escort", "at-10", "at10"])
        self.assertIn("at50", self.visible(name, "--animation", 1, "--animation", 2)["cam"])

    def test_ranges(self):
        name = self.file(with_escort(0))
        self.assertEqual(self.ranges(name, "--fps", 2, "--shutter", 0),
                         ["cam\tat-10\t0", "cam\tat10\t0-4", "cam\tat30\t4"])
        self.assertEqual(self.ranges(name, "--fps", 2, "--frames", "2:9"), ["cam\tat10\t2-4", "cam\tat30\t3-4"])
        self.assertIn("cam\tescort\t0-1,3", self.ranges(name, "--fps", 2, "--invert", "--camera", "cam/[013]"))
        cameras = [{**AHEAD, "name": n, "group": g} for n, g in (("a/9", "a"), ("b", "c"), ("a/8", "a"), ("d", "c"))]
        scene = self.put("b.json", {"cameras": cameras, "objects": [ball("x", 0, 0, -5)]})
        self.assertEqual(self.ranges(scene), ["a\tx\t8-9", "c\tx\t0-1"])

    def test_keys_that_rounding_puts_beside_a_frame(self):
        for frame in (1, 5, 7, 10):
            model = dolly()
            model.json["animations"] = []
            model.animate((0, "translation"), [[-10, 0, 0], [50, 0, 0]], "STEP", (0, frame / 24))
            found = self.visible(self.file(model), "--fps", 24, "--shutter", 0)
            self.assertEqual(list(found)[-1], f"cam/{frame}")
            self.assertIn("at50", found[f"cam/{frame}"])
            self.assertNotIn("at10", found[f"cam/{frame}"])

    def test_casters_follow_frames_and_flights(self):
        name = self.file(with_escort(0))
        sun = self.put("sun.json", {"cameras": [{"name": "sun", "casters_for": "cam", "light_direction": [0, -1, 0]}],
                                    "objects": [ball("cloud", 30, 50, -5)]})
        self.assertEqual(self.visible(name, sun)["sun"], ["at-10", "at10", "at30", "cloud"])
        options = [name, sun, "--fps", 2, "--frames", "1:4"]
        self.assertIn("sun\tcloud\t3-4", self.ranges(*options))
        self.fcull("convert", *options, "-o", "out.json")
        self.assertIn("sun\tcloud\t3-4", self.ranges("out.json"))

    def test_convert_says_what_it_cannot_hold(self):
        model = with_escort(0)
        self.assertIn(b"cannot hold time", self.run_fcull("convert", self.file(model), "-o", "out.json").stderr)
        self.assertEqual(self.visible("out.json")["cam"], ["escort", "at-10", "at10", "at30"])
        model.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
        self.fcull("convert", self.file(model), "-o", "out.json")
        self.assert_refused(["cull", "out.json", "--aspect", 1], "aspect")

    def test_keys_out_of_order_count_at_any_time(self):
        model = dolly()
        model.animate((1, "translation"), [[90, 0, -5], [0, 0, -5], [90, 0, -5]], times=(0, 2, 1), clip=0)
        self.assertIn("cam\tescort\t0-2", self.ranges(self.file(model), "--fps", 1))

    def test_distances_of_a_mover_hold_all_along_its_way(self):
        model = Gltf({"name": "cam", "camera": 0}, {"name": "car", "mesh": 0}, cameras=[LENS])
        model.animate((1, "translation"), [[0, 0, -5], [200, 0, -5]])
        near_only = self.put("b.json", {"overrides": [{"match": "car", "max_distance": 10}]})
        self.assertEqual(self.ranges(self.file(model), near_only, "--fps", 2), ["cam\tcar\t0"])

    def test_check_judges_a_drop_at_its_time(self):
        name = self.file(with_escort(0))
        engine = self.put("engine.tsv", "cam\tat10\ncam\tat-10\n")
        self.assertIn("dropped", self.fcull("check", name, "--against", engine, status=1))
        self.fcull("check", name, "--against", engine, "--tolerance", 2)

    def test_check_finds_the_cause_where_objects_are_in_that_frame(self):
        def shot(aspect):
            rng = random.Random(9)
            lens = {"type": "perspective", "perspective": {"yfov": 1, "aspectRatio": aspect, "znear": 1}}
            cars = ({"mesh": 0, "translation": near(rng, [0, 0, -200], 150)} for _ in range(600))
            model = Gltf({"name": "cam", "camera": 0}, {"children": list(range(2, 602))}, *cars, cameras=[lens])
            model.animate((1, "translation"), [[0, 0, 0], [5000, 0, 0], [-5000, 0, 0]], times=(0, 1, 2))
            return [self.file(model), "--fps", 1, "--shutter", 0, "--camera", "cam/0"]

        engine = self.put("engine.tsv", self.fcull("cull", *shot(0.5)))
        report = json.loads(self.fcull("check", *shot(1), "--against", engine, "--format", "json", status=1))
        self.assertEqual(report["dropped"]["suggests"],
                         ["too narrow a picture: check the aspect ratio, then the field of view"])

    def test_totals_of_many_frames_are_those_of_the_reference(self):
        rng = random.Random(4)
        things = ({"mesh": 0, "translation": near(rng, [0, 0, -300], 150)} for _ in range(1500))
        lens = {"type": "perspective", "perspective": {"yfov": 1.5, "aspectRatio": 1, "znear": 1, "zfar": 900}}
        model = Gltf({"name": "cam", "camera": 0}, *things, cameras=[lens])
        model.animate((0, "rotation"), [[0, 0, 0, 1], [0, 0.6, 0, 0.8]])
        for node in range(1, 200):
            model.animate((node, "translation"), [near(rng, [0, 0, -300], 400) for _ in "ab"], clip=0)
        shot = [self.file(model), "--fps", 40]
        for shutter in 0, 1:
            for command, status in ((["cull", "--format", "summary"], 0), (["cull", "--format", "ids"], 0),
                                    (["check", "--max-visible", 1300, "--format", "json"], 1)):
                by_tree, by_reference = (self.fcull(*command, *shot, "--shutter", shutter, "--strategy", strategy,
                                                    status=status) for strategy in ("bvh", "scalar"))
                self.assertEqual(by_tree, by_reference)

    def test_the_plot_of_a_frame_is_fitted_to_that_frame(self):
        def scale(end, *options):
            model = Gltf({"name": "cam", "camera": 0}, {"name": "car", "mesh": 0}, cameras=[LENS])
            model.animate((1, "translation"), [[0, 0, -5], [end, 0, -5]])
            picture = self.fcull("plot", self.file(model), "--fps", 1, "--shutter", 0, "--camera", "cam/0", *options)
            return re.search(r"v6h[\d.]+v-6.*? unit", picture)[0]

        for options in [], ["--object", "car"]:
            self.assertEqual(scale(2000, *options), scale(1, *options))

    def test_bad_options(self):
        name = self.file(dolly())
        for options, cause in ((["--frames", "0:1"], "--fps"), (["--shutter", 0], "--fps"), (["--fps", 0], "--fps"),
                               (["--fps", 1, "--shutter", 2], "--shutter"),
                               (["--fps", 1, "--frames", "2:1"], "--frames"),
                               (["--fps", 1, "--frames", "3:4"], "no frame 3"), (["--fps", 1e6], "limit"),
                               (["--fps", 1e300], "limit"), (["--overscan", -1], "--overscan")):
            self.assert_refused(["cull", name, *options], cause)


class Lenses(GltfTest):
    def test_overscan(self):
        projection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0]
        path = [{"position": [0, 0, z], "target": [0, 0, -1]} for z in (0, 1e-9)]
        cameras = [AHEAD, {"name": "matrix", "view_projection": projection, "depth_range": [-1, 1]},
                   {"name": "path", "perspective": AHEAD["perspective"], "path": path}]
        scene = self.put("b.json", {"cameras": cameras, "objects": [
            ball("in", 11.9, -11.9, -10, 0), ball("right", 12.1, 0, -10, 0), ball("above", 0, 12.1, -10, 0)]})
        self.assertEqual(list(self.visible(scene, "--overscan", 10).values()), [["in"]] * 3)
        self.fcull("convert", scene, "--overscan", 10, "-o", "out.fcs")
        self.assertEqual(list(self.visible("out.fcs").values()), [["in"]] * 3)
        self.assertIn("at50", self.visible(self.file(dolly()), "--overscan", 100)["cam"])
        self.assert_refused(["cull", self.put("c.json", {"cameras": [{"planes": [[1, 0, 0, 0]]}]}), "--overscan", 1],
                            "overscan needs a lens")

    def test_waypoints_bank_and_zoom(self):
        rng = random.Random(8)
        for trial in range(10):
            path = [{"position": near(rng, [0] * 3, 3), "target": near(rng, [0, 0, -20], 6),
                     "up": unit(near(rng, [0, 1, 0], 0.9)), "fov_y_degrees": rng.uniform(20, 70)} for _ in range(2)]
            lens = {"fov_y_degrees": 5, "aspect": 2, "near": 1, "far": 30}
            stills = []
            for share in ((k + 0.5) / 60 for k in range(60)):
                now = {key: blend(path[0][key], path[1][key], share, False) for key in ("position", "target", "up")}
                fov = (1 - share) * path[0]["fov_y_degrees"] + share * path[1]["fov_y_degrees"]
                stills.append({"perspective": {**lens, "fov_y_degrees": fov}, **now})
            moving = {"name": "p", "perspective": lens, "path": path, "steps": 6}
            scene = self.put("b.json", {"cameras": [moving, *stills],
                                        "objects": [ball(str(i), *near(rng, [0, 0, -15], 25), 0) for i in range(1500)]})
            self.fcull("convert", scene, "-o", "out.json")
            found = list(map(set, self.visible("out.json").values()))
            truth = [set().union(*found[6 + 10 * step:16 + 10 * step]) for step in range(6)]
            for step in range(6):
                self.assertLessEqual(truth[step], found[step], trial)
            self.assertLess(sum(map(len, found[:6])), 1.6 * sum(map(len, truth)))
