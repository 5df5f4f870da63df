"""glTF extensions: those that are modelled, those that may move geometry, and harmless ones."""
from gltf_builder import Gltf
from gltf_harness import CUBE, LENS, GltfTest

ARTICULATED = {"AGI_articulations": {"articulationName": "arm"}}


def with_levels(*ids, **node):
    return {**CUBE, "extensions": {"MSFT_lod": {"ids": list(ids)}}, **node}


class Modelled(GltfTest):
    def test_levels_of_detail_are_drawn_wherever_the_first_is(self):
        model = Gltf({"children": [1], "translation": [0, 5, 0]}, with_levels(2, 3, translation=[1, 0, 0]),
                     CUBE, {"translation": [1, 0, 0], "children": [4]}, CUBE,
                     with_levels(2, translation=[9, 0, 0]), scenes=[{"nodes": [0, 5]}])
        self.assertEqual(sorted(self.origins(model)), [[1, 5, 0]] * 3 + [[9, 0, 0]] * 2)

    def test_a_level_with_its_own_transform_is_bounded_in_both_places(self):
        model = Gltf(with_levels(1, translation=[1, 0, 0]), {**CUBE, "translation": [9, 0, 0]},
                     scenes=[{"nodes": [0]}])
        level = self.objects(model)[1]
        self.assertEqual((level["min"], level["max"]), ([0, -1, -1], [10, 1, 1]))
        model.json["nodes"][0]["scale"] = [1, 4, 1]
        self.assertTrue(4 <= self.objects(model)[1]["max"][1] < 7)

    def test_a_level_follows_the_animation_of_the_first(self):
        model = Gltf(with_levels(1), CUBE, scenes=[{"nodes": [0]}])
        model.animate((0, "translation"), [[0, 0, 0], [7, 0, 0]])
        self.assertEqual([o["max"][0] for o in self.objects(model)], [8, 8])

    def test_odd_levels(self):
        self.assertEqual(len(self.objects(Gltf(with_levels(0, 1), CUBE))), 2)
        self.refused(Gltf({"children": [1]}, with_levels(0)), "cycle")
        self.refused(Gltf(with_levels(5)), "out of range")

    def test_cesium_rtc_moves_objects_and_cameras(self):
        model = Gltf({**CUBE, "name": "a", "translation": [0, 0, -5]}, {"camera": 0}, cameras=[LENS],
                     extensionsRequired=["CESIUM_RTC"],
                     extensions={"CESIUM_RTC": {"center": [6378137.25, 1, 2]}})
        self.assertEqual(self.origins(model), [[6378137.25, 1, -3]])
        self.assertEqual(self.seen(model, {"origin": (0, 0, -5)}, "--strict"), {"0": ["a"]})


class Moving(GltfTest):
    def rig(self, *used, **members):
        """A cube with a child, a cube that the child skins, and an unrelated mesh."""
        model = Gltf({**CUBE, "name": "top", "children": [1]}, {**CUBE, "name": "child"},
                     {**CUBE, "name": "skinned", "skin": 0}, {"mesh": 1, "name": "other"},
                     skins=[{"joints": [1]}], extensionsUsed=list(used), **members)
        model.mesh(model.box([0, 0, 0], [1, 1, 1]))
        return model

    def always_visible(self, model):
        return " ".join(o["id"] for o in self.objects(model) if o.get("always_visible"))

    def test_on_a_node(self):
        moved = "top child skinned"
        for extensions, expected in (
                (ARTICULATED, moved), ({"AGI_articulations": {"isAttachPoint": True}}, ""),
                ({"VRMC_node_constraint": {}}, moved), ({"KHR_physics_rigid_bodies": {"motion": {}}}, moved),
                ({"KHR_physics_rigid_bodies": {"collider": {}}}, ""), ({"ACME_tag": {}}, ""),
                ({"OMI_physics_body": {"motion": {"type": "static"}}}, ""),
                ({"OMI_physics_body": {"type": "rigid"}}, moved)):
            model = self.rig(*extensions)
            model.json["nodes"][0]["extensions"] = extensions
            self.assertEqual(self.always_visible(model), expected, extensions)

    def test_on_a_primitive_an_accessor_or_a_material(self):
        for place, name in (("primitive", "KHR_gaussian_splatting"), ("accessor", "MPEG_accessor_timed"),
                            ("material", "KHR_materials_displacement"), ("variant", "KHR_techniques_webgl")):
            model = self.rig(name, materials=[{"extensions": {name: {}}}], extensionsRequired=[name])
            primitive = model.json["meshes"][1]["primitives"][0]
            if place == "material":
                primitive["material"] = 0
            elif place == "variant":
                primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": 0}]}}
            else:
                (primitive if place == "primitive" else model.json["accessors"][1])["extensions"] = {name: {}}
            self.assertEqual(self.always_visible(model), "other", place)

    def test_at_the_top_level(self):
        def behaviour(pointer):
            return {"KHR_interactivity": {"graphs": [{"nodes": [
                {"configuration": {"pointer": {"value": [pointer]}}, "flows": {"out": {"node": 0}}}]}]}}
        everything = "top child skinned other"
        for extensions, expected in (
                ({"VRMC_springBone": {"springs": [{"joints": [{"node": 1}]}]}}, "child skinned"),
                ({"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": [3]}]}}}, "other"),
                (behaviour("/nodes/3/translation"), "other"), (behaviour("/meshes/1/weights/0"), "other"),
                (behaviour("/nodes/{index}/scale"), everything), (behaviour("/materials/0/alphaCutoff"), ""),
                (behaviour("/nodes/{index}/extensions/KHR_node_visibility/visible"), ""),
                ({"MPEG_scene_dynamic": {}}, everything)):
            self.assertEqual(self.always_visible(self.rig(*extensions, extensions=extensions)), expected,
                             extensions)

    def test_a_camera_that_may_be_anywhere_keeps_everything(self):
        model = Gltf({"children": [1], "extensions": ARTICULATED}, {"camera": 0}, cameras=[LENS])
        self.assertEqual(self.seen(model, {"behind": (0, 0, 1e6)}), {"0": ["behind"]})


class Required(GltfTest):
    def test_harmless_extensions_may_be_required(self):
        names = ["ACME_materials_fur", "ADOBE_materials_thin_transparency", "AGI_stk_metadata",
                 "CESIUM_primitive_outline", "EXT_lights_ies", "EXT_mesh_features", "EXT_mesh_manifold",
                 "EXT_mesh_primitive_edge_visibility", "EXT_mesh_primitive_restart", "GODOT_single_root",
                 "GRIFFEL_bim_data", "KHR_node_visibility", "KHR_texture_basisu", "KHR_xmp_json_ld",
                 "MPEG_animation_timing", "MPEG_audio_spatial", "MPEG_media", "MPEG_viewport_recommended",
                 "MSFT_packing_normalRoughnessMetallic"]
        model = Gltf({**CUBE, "extensions": {name: {} for name in names}}, extensionsRequired=names)
        self.assertNotIn("always_visible", self.fcull("convert", self.file(model), "--to", "json", "--strict"))

    def test_an_unknown_extension_is_refused_only_if_required(self):
        self.refused(Gltf(CUBE, extensionsRequired=["ACME_warp"]), "ACME_warp")
        self.assertEqual(len(self.objects(Gltf(CUBE, extensionsUsed=["ACME_warp"]))), 1)
