"""What prune takes out, and that it leaves every other byte. tests/prune uses the real pipeline."""
import itertools
import json
import os
import struct

from gltf_builder import Gltf, chunk
from gltf_harness import CUBE, GltfTest
from harness import SLAB

UNSEEN = {**CUBE, "translation": [50, 0, 0]}


class Prune(GltfTest):
    def prune(self, model, *options, out="out.gltf"):
        self.report = self.run_fcull("prune", model, self.put("c.json", SLAB), "-o", out, *options).stderr.decode()
        return (self.folder / out).read_bytes()

    def pruned(self, model, *options):
        return json.loads(self.prune(self.file(model), *options))

    def with_mesh(self, model):
        return [i for i, node in enumerate(self.pruned(model)["nodes"]) if "mesh" in node]

    def test_every_other_byte_stays(self):
        text = "\ufeff" + json.dumps(Gltf(CUBE, "NODE", scenes=[{"nodes": [0, 1]}]).json, indent=1) + "\r\n"
        node = '{\n "translation" : [5.0e1, 0.10, -0],\n "m\\u0065sh": 0 ,\n "extras": {"mesh": 90071992547409931}}'
        self.assertEqual(self.prune(self.put("a.gltf", text.replace('"NODE"', node))).decode(),
                         text.replace('"NODE"', node.replace(',\n "m\\u0065sh": 0', "")))
        self.assertIn("pruned 1 of 2", self.report)

    def test_members_in_every_order(self):
        members = {"mesh": 0, "weights": [0], "name": "n"}
        nodes = [dict(some) for count in (1, 2, 3) for some in itertools.permutations(members.items(), count)
                 if ("mesh", 0) in some]
        model = Gltf(*nodes, {"translation": [50, 0, 0], "children": list(range(len(nodes)))})
        self.assertEqual(self.pruned(model)["nodes"][:-1], [{"name": "n"} if "name" in node else {} for node in nodes])

    def test_instances_go_only_if_none_is_seen(self):
        model = Gltf({**CUBE}, {**CUBE})
        for node, x in enumerate((0, 60)):
            model.instance(node, TRANSLATION=model.accessor([[50, 0, 0], [x, 0, 0]]))
        model.json["nodes"][1]["extensions"]["ACME_tag"] = {}
        self.assertEqual(self.pruned(model)["nodes"], [model.json["nodes"][0], {"extensions": {"ACME_tag": {}}}])

    def test_other_scenes_keep_theirs(self):
        model = Gltf(UNSEEN, {"children": [2]}, UNSEEN, UNSEEN, UNSEEN,
                     scene=1, scenes=[{"nodes": [1, 3]}, {"nodes": [0, 1]}])
        self.assertEqual(self.with_mesh(model), [2, 3, 4])
        self.assertIn("kept 1 unseen, for the file's other scenes", self.report)

    def test_animated_weights_keep_their_mesh(self):
        model = Gltf(*[{**UNSEEN, "mesh": 1}] * 4)
        model.mesh(0, targets=[0])
        for target in (0, "weights"), "/nodes/1/weights/0", "/meshes/1/weights":
            model.animate(target, [[0], [1]])
        model.animate((2, "scale"), [[1, 1, 1], [2, 2, 2]])
        self.assertEqual(self.with_mesh(model), [0, 1])

    def test_levels_of_detail_stay_together(self):
        def first(level):
            return {**UNSEEN, "extensions": {"MSFT_lod": {"ids": [level]}}}
        model = Gltf(first(2), first(3), {"mesh": 1}, CUBE, scenes=[{"nodes": [0, 1]}])
        model.mesh(model.box([-50, 0, 0], [1, 1, 1]))
        self.assertEqual(self.with_mesh(model), [0, 2])

    def test_a_collider_keeps_its_geometry(self):
        collider = {"extensions": {"KHR_physics_rigid_bodies": {"collider": {"geometry": {"node": 1}}}}}
        self.assertEqual(self.with_mesh(Gltf(collider, {"children": [2]}, UNSEEN, UNSEEN)), [2])

    def test_primitives_that_no_node_shows(self):
        model = Gltf({"mesh": 1}, {"mesh": 1, "translation": [-20, 0, 0]}, {"mesh": 2}, {"mesh": 2}, {"mesh": 3},
                     scenes=[{"nodes": [0, 1, 2, 4]}, {"nodes": [3]}])
        parts = [{"attributes": {"POSITION": model.box([x, 0, 0], [x + 1, 1, 1])}} for x in (90, 0, 40, 20, 60)]
        model.json["meshes"] += [{"primitives": parts}, {"primitives": parts}, {"primitives": parts[:1]}]
        self.assertEqual([mesh["primitives"] for mesh in self.pruned(model, "--primitives")["meshes"][1:]],
                         [[parts[1], parts[3]], parts, parts[:1]])
        self.assertEqual(self.pruned(model)["meshes"], model.json["meshes"])

    def test_only_the_first_file_is_pruned(self):
        other = self.put("b.gltf", Gltf(CUBE, CUBE, CUBE).embedded())
        self.assertEqual(self.pruned(Gltf(UNSEEN), other)["nodes"], [{"translation": [50, 0, 0]}])

    def test_glb_chunks_and_padding(self):
        for length, padding in itertools.product(range(4), (b" ", b"\0")):
            model = Gltf({**UNSEEN, "name": "n" * length})
            model.view(b"data")
            source = model.glb(padding, more=chunk(b"ACME", b"more", b"\0"))
            del model.json["nodes"][0]["mesh"]
            written = self.prune(self.put("a.glb", source), out="out.glb")
            self.assertEqual(written, model.glb(more=chunk(b"ACME", b"more", b"\0")))
            self.assertEqual(struct.unpack_from("<I", written, 8)[0], len(written))

    def test_relative_uris_follow_the_output(self):
        for folder in "my é/in", "out/deep":
            os.makedirs(self.folder / folder)
        fixed = ["/abs.png", "data:image/png;base64,AAAA", "https://example.com/a.png"]
        model = Gltf(CUBE, images=[{"uri": uri} for uri in ["t/a%20b.png", *fixed]], extras={"uri": "mine"},
                     extensions={"EXT_lights_ies": {"lights": [{"uri": "lamp.ies"}]}})
        model.view(b"data")
        self.put("my é/in/a.gltf", model.document(uri="a.bin"))
        for out, prefix in (("my é/in/b.gltf", ""), ("my é/b.gltf", "in/"),
                            ("out/deep/b.gltf", "../../my%20%C3%A9/in/")):
            written = json.loads(self.prune("my é/in/a.gltf", out=out))
            self.assertEqual([image["uri"] for image in written["images"]], [prefix + "t/a%20b.png", *fixed])
            self.assertEqual(written["buffers"][0]["uri"], prefix + "a.bin")
            self.assertEqual(written["extensions"]["EXT_lights_ies"]["lights"], [{"uri": prefix + "lamp.ies"}])
            self.assertEqual(written["extras"], {"uri": "mine"})

    def test_a_list_that_is_given_twice_is_refused(self):
        model = Gltf(UNSEEN).embedded()
        for key in "nodes", "meshes":
            twice = self.put("a.gltf", json.dumps(model)[:-1] + f', "{key}": {json.dumps(model[key])}}}')
            self.assert_refused(["prune", twice, self.put("c.json", SLAB), "-o", "out.gltf"], key, "twice")

    def test_through_pipes(self):
        source = json.dumps(Gltf(UNSEEN).embedded()).encode()
        written = self.fcull("prune", "-", self.put("c.json", SLAB), "-o", "-", input=source)
        self.assertEqual(json.loads(written)["nodes"], [{"translation": [50, 0, 0]}])

    def test_refusals(self):
        files = [self.file(Gltf(UNSEEN, images=[{"uri": self.put("t.png", "png")}])), self.put("c.json", SLAB)]
        for arguments, word in ((files, "needs -o"), ([*files, "-o", "a.gltf"], "is an input"),
                                ([*files, "-o", "t.png"], "is an input"), ([*files, "-o", "out.GLB"], "cannot end in"),
                                ([*files[::-1], "-o", "out.gltf"], "first file"),
                                ([files[0], "-o", "out.gltf"], "no camera")):
            self.assert_refused(["prune", *arguments], word)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.gltf", "c.json", "t.png"])
