"""glTF import: containers, buffers, still objects, ids, cameras, lights and limits."""
import json
import math
import os

from gltf_builder import Gltf, chunk, pack
from gltf_harness import CUBE, LENS, GltfTest, instanced
from harness import ROOT, ball


class Containers(GltfTest):
    def test_every_container_gives_the_same_objects(self):
        model = instanced()
        self.put("dätä 1%.bin", model.data)
        for form in (model, model.glb(), model.glb(b"\0"), model.glb(more=chunk(b"MORE", b"x", b" ")),
                     model.document(uri="dät%C3%A4%201%.bin"),
                     b"\xef\xbb\xbf" + json.dumps(model.embedded(), indent=1).replace("\n", "\r\n").encode()):
            self.assertEqual(self.origins(form), [[1, 2, 3], [4, 5, 6]])

    def test_a_buffer_is_found_beside_its_file(self):
        model = instanced()
        (self.folder / "in/data").mkdir(parents=True)
        self.put("in/data/b.bin", model.data)
        self.fcull("convert", self.put("in/a.gltf", model.document(uri="data\\b.bin")), "--to", "json")
        self.put("-", model.data)
        self.assertEqual(len(self.objects(model.document(uri="-"))), 2)

    def test_only_local_regular_files_are_opened(self):
        os.mkfifo(self.folder / "pipe")
        self.put("short.bin", b"1234")
        for uri, cause in (("scheme:b.bin", "not a local path"), ("//share/b.bin", "not a local path"),
                           ("a%00b", "not a local path"), ("pipe", "regular"), (".", "regular"),
                           ("short.bin", "only 4 bytes"), ("data:,x", "base64"),
                           ("data:;base64,*", "base64")):
            self.refused(instanced().document(uri=uri), "buffers[0]", cause)

    def test_standard_input_has_no_folder(self):
        model, arguments = instanced(), ["convert", "-", "--to", "json"]
        self.put("b.bin", model.data)
        self.assert_refused(arguments, "no folder", input=json.dumps(model.document(uri="b.bin")).encode())
        self.fcull(*arguments, input=model.glb())

    def test_bad_containers(self):
        whole = instanced().glb()
        self.refused(whole[:-1], "truncated")
        self.refused(whole[:4] + b"\1" + whole[5:], "version 1")
        self.refused(whole[:15] + b"\1" + whole[16:], "past the end")
        self.refused(json.dumps(Gltf().document()) + "{}", "after the last value")
        self.refused(Gltf(asset={"version": "1.0"}), "only glTF 2")


class Objects(GltfTest):
    def test_hierarchy(self):
        turned = {"rotation": [0, 0, 1, 0], "scale": [2, 3, -4], "translation": [10, 0, 0], "children": [0]}
        top = {"matrix": [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1], "children": [1]}
        self.assertEqual(self.objects(Gltf({**CUBE, "translation": [1, 1, 1]}, turned, top))[0]["transform"],
                         [0, -2, 0, 0, -3, 0, 0, 0, 0, 0, -4, 0, -3, 8, 1, 1])

    def test_any_depth(self):
        chain = [{"children": [i], "translation": [1, 0, 0], "name": "link"} for i in range(50000)]
        self.assertEqual(self.origins(Gltf(CUBE, *chain)), [[50000, 0, 0]])

    def test_only_the_default_scene_counts(self):
        model = Gltf({**CUBE, "name": "a"}, {**CUBE, "name": "b"}, scene=1,
                     scenes=[{"nodes": [0]}, {"nodes": [1]}])
        self.assertEqual([o["id"] for o in self.objects(model)], ["b"])
        self.assertEqual(self.objects(Gltf(CUBE, scenes=[])), [])

    def test_a_repeated_key_is_refused_only_if_its_values_differ_and_it_is_used(self):
        text = json.dumps(Gltf({"mesh": 0, "MESH": 8, "name": "x"}).document())
        self.assertEqual(len(self.objects(text.replace('"name": "x"', '"mesh": 0e0, "MESH": 9'))), 1)
        self.refused(text.replace('"name": "x"', '"mesh": 7'), "nodes[0]", "mesh")
        self.refused(text.replace('"MESH": 8', '"name": "y"'), "nodes[0]", "name")
        self.refused(text[:-1] + ', "nodes": []}', "nodes")

    def test_strings_that_are_not_text(self):
        for odd in ("a\0b", "\ud800", "x\udc00"):
            model = Gltf({**CUBE, "name": "n", "extras": {odd: odd}, "mesh" + odd: 9}, {"name": odd},
                         materials=[{"name": odd}], asset={"version": "2.0", "generator": odd})
            model.json["accessors"][0]["name"] = odd
            self.assertEqual([o["id"] for o in self.objects(model)], ["n"])
        self.assertEqual(len(set(self.ids({**CUBE, "name": "a\0b"}, {**CUBE, "name": "a\0c"}))), 2)

    def test_a_root_with_a_parent(self):
        nodes = [{**CUBE, "name": "a", "translation": [1, 0, 0]}, {"children": [0], "translation": [0, 5, 0]}]
        self.assertEqual(self.origins(Gltf(*nodes, scenes=[{"nodes": [0, 0]}])), [[1, 0, 0]])
        self.assertEqual(self.origins(Gltf(*nodes, scenes=[{"nodes": [1, 0]}])), [[1, 0, 0], [1, 5, 0]])

    def test_broken_structure(self):
        self.refused(Gltf({"children": [1]}, {"children": [0]}), "cycle")
        self.refused(Gltf({"children": [2]}, {"children": [2]}, {}), "nodes[1]", "already has a parent")
        self.refused(Gltf({"mesh": 1}), "nodes[0]: mesh 1 is out of range")
        self.refused(Gltf({"mesh": 0.5}), "whole number")
        self.refused(Gltf({"scale": [1, 1]}), "3 numbers")
        self.refused(Gltf({"scale": [1, 1, 1e39]}), "32-bit float")
        self.refused(Gltf({"matrix": [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}), "column-major")

    def test_overflow_keeps_the_object(self):
        chain = [{"children": [i], "scale": [1e38] * 3} for i in range(10)]
        self.assertGreater(self.objects(Gltf(CUBE, *chain))[0]["max"][0], 1e308)

    def test_boxes(self):
        model = Gltf(*({"mesh": i} for i in range(1, 7)))
        model.mesh(model.box([-128, 0, 0], [127, 0, 0], componentType=5120, normalized=True))
        model.mesh(model.box([-5, 0, 0], [300, 0, 0], componentType=5122))
        model.mesh(model.box([0.1, 0, 0], [0.1, 1, 0]))
        model.mesh(model.accessor([[7, 0, 0], [-3, 0, 0]]))
        model.mesh(model.accessor([[0, 0, 0], [255, 0, 0]], "B", normalized=True,
                                  min=[0, 0, 0], max=[0.999, 0, 0]))
        draco = model.mesh(model.box(None, None))
        model.json["meshes"][draco]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": {}}
        *spans, unknown = [(o["min"][0], o["max"][0]) for o in self.objects(model)]
        self.assertEqual(spans, [(-1, 1), (-5, 300), (0.1, 0.10000000149011612), (-3, 7), (0, 1)])
        self.assertGreater(unknown[1], 1e38)

    def test_primitives_make_the_box_and_weight(self):
        model = Gltf({"mesh": 1})
        wide, indices = {"POSITION": model.box([0, 0, 0], [5, 0, 0])}, model.accessor([[0]] * 6, "H")
        model.add("meshes", {"primitives": [
            {"attributes": {"POSITION": 0}}, {"attributes": {}}, {"attributes": wide, "mode": 1},
            {"attributes": wide, "indices": indices}, {"attributes": wide, "indices": indices, "mode": 5}]})
        [found] = self.objects(model)
        self.assertEqual((found["max"], found["weight"], found["asset"]), ([5, 1, 1], 12 + 2 + 4, "mesh1"))

    def test_ids_do_not_depend_on_order(self):
        def car(name, first):
            return [{"name": name, "children": [first + 1]}, {"name": "axle", "children": [first + 2]},
                    {**CUBE, "name": "wheel"}]
        ids = ["red/axle/wheel", "blue/axle/wheel"]
        self.assertEqual(self.ids(*car("red", 0), *car("blue", 3)), ids)
        self.assertEqual(self.ids(*car("blue", 0), *car("red", 3)), ids[::-1])

    def test_absent_and_awkward_names(self):
        self.assertEqual(self.ids({"name": "shelf", "children": [1]}, CUBE), ["shelf/cube"])
        self.assertEqual(self.ids(CUBE, CUBE), [None, None])
        self.assertEqual(self.ids(CUBE, {**CUBE, "name": "cube"}), [None, "cube"])
        self.assertEqual(self.ids({**CUBE, "name": 'a\t"😀'}, {**CUBE, "name": "x" * 5000}),
                         ['a?"😀', "x" * 1000])


class Instances(GltfTest):
    def test_strided_quantised_and_sparse(self):
        model = Gltf({**CUBE, "name": "row", "translation": [100, 0, 0]})
        moves = model.view(pack([[9, 1, 2, 3], [9, 4, 5, 6]]), byteStride=16)
        sparse = {"count": 1, "indices": {"bufferView": model.view(b"\1"), "componentType": 5121},
                  "values": {"bufferView": model.view(pack([[2, 3, 4]]))}}
        model.instance(0, TRANSLATION=model.accessor([[0] * 3] * 2, bufferView=moves, byteOffset=4),
                       ROTATION=model.accessor([[0, 0, 0, 127], [0, 0, -128, 0]], "b", normalized=True),
                       SCALE=model.accessor([[0] * 3] * 2, bufferView=None, sparse=sparse))
        self.assertEqual({o["id"]: o["transform"] for o in self.objects(model)},
                         {"row#0": [0] * 12 + [101, 2, 3, 1],
                          "row#1": [-2, 0, 0, 0, 0, -3, 0, 0, 0, 0, 4, 0, 104, 5, 6, 1]})
        model.json["accessors"][-1]["count"] = 1
        self.refused(model, "differ in count")

    def meshopt(self, data, **more):
        model = Gltf({**CUBE})
        view = model.meshopt_view(data, 12, **more)
        model.instance(0, TRANSLATION=model.accessor([[0] * 3] * 2, bufferView=view))
        return model

    def test_meshopt(self):
        rows = [[1, 2, 3], [4, 50, 6]]
        self.assertEqual(self.origins(self.meshopt(pack(rows)).glb()), rows)
        doubled = pack([[1 << 24 | n for n in row] for row in rows], "I")
        self.assertEqual(self.origins(self.meshopt(doubled, filter="EXPONENTIAL")), [[2, 4, 6], [8, 100, 12]])

    def test_bad_meshopt(self):
        for fault, cause in (({"byteStride": 6}, "suit"), ({"byteStride": 260}, "suit"),
                             ({"filter": "QUATERNION"}, "suit"), ({"byteLength": 40}, "damaged"),
                             ({"mode": "TRIANGLES", "byteStride": 2}, "suit"), ({"count": 1 << 40}, "limit")):
            self.refused(self.meshopt(bytes(24), **fault), "bufferViews[0]", cause)
        model = self.meshopt(bytes(24))
        del model.json["bufferViews"][0]["extensions"]
        self.refused(model.glb(), "buffers[1]", "no uri")

    def test_bad_accessors(self):
        for fault, cause in (({"count": 3}, "past the end"), ({"byteOffset": 4}, "past the end"),
                             ({"type": "SCALAR"}, "3 are needed"), ({"componentType": 1}, "componentType")):
            model = instanced()
            model.json["accessors"][1].update(fault)
            self.refused(model, "nodes[0]: accessors[1]", cause)
        model.instance(0, SCALE=model.accessor([[1, math.nan, 1]]))
        self.refused(model, "not finite")

    def test_a_meshopt_fallback_buffer_serves_where_decoding_fails(self):
        rows = [[1, 2, 3], [4, 5, 6]]
        model = self.meshopt(pack(rows), filter="FUTURE")
        self.refused(model, "FUTURE")
        model.json["buffers"][1].update(byteLength=24, uri="fallback.bin")
        self.put("fallback.bin", pack(rows))
        self.assertEqual(self.origins(model), rows)

    def test_nodes_may_share_their_instances(self):
        model = Gltf({**CUBE})
        model.instance(0, TRANSLATION=model.accessor([[i, 0, 0] for i in range(1000)]))
        model.json["nodes"] *= 400
        camera = self.put("camera.json", {"cameras": [{"name": "last", "planes": [[1, 0, 0, -999.5]]}]})
        self.assertEqual(len(self.visible(self.file(model), camera)["last"]), 400)

    def test_a_small_file_cannot_claim_much(self):
        model = Gltf({**CUBE})
        for count in (1 << 27, 1 << 40):
            model.instance(0, TRANSLATION=model.box(None, None, count=count))
            self.refused(model, "limit")
        model.instance(0, TRANSLATION=model.accessor([[0, 0, 0]] * 5000))
        model.json["nodes"] *= 2000
        self.refused(model, "limit")
        model = Gltf(CUBE)
        model.animate((0, "translation"), [[0, 0, 0]] * 2)
        model.json["accessors"][-1].update(bufferView=None, count=1 << 27)
        self.refused(model, "limit")


class Cameras(GltfTest):
    def test_perspective_ignores_scale(self):
        model = Gltf({"camera": 0, "name": "eye", "translation": [0, 0, 1]},
                     {"children": [0], "scale": [5, -2, 10], "rotation": [0, 1, 0, 0]}, cameras=[LENS])
        points = {"near": (0, 0, -9.1), "in": (9.9, 4.9, -5), "wide": (10.1, 0, -5), "high": (0, 5.1, -5),
                  "last": (0, 0, -1.1), "far": (0, 0, -0.9)}
        self.assertEqual(self.seen(model, points), {"eye": ["in", "last"]})

    def test_orthographic_sizes_are_halves(self):
        lens = {"type": "orthographic", "name": "map",
                "orthographic": {"xmag": 3, "ymag": 1, "znear": 0, "zfar": 5}}
        points = {"in": (2.9, 0.9, 0), "wide": (3.1, 0, -1), "high": (0, 1.1, -1)}
        self.assertEqual(self.seen(Gltf({"camera": 0}, cameras=[lens]), points), {"map": ["in"]})

    def test_an_open_aspect_matters_only_if_selected(self):
        endless = {"type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 1}}
        model = Gltf({"camera": 0, "name": "set"}, {"camera": 1, "name": "open"}, cameras=[LENS, endless])
        points = {"far": (2e9, 0, -1e9)}
        self.assert_refused(["cull", self.file(model)], "nodes[1]", "--aspect")
        self.assertEqual(self.seen(model, points, "--camera", "set"), {"set": []})
        self.assertEqual(self.seen(model, points, "--aspect", 3), {"set": [], "open": ["far"]})

    def test_godot_leaves_an_orthographic_aspect_open(self):
        lens = {"type": "orthographic", "orthographic": {"xmag": 5, "ymag": 5, "znear": 0, "zfar": 9}}
        points = {"in": (9.9, 4.9, -1), "wide": (10.1, 0, -1), "high": (0, 5.1, -1)}
        model = Gltf({"camera": 0}, cameras=[lens])
        self.assertEqual(self.seen(model, points), {"0": []})
        model.json["asset"]["generator"] = "Godot Engine v4.3.stable.official"
        self.assertEqual(self.seen(model, points, "--aspect", 2), {"0": ["in"]})
        self.assert_refused(["cull", "a.gltf", "points.json"], "--aspect")

    def test_a_zfar_of_zero_is_none_unless_the_volume_ends_there(self):
        points = {"behind": (0, 0, 1), "far": (0, 0, -1e9)}
        for kind, lens, seen in (("perspective", {"yfov": 1, "aspectRatio": 1, "znear": 1}, "far"),
                                 ("orthographic", {"xmag": 1, "ymag": 1, "znear": 0}, "far"),
                                 ("orthographic", {"xmag": 1, "ymag": 1, "znear": -5}, "behind")):
            model = Gltf({"camera": 0}, cameras=[{"type": kind, kind: {**lens, "zfar": 0}}])
            self.assertEqual(self.seen(model, points), {"0": [seen]})

    def test_a_bad_camera_matters_only_if_selected(self):
        wide = {"type": "perspective", "perspective": {**LENS["perspective"], "yfov": 4}}
        for node, lens, cause in (({"scale": [0, 0, 0]}, LENS, "no direction"), ({}, wide, "field of view"),
                                  ({}, {"type": "perspective"}, "yfov"), ({}, {"type": "fisheye"}, "fisheye")):
            model = Gltf({"camera": 0, "name": "good"}, {"camera": 1, "name": "bad", **node},
                         cameras=[LENS, lens])
            self.assertEqual(self.seen(model, {"a": (0, 0, -5)}, "--camera", "good"), {"good": ["a"]})
            self.assert_refused(["cull", "a.gltf", "points.json"], "nodes[1]", cause)

    def test_an_animated_camera_is_not_left_at_rest(self):
        for target, rows, seen in (((1, "translation"), [[0, 0, 9]] * 2, ["behind"]),
                                   ("/cameras/0/perspective/zfar", [[9], [20]], ["near", "far"])):
            model = Gltf({"camera": 0}, {"children": [0]}, cameras=[LENS])
            model.animate(target, rows)
            points = {"near": (0, 0, -5), "far": (0, 0, -15), "behind": (0, 0, 5)}
            self.assertEqual(self.seen(model, points, "--strict"), {"0": seen})

    def test_the_example_level(self):
        self.assertEqual(self.visible(ROOT / "scenes/level.gltf", "--lights", "--strict"),
                         {"player": ["crate_start", "house_left", "house_right", "tree_square"],
                          "light:street_lamp": ["crate_start", "crate_behind"]})


class Lights(GltfTest):
    POINTS = {"ahead": (0, 0, -4), "aside": (3, 0, -2), "behind": (0, 0, 4), "corner": (4, 4, -4),
              "far": (0, 0, -1e30)}

    def lamp(self, **light):
        return Gltf({"name": "lamp", "scale": [9, 9, 9], "extensions": {"KHR_lights_punctual": {"light": 0}}},
                    extensions={"KHR_lights_punctual": {"lights": [light]}})

    def lit(self, model):
        return " ".join(self.seen(model, self.POINTS, "--lights")["light:lamp"])

    def test_volumes(self):
        everything = " ".join(self.POINTS)
        self.assertEqual(self.lit(self.lamp(type="directional", range=1)), everything)
        self.assertEqual(self.lit(self.lamp(type="point")), everything)
        self.assertEqual(self.lit(self.lamp(type="point", range=5)), "ahead aside behind")
        self.assertEqual(self.lit(self.lamp(type="spot", range=5, spot={})), "ahead")
        self.assertEqual(self.lit(self.lamp(type="spot", spot={"outerConeAngle": math.pi / 2})),
                         "ahead aside corner far")
        self.assert_refused(["cull", "a.gltf"], "camera")

    def test_animated_lights(self):
        light = "/extensions/KHR_lights_punctual/lights/0/"
        for target, rows, lit in (((0, "translation"), [[0, 0, 0], [0, 0, 5]], "ahead behind"),
                                  ((0, "rotation"), [[0, 0, 0, 1], [0, -0.99995, 0, 0.01]], "ahead aside behind"),
                                  (light + "range", [[3], [3.9]], ""),
                                  (light + "spot/outerConeAngle", [[0.5], [1.4]], "ahead aside"),
                                  (light + "intensity", [[1], [2]], "ahead")):
            model = self.lamp(type="spot", range=5, spot={"outerConeAngle": 0.44})
            model.animate(target, rows)
            self.assertEqual(self.lit(model), lit, target)

    def test_every_level_of_detail_casts_even_after_convert(self):
        levels = self.put("levels.json", [ball("fine", 3, max_distance=1),
                                          ball("coarse", 3, min_distance=50)])
        for light in (self.lamp(type="directional"), self.lamp(type="point", range=5)):
            for out in ("out.json", "out.fcs"):
                self.fcull("convert", "--lights", self.file(light), levels, "-o", out)
                self.assertEqual(self.visible(out), {"light:lamp": ["fine", "coarse"]})
                self.fcull("verify", out)
