"""Primitives, materials and images, node indices, and overrides."""
import json
import os

from gltf_builder import Gltf
from gltf_harness import CUBE, GltfTest
from harness import SLAB, ball

FAR = {"translation": [50, 0, 0]}
BEYOND = {"name": "beyond", "planes": [[1, 0, 0, -40]]}


def in_two_parts(*nodes, **members):
    """Mesh 1 has a cube at the origin, a primitive without positions, and a cube at x = 50."""
    model = Gltf(*nodes, **members)
    far = model.box([49, -1, -1], [51, 1, 1], count=6)
    model.add("meshes", {"name": "pair", "primitives": [
        {"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {}},
        {"attributes": {"POSITION": far}, "material": 1}]})
    return model


class AssetTest(GltfTest):
    def cull(self, model, *options, cameras=(SLAB,)):
        return self.fcull("cull", self.file(model), self.put("cameras.json", list(cameras)), *options)

    def listed(self, model, *options):
        return self.cull(model, "--format", "ids", *options).splitlines()

    def converted(self, *arguments):
        return json.loads(self.fcull("convert", *arguments))["objects"]


class Primitives(AssetTest):
    def test_each_has_its_own_box_weight_and_asset(self):
        model = in_two_parts({"name": "hall", "mesh": 1})
        objects = self.converted(self.file(model), "--primitives")
        found = [(o["id"], o["asset"], o["weight"], o["min"][0]) for o in objects]
        self.assertEqual(found, [("hall:0", "pair:0", 12, -1), ("hall:2", "pair:2", 2, 49)])
        self.assertEqual(self.listed(model, "--primitives"), ["hall:0"])

    def test_ids_extend_those_of_whole_objects(self):
        model = in_two_parts({"mesh": 1}, {"mesh": 1}, {"name": "a", "mesh": 1}, {"name": "a", "mesh": 1},
                             {"name": "trees", "mesh": 1})
        model.instance(4, TRANSLATION=model.accessor([[0, 0, 0], [0, 1, 0]]))
        whole = self.listed(model, "a.gltf")
        self.assertEqual(whole[:8], ["0", "1", "a", "a~2", "trees#0", "trees#1", "6", "7"])
        self.assertEqual(self.listed(model, "a.gltf", "--primitives"), [name + ":0" for name in whole])

    def test_a_morph_target_widens_only_its_own_primitive(self):
        model = in_two_parts({"name": "n", "mesh": 1})
        still, reaching = model.box([0, 0, 0], [0, 0, 1]), model.box([-46, 0, 0], [0, 0, 0])
        for primitive, target in zip(model.json["meshes"][1]["primitives"], (still, still, reaching)):
            primitive["targets"] = [{"POSITION": target}]
        self.assertEqual([round(o["min"][0]) for o in self.converted(self.file(model), "--primitives")], [-1, 3])


def textured(first_material, **members):
    """With --primitives, the camera sees material 0 and not material 1. Texture i has image i."""
    return in_two_parts({"name": "n", "mesh": 1}, **{
        "materials": [first_material, {"name": "far", "emissiveTexture": {"index": 1}}],
        "textures": [{"source": i} for i in range(4)], "images": [{"name": name} for name in "abcd"], **members})


class Resources(AssetTest):
    def images(self, model, *options):
        return "".join(self.listed(model, "--primitives", "--images", *options))

    def test_every_kind_of_slot(self):
        slot = {"index": 2, "texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [0, 1], "texCoord": 0}}}
        for material in ({"pbrMetallicRoughness": {"baseColorTexture": slot, "metallicFactor": 0}},
                         {"occlusionTexture": slot}, {"extras": {"lightmap": slot}},
                         {"extensions": {"KHR_materials_sheen": {"sheenColorTexture": slot}}},
                         {"extensions": {"MOZ_lightmap": slot}}, {"extensions": {"ACME_old": {"diffuseTexture": 2}}}):
            self.assertEqual(self.images(textured(material)), "c", material)
            self.assertEqual(self.images(textured(material), "--invert"), "abd", material)

    def test_alternative_sources(self):
        model = textured({"normalTexture": {"index": 0}})
        model.json["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": 2},
                                                   "KHR_texture_basisu": {"source": 3}}
        self.assertEqual(self.images(model), "acd")

    def test_variants_and_levels_of_materials(self):
        model = textured({})
        self.assertEqual(self.listed(model, "--primitives", "--materials"), ["material0"])
        self.assertEqual(self.listed(model, "--materials"), ["material0", "far"])
        model.json["meshes"][1]["primitives"][0]["extensions"] = {
            "KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
        for model in model, textured({"extensions": {"MSFT_lod": {"ids": [1, 0]}}}):
            self.assertEqual(self.listed(model, "--primitives", "--materials"), ["material0", "far"])
            self.assertEqual(self.images(model), "b")

    def test_what_belongs_to_no_mesh_is_always_needed(self):
        sky = {"EXT_lights_image_based": {"lights": [{"specularImages": [[2, 3]], "specularImageSize": 1}]}}
        self.assertEqual(self.images(textured({}, extensions=sky)), "cd")
        self.assertEqual(self.images(textured({}, extensionsUsed=["ACME_sky"])), "acd")
        model = textured({})
        model.json["nodes"].append({"extensions": {"ACME_projector": {"texture": 3}}})
        self.assertEqual(self.images(model), "d")

    def test_what_another_scene_uses_is_never_unused(self):
        model = textured({}, scenes=[{"nodes": [0]}, {"nodes": [1]}])
        model.json["nodes"] += [{"children": [2]}, {"mesh": 1}]
        self.assertEqual((self.images(model), self.images(model, "--invert")), ("", "acd"))

    def with_sizes(self):
        model = textured({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 2},
                          "occlusionTexture": {"index": 3}})
        self.put("a b,.png", bytes(100))
        model.json["images"] = [{"uri": "a%20b,.png"}, {"bufferView": model.view(bytes(20))},
                                {"name": "inline", "uri": "data:image/png;base64,AAAAAA=="}, {"uri": "./a b,.png"}]
        return model

    def test_bytes_in_each_format(self):
        def run(*options):
            cameras = [SLAB | {"group": "g"}, BEYOND | {"group": "g"}]
            return self.cull(self.with_sizes(), "--primitives", "--bytes", *options, cameras=cameras)
        self.assertEqual(run("--images"), "slab\ta b,.png\t100\nslab\tinline\t4\nbeyond\timage1\t20\n")
        self.assertEqual(run("--materials"), "slab\tmaterial0\t104\nbeyond\tfar\t20\n")
        self.assertEqual(run("--images", "--format", "csv", "--invert"),
                         'camera,id,bytes\nslab,image1,20\nbeyond,"a b,.png",100\nbeyond,inline,4\n')
        self.assertRegex(run("--images", "--groups", "--format", "summary"), r"^g\t3\t\w{16}\t124\n$")
        self.assertEqual(run("--images", "--format", "ids", "--invert"), "")
        record = json.loads(run("--images", "--format", "json"))["results"][0]
        self.assertEqual((record["visible"], record["bytes"], record["total_bytes"]),
                         (["a b,.png", "inline"], [100, 4], 104))

    def test_a_file_that_two_models_share_is_one_image(self):
        os.mkdir(self.folder / "sub")
        self.put("sub/b.gltf", Gltf(images=[{"uri": "../a%20b,.png"}, {"uri": "spare.png"}]).embedded())
        self.assertEqual(self.listed(self.with_sizes(), "sub/b.gltf", "--images", "--invert"), ["sub/spare.png"])

    def test_sizes_that_are_not_known(self):
        os.mkdir(self.folder / "sub")
        self.put("outside.png", "12345")
        self.put("sub/a.gltf", textured({"normalTexture": {"index": 0}}, images=[{"uri": "../outside.png"}]).embedded())
        command = ["cull", "sub/a.gltf", self.put("c.json", SLAB), "--images", "--bytes", "--format", "jsonl"]
        done = self.run_fcull(*command)
        self.assertIn(b'"bytes":[null],"total_bytes":null', done.stdout)
        self.assertIn(b"outside.png", done.stderr)
        self.assert_refused([*command, "--strict"], "--strict")
        self.assertIn('"bytes":[5]', self.fcull(*command, "--root", ".", "--strict"))

    def test_node_indices(self):
        model = Gltf({}, {**CUBE}, {**CUBE, **FAR}, {**CUBE})
        more = self.put("more.json", ball("ball", 0))
        self.assertEqual(self.cull(model, more, "--nodes"), "slab\t0\t1\nslab\t2\t3\nslab\tball\t\n")
        self.assertEqual(json.loads(self.cull(model, more, "--nodes", "--format", "jsonl"))["nodes"], [1, 3, None])
        self.assertEqual(self.listed(model, "--nodes", "--invert"), ["1\t2"])

    def test_refusals(self):
        files = [self.file(self.with_sizes()), self.put("c.json", [SLAB, ball("b", 0)])]
        for options, word in (("--images --assets", "only one"), ("--bytes", "needs"), ("--images --format u32", "u32"),
                              ("--nodes --format summary", "no place"), ("--nodes --format u32", "no place"),
                              ("--materials --bytes --format summary", "--images")):
            self.assert_refused(["cull", *files, *options.split()], word)
        for option in "--images", "--nodes":
            self.assert_refused(["cull", "c.json", option], "only a glTF")
        self.assert_refused(["cull", *files, "--images", "-o", "a b,.png"], "is an input")


class Overrides(AssetTest):
    def model(self):
        model = in_two_parts(*({"name": name, "mesh": 1} for name in ("door", "door", "tree", "d[1]", "d1")))
        model.instance(2, TRANSLATION=model.accessor([[0, 0, 0], [0, 1, 0]]))
        return self.file(model)

    def padded(self, match, *options):
        rules = self.put("o.json", {"overrides": [{"match": match, "padding": 2}]})
        objects = self.converted(rules, self.model(), *options)
        return [o["id"] for o in objects if o.get("padding")]

    def test_matching(self):
        self.assertEqual(self.padded("door"), ["door", "door"])
        self.assertEqual(len(self.padded("door~2")), 1)
        self.assertEqual(self.padded(["tree", "d[1]"]), ["tree#0", "tree#1", "d[1]"])
        self.assertEqual(self.padded("d[0-9]"), ["d1"])
        self.assertEqual(self.padded("tree#1", "--primitives"), ["tree#1:0", "tree#1:2"])
        self.assertEqual(self.padded("*oor", "--primitives"), ["door:0", "door:2", "door~2:0", "door~2:2"])
        self.assertEqual(self.padded("t*:2", "--primitives"), ["tree#0:2", "tree#1:2"])

    def test_each_rule_changes_the_answer(self):
        model = Gltf({**CUBE, "name": "in"}, {**CUBE, **FAR, "name": "out"})
        camera = SLAB | {"eye": [0, 0, 20], "layers": 1}
        for rules, expected in (([{"match": "out", "always_visible": True}], "in out"),
                                ([{"match": "out", "padding": 45}], "in out"),
                                ([{"match": "in", "layers": 2}], ""), ([{"match": "in", "max_distance": 5}], ""),
                                ([{"match": "in", "min_distance": 30}], ""),
                                ([{"match": "in", "layers": 2}, {"match": "*", "layers": 1}], "in")):
            self.put("o.json", {"overrides": rules})
            for strategy in "scalar", "bvh":
                found = self.cull(model, "o.json", "--format", "ids", "--strategy", strategy, cameras=[camera])
                self.assertEqual(found.split(), expected.split(), rules)

    def test_never_blocks_on_a_binary_scene(self):
        walls = [{"id": name, "min": [0, 0, 0], "max": [1, 1, 1], "blocker": True} for name in "ab"]
        self.fcull("convert", self.put("walls.json", walls), "-o", "walls.fcs")
        self.put("o.json", {"overrides": [{"match": "*", "never_blocks": True}, {"match": "b", "never_blocks": False}]})
        self.assertEqual([o.get("blocker") for o in self.converted("walls.fcs", "o.json")], [None, True])

    def test_refusals(self):
        for rules, *words in (([{"match": "door"}, {"match": ["tree", "gate*"]}], "overrides[1]", '"gate*"'),
                              ([{"match": "door:0"}], "--primitives"), ([{"padding": 1}], "o.json:1:", "needs a match"),
                              ([{"match": "door", "pading": 1}], "pading"), ({"door": {}}, "must be a list"),
                              ([{"match": "door", "padding": -1}], "padding", "door"), ([7], "object")):
            self.assert_refused(["convert", self.model(), self.put("o.json", {"overrides": rules})], "o.json", *words)

    def test_what_stands_beside_them(self):
        rules = [{"match": "d1", "padding": 2}]
        objects = self.converted(self.put("o.json", {"comment": "for the level", "overrides": rules}), self.model())
        self.assertEqual([o["id"] for o in objects if o.get("padding")], ["d1"])
        for content, cause in ((SLAB | {"overrides": rules}, "top of a scene"),
                               (ball("b", 0, overrides=rules), "top of a scene"),
                               ({"overides": rules}, 'mean "overrides"')):
            self.assert_refused(["convert", self.model(), self.put("o.json", content)], cause)
        prefab = {"name": "prefab", "always_visible": True, "overrides": [{"colour": "red"}]}
        self.assertEqual([o["id"] for o in self.converted(self.put("o.json", prefab))], ["prefab"])

    def test_the_file_is_never_replaced(self):
        self.put("o.json", {"overrides": [{"match": "door", "padding": 1}]})
        self.assert_refused(["convert", self.model(), "o.json", "-o", "o.json"], "is an input")
