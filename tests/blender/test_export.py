"""Run by run.sh, inside Blender and in a scratch folder."""

import json
import math
import os
import random
import subprocess
import sys
import unittest
from pathlib import Path

import bpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Matrix, Vector

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "fcull_blender.py"
sys.path.insert(0, str(SCRIPT.parent))
sys.dont_write_bytecode = True
import fcull_blender  # noqa: E402


def add(name, data=None, location=(0, 0, 0), collection=None):
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    (collection or bpy.context.scene.collection).objects.link(obj)
    return obj


def mesh(name, vertices, faces=()):
    data = bpy.data.meshes.new(name)
    data.from_pydata(vertices, [], faces)
    return data


def square(name, location=(0, 0, 0), half=1, collection=None):
    corners = [(-half, -half, 0), (half, -half, 0), (half, half, 0), (-half, half, 0)]
    return add(name, mesh(f"{name} mesh", corners, [(0, 1, 2, 3)]), location, collection)


def camera(name="camera", location=(0, 0, 10), collection=None):
    """Looks down. From the default height it sees x within 3.6 of the origin."""
    return add(name, bpy.data.cameras.new(name), location, collection)


def animate(owner, path, values):
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def add_nodes(obj, *steps):
    """Gives an object a chain of geometry nodes, each fed by the one before. Returns the tree and the nodes."""
    tree = bpy.data.node_groups.new("nodes", "GeometryNodeTree")
    if hasattr(tree, "interface"):
        tree.interface.new_socket("Geometry", in_out="INPUT", socket_type="NodeSocketGeometry")
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    else:
        tree.inputs.new("NodeSocketGeometry", "Geometry")
        tree.outputs.new("NodeSocketGeometry", "Geometry")
    nodes = [tree.nodes.new(kind) for kind in ("NodeGroupInput", *steps, "NodeGroupOutput")]
    for before, after in zip(nodes, nodes[1:]):
        tree.links.new(before.outputs[0], after.inputs[0])
    obj.modifiers.new("nodes", "NODES").node_group = tree
    return tree, nodes[1:-1]


def scatter(name, points, source, as_instance=True):
    tree, (instancer,) = add_nodes(add(name, mesh(name, points)), "GeometryNodeInstanceOnPoints")
    info = tree.nodes.new("GeometryNodeObjectInfo")
    info.inputs["Object"].default_value = source
    info.inputs["As Instance"].default_value = as_instance
    tree.links.new(info.outputs["Geometry"], instancer.inputs["Instance"])
    return tree, instancer


def add_particles(obj, **settings):
    obj.modifiers.new("particles", "PARTICLE_SYSTEM")
    for name, value in settings.items():
        setattr(obj.particle_systems[-1].settings, name, value)


class Case(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scene = bpy.context.scene

    def export(self, frames=None):
        """Returns the objects by id."""
        exported = fcull_blender.export_scene(self.scene, frames)
        fcull_blender.write_scene("scene.json", exported)
        return {record["id"]: record for record in exported["objects"]}

    def cull(self, frames=None, options=()):
        """Returns the ids that fcull keeps, by camera."""
        self.export(frames)
        done = subprocess.run([os.environ["FCULL"], "cull", "scene.json", "--strict", "--format=json", *options],
                              capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return {result["camera"]: set(result["visible"]) for result in json.loads(done.stdout)["results"]}

    def use_cycles(self):
        render = self.scene.render
        render.engine = "CYCLES"
        render.film_transparent = True
        render.resolution_x = render.resolution_y = 128
        self.scene.cycles.samples = 16
        self.scene.cycles.use_denoising = False
        self.scene.cycles.use_adaptive_sampling = False
        self.scene.camera = camera()

    def is_rendered(self, image_path="render.png"):
        """Whether Cycles draws anything at all."""
        self.scene.render.filepath = os.path.abspath("render.png")
        bpy.ops.render.render(write_still=True)
        return any(bpy.data.images.load(os.path.abspath(image_path)).pixels[:][3::4])

    def assert_rendered_and_kept(self, name):
        """Also checks that the camera still culls."""
        square("far away", (60, 0, 0))
        self.assertTrue(self.is_rendered())
        self.assertEqual(self.cull(), {"camera": {name}})


class Cameras(Case):
    def random_camera(self, name, rng):
        obj = camera(name, [rng.uniform(-5, 5) for _ in range(3)])
        obj.rotation_euler = [rng.uniform(0, 2 * math.pi) for _ in range(3)]
        obj.scale = [rng.choice((1, 0.2, 3, -2)) for _ in range(3)]
        if rng.random() < 0.3:  # a stretched parent shears the camera
            obj.parent = add("rig")
            obj.parent.scale = (1, 1.5, 0.7)
        data = obj.data
        data.type = rng.choice(("PERSP", "ORTHO"))
        data.sensor_fit = rng.choice(("AUTO", "HORIZONTAL", "VERTICAL"))
        data.sensor_width, data.sensor_height = rng.uniform(10, 50), rng.uniform(10, 50)
        data.lens, data.ortho_scale = rng.uniform(10, 50), rng.uniform(5, 30)
        data.shift_x, data.shift_y = rng.uniform(-0.6, 0.6), rng.uniform(-0.6, 0.6)
        data.clip_start, data.clip_end = rng.uniform(0.1, 4), rng.uniform(10, 30)
        return obj

    def test_random_cameras_agree_with_world_to_camera_view(self):
        rng = random.Random(1)
        dot = mesh("dot", [(0, 0, 0)])
        dots = [add(f"dot {i}", dot, [rng.uniform(-20, 20) for _ in range(3)]) for i in range(600)]
        cameras = [self.random_camera(f"camera {i}", rng) for i in range(36)]
        render = self.scene.render
        render.filter_size = 0
        seen = 0
        for shape in ((192, 108, 1, 1), (108, 192, 1, 1), (100, 120, 2, 1), (120, 100, 1, 2)):
            render.resolution_x, render.resolution_y, render.pixel_aspect_x, render.pixel_aspect_y = shape
            kept = self.cull()
            for obj in cameras:
                for dot in dots:
                    x, y, depth = world_to_camera_view(self.scene, obj, dot.location)
                    inside = min(x, 1 - x, y, 1 - y, depth - obj.data.clip_start, obj.data.clip_end - depth)
                    if abs(inside) > 1e-4:
                        self.assertEqual(dot.name in kept[obj.name], inside > 0, (shape, obj.name, dot.name))
                    seen += inside > 0
        self.assertGreater(seen, 2000)

    def test_panoramic_camera_keeps_every_direction_within_reach(self):
        camera().data.type = "PANO"
        for name, location in {"behind": (0, 0, 900), "beside": (900, 0, 0), "too far": (0, 0, -2000)}.items():
            square(name, location)
        self.assertEqual(self.cull(), {"camera": {"behind", "beside"}})

    def test_pixel_filter(self):
        self.use_cycles()
        self.scene.cycles.filter_width = 6
        square("beside", (4.65, 0, 0))
        self.assert_rendered_and_kept("beside")

    def test_depth_of_field(self):
        self.use_cycles()
        dof = self.scene.camera.data.dof
        dof.use_dof, dof.aperture_fstop, dof.focus_object = True, 0.1, add("focus", None, (0, 0, 9))
        square("blurred", (6, 0, 0))
        self.assert_rendered_and_kept("blurred")

    def test_stereo(self):
        self.use_cycles()
        self.scene.render.use_multiview = True
        self.scene.camera.data.stereo.interocular_distance = 0.5
        square("far away", (60, 0, 0))
        obj = square("one eye", half=0.2)
        # The eyes converge, so the right one sees more on the left at a distance, and on the right close by.
        for location in ((-5.2, 0, 0), (0.6, 0, 9.5)):
            obj.location = location
            self.assertTrue(self.is_rendered("render_R.png"))
            self.assertEqual(self.cull(), {"camera": {"one eye"}})

    def test_motion_blur_of_the_camera(self):
        self.use_cycles()
        self.scene.render.use_motion_blur = True
        animate(self.scene.camera, "rotation_euler", {0: (0, -0.5, 0), 2: (0, 0.5, 0)})
        square("passed", (5.5, 0, 0))
        self.assert_rendered_and_kept("passed")

    def test_motion_blur_of_an_object(self):
        self.use_cycles()
        self.scene.render.use_motion_blur = True
        animate(square("passing"), "location", {0: (-4, 0, 0), 2: (16, 0, 0)})
        self.assert_rendered_and_kept("passing")


class Objects(Case):
    def test_instances_of_geometry_nodes(self):
        camera()
        source = square("leaf", (50, 0, 0))
        source.hide_render = True
        scatter("objects", [(0, 0, 0), (20, 0, 0), (4, 0, 0)], source)
        scatter("meshes", [(20, 0, 0), (0, 0, 0)], source, as_instance=False)
        self.assertEqual(self.cull()["camera"], {"objects/leaf#0.0", "objects/leaf#2.0", "meshes#1.0"})
        self.assertEqual({(o["asset"], o["weight"]) for o in self.export().values()}, {("leaf mesh", 2)})

    def test_instances_that_share_an_id_stay_apart(self):
        tree, instancer = scatter("twins", [(0, 0, 0), (20, 0, 0)], square("leaf"))
        set_id, constant = tree.nodes.new("GeometryNodeSetID"), tree.nodes.new("FunctionNodeInputInt")
        tree.links.new(constant.outputs[0], set_id.inputs["ID"])
        tree.links.new(tree.nodes["Group Input"].outputs[0], set_id.inputs[0])
        tree.links.new(set_id.outputs[0], instancer.inputs[0])
        self.assertEqual(sorted(o["transform"][12] for o in self.export().values()), [0, 0, 20])

    def test_nested_collection_instances(self):
        camera()
        inner, outer = bpy.data.collections.new("inner"), bpy.data.collections.new("outer")
        square("tile", collection=inner)
        add("sign", bpy.data.curves.new("words", "FONT"), collection=inner).data.body = "Hi"
        for name, x, home, shown in (("a", 30, outer, inner), ("b", 0, outer, inner), ("room", -30, None, outer)):
            empty = add(name, None, (x, 0, 0), home)
            empty.instance_type, empty.instance_collection = "COLLECTION", shown
        self.assertEqual(self.cull()["camera"], {"room/tile#0.0", "room/sign#0.1"})
        self.assertEqual(len(self.export()), 4)

    def test_particle_instances_at_their_render_count(self):
        emitter = square("lawn")
        emitter.show_instancer_for_render = False
        add_particles(emitter, type="HAIR", count=40, display_percentage=10, render_type="OBJECT",
                      instance_object=square("blade"))
        objects = self.export()
        self.assertEqual(sum(name.startswith("lawn/blade#") for name in objects), 40)
        self.assertNotIn("lawn", objects)

    def test_visibility_is_that_of_the_render(self):
        square("hidden in the viewport").hide_viewport = True
        square("hidden by the eye").hide_set(True)
        square("not rendered").hide_render = True
        for name in ("closed", "excluded", "other layer"):
            collection = bpy.data.collections.new(name)
            self.scene.collection.children.link(collection)
            square(name, collection=collection)
        bpy.data.collections["closed"].hide_viewport = True
        self.scene.view_layers.new("second")
        for layer, name in ((0, "excluded"), (1, "excluded"), (0, "other layer")):
            self.scene.view_layers[layer].layer_collection.children[name].exclude = True
        self.scene.background_set = bpy.data.scenes.new("set")
        square("backdrop", collection=self.scene.background_set.collection)
        self.assertEqual(set(self.export()),
                         {"hidden in the viewport", "hidden by the eye", "closed", "other layer", "backdrop"})

    def test_modifiers_have_their_render_settings(self):
        row = square("row").modifiers.new("array", "ARRAY")
        row.count, row.show_viewport = 5, False
        square("single").modifiers.new("array", "ARRAY").show_render = False
        smooth = square("smooth").modifiers.new("subdivision", "SUBSURF")
        smooth.levels, smooth.render_levels = 0, 3
        tree, (move,) = add_nodes(square("branch"), "GeometryNodeSetPosition")
        tree.links.new(tree.nodes.new("GeometryNodeIsViewport").outputs[0], move.inputs["Offset"])
        objects = self.export()
        self.assertEqual({name: o["weight"] for name, o in objects.items()},
                         {"row": 10, "single": 2, "smooth": 128, "branch": 2})
        self.assertEqual([objects[name]["max"][0] for name in ("row", "single", "branch")], [9, 1, 1])
        self.assertEqual(objects["branch"]["asset"], "branch mesh")

    def test_text_curves_surfaces_and_metaballs_are_one_object_each(self):
        bpy.ops.object.text_add()
        bpy.ops.object.metaball_add()
        bpy.ops.surface.primitive_nurbs_surface_sphere_add()
        bpy.ops.curve.primitive_bezier_circle_add()
        bpy.context.object.data.bevel_depth = 0.5
        objects = self.export()
        self.assertEqual(set(objects), {obj.name for obj in self.scene.objects})
        self.assertTrue(all(o["weight"] > 100 for o in objects.values()))
        self.assertGreaterEqual(objects[bpy.context.object.name]["max"][0], 1.499)

    def test_particle_hair(self):
        self.use_cycles()
        scalp = square("scalp", (9, 0, 0))
        scalp.rotation_euler.y = -math.pi / 2
        add_particles(scalp, type="HAIR", count=20, hair_length=7, root_radius=9, tip_radius=9)
        self.assert_rendered_and_kept("scalp")
        scalp.rotation_euler.y = math.pi / 2
        self.assertEqual(self.cull(), {"camera": set()})

    def test_instanced_particle_hair(self):
        self.use_cycles()
        wig = bpy.data.collections.new("wig")
        add_particles(square("scalp", (0, 0, -20), collection=wig),
                      type="HAIR", count=20, hair_length=7, root_radius=9, tip_radius=9)
        head = add("head", None, (-11, 0, 0))
        head.rotation_euler.y = -math.pi / 2
        head.instance_type, head.instance_collection = "COLLECTION", wig
        self.assert_rendered_and_kept("head/scalp#0")

    def test_point_cloud_with_its_radius(self):
        self.use_cycles()
        _, (points,) = add_nodes(add("cloud", mesh("dot", [(0, 0, 0)]), (5, 0, 0)), "GeometryNodeMeshToPoints")
        points.inputs["Radius"].default_value = 2
        self.assert_rendered_and_kept("cloud#0")

    def test_hair_curves_with_their_radius(self):
        self.use_cycles()
        bpy.ops.object.curves_random_add(location=(7, 0, 0))
        hair = bpy.context.object
        radii = hair.data.attributes["radius"].data
        radii.foreach_set("value", [3] * len(radii))
        self.assert_rendered_and_kept(hair.name)

    def test_curves_from_geometry_nodes(self):
        camera()
        line = add("strand", bpy.data.meshes.new("line"), (100, 0, 0))
        line.data.from_pydata([(-95, -1, 0), (-95, 1, 0)], [(0, 1)], [])
        _, (_, radius) = add_nodes(line, "GeometryNodeMeshToCurve", "GeometryNodeSetCurveRadius")
        radius.inputs["Radius"].default_value = 2
        self.assertEqual(self.cull(), {"camera": {"strand#0"}})

    def test_volumes(self):
        camera()
        for name, x in (("near", 8), ("far", 30)):
            _, (cube,) = add_nodes(square(name, (x, 0, 0)), "GeometryNodeVolumeCube")
            cube.id_data.links.remove(cube.inputs[0].links[0])
            cube.inputs["Min"].default_value = (-6, -1, -1)
        self.assertEqual(self.cull(), {"camera": {"near#0"}})

    def test_shader_displacement_is_always_kept(self):
        self.use_cycles()
        material = bpy.data.materials.new("displaced")
        material.use_nodes = True
        (material if hasattr(material, "displacement_method") else material.cycles).displacement_method = "BOTH"
        tree = material.node_tree
        offset = tree.nodes.new("ShaderNodeCombineXYZ")
        offset.inputs["X"].default_value = -20
        tree.links.new(offset.outputs[0], tree.nodes["Material Output"].inputs["Displacement"])
        square("pushed", (20, 0, 0)).data.materials.append(material)
        self.assert_rendered_and_kept("pushed")
        _, (paint, _) = add_nodes(square("painted"), "GeometryNodeSetMaterial", "GeometryNodeGeometryToInstance")
        paint.inputs["Material"].default_value = material
        self.assertTrue(self.export()["painted#0.0"]["always_visible"])

    def test_grease_pencil_and_broken_meshes_are_always_kept(self):
        add("strokes", bpy.data.grease_pencils.new("strokes"))
        add("nan", mesh("nan", [(0, 0, 0), (math.nan, 0, 0)]))
        self.assertEqual([o.get("always_visible") for o in self.export().values()], [True, True])

    def test_ids_are_text_and_survive_other_edits(self):
        camera()
        scatter("field", [(0, 0, 0), (1, 0, 0)], square('木\t"leaf"'))
        before = self.cull()["camera"]
        self.assertEqual(before, {'木_"leaf"', 'field/木_"leaf"#0.0', 'field/木_"leaf"#1.0'})
        square("added")
        self.assertEqual(self.cull()["camera"], before | {"added"})


class Frames(Case):
    def test_a_camera_for_each_frame_even_if_hidden(self):
        hidden = bpy.data.collections.new("hidden")
        self.scene.collection.children.link(hidden)
        hidden.hide_render = hidden.hide_viewport = True
        for obj in (camera("shown"), camera("hidden", collection=hidden)):
            animate(obj, "location", {1: (0, 0, 10), 2: (20, 0, 10)})
            animate(obj.data, "lens", {2: 50, 3: 5})
        square("a")
        square("b", (20, 0, 0))
        expected = {1: {"a"}, 2: {"b"}, 3: {"a", "b"}}
        self.assertEqual(self.cull(range(1, 4)),
                         {f"{name}/{frame}": ids for name in ("shown", "hidden") for frame, ids in expected.items()})
        self.assertEqual(self.cull(range(1, 3), ["--groups"]), {"shown": {"a", "b"}, "hidden": {"a", "b"}})

    def test_bounds_cover_the_range(self):
        animate(square("mover"), "location", {1: (0, 0, 0), 2: (9, 0, 0), 3: (0, 5, 0), 4: (99, 0, 0)})
        animate(square("grower").modifiers.new("array", "ARRAY"), "count", {1: 1, 2: 3, 3: 1})
        animate(square("late"), "hide_render", {1: True, 3: False})
        animate(square("too late"), "hide_render", {1: True, 4: False})
        objects = self.export(range(1, 4))
        self.assertEqual({name: (o["max"], o["weight"], "transform" in o) for name, o in objects.items()},
                         {"mover": ((10, 6, 0), 2, False), "grower": ((5, 1, 0), 6, True),
                          "late": ((1, 1, 0), 2, True)})

    def test_a_sweep_covers_the_arc_between_two_moments(self):
        blade = fcull_blender.Box((9, 0, 0), (10, 0, 0))
        start, end = [fcull_blender.Bounds(blade, tuple(fcull_blender.flatten(Matrix.Rotation(angle, 4, "Z").col)))
                      for angle in (-1.2, 1.2)]
        self.assertGreaterEqual(start.swept_to(end).box.high[0], 10)

    def test_the_blender_scene_is_left_as_it_was(self):
        mover = square("mover")
        animate(mover, "location", {1: (0, 0, 0), 7: (7, 0, 0)})
        self.scene.frame_set(7)
        engine = self.scene.render.engine
        self.export(range(1, 3))
        self.assertEqual((self.scene.frame_current, self.scene.render.engine, self.scene.camera), (7, engine, None))
        self.assertEqual((list(bpy.data.objects), list(bpy.data.cameras)), ([mover], []))
        self.assertEqual(mover.matrix_world.translation, Vector((7, 0, 0)))


class CommandLine(Case):
    def setUp(self):
        super().setUp()
        camera()
        square("floor")
        Path("out.json").write_text("old")

    def run_script(self, *arguments, blend=("shot.blend", "-P", SCRIPT)):
        bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("shot.blend"), copy=True)
        return subprocess.run([bpy.app.binary_path, "-b", "--factory-startup", *blend, "--", *arguments],
                              capture_output=True, text=True)

    def assert_refused(self, cause, *arguments, **options):
        done = self.run_script(*arguments, **options)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(cause, done.stderr)
        self.assertEqual(Path("out.json").read_text(), "old")
        self.assertEqual(list(Path().glob(".fcull-*")), [])

    def test_writes_a_range_and_nothing_else(self):
        self.scene.use_nodes = True
        tree = self.scene.node_tree
        output = tree.nodes.new("CompositorNodeOutputFile")
        output.base_path = os.path.abspath("passes")
        tree.links.new(tree.nodes["Render Layers"].outputs[0], output.inputs[0])
        self.assertEqual(self.run_script("-o", "out.json", "--frames=-1:0").returncode, 0)
        cameras = json.loads(Path("out.json").read_text())["cameras"]
        self.assertEqual([(c["name"], c["group"]) for c in cameras], [("camera/-1", "camera"), ("camera/0", "camera")])
        self.assertFalse(Path("passes").exists())

    def test_bad_arguments(self):
        self.assert_refused("first and a last frame", "-o", "out.json", "--frames", "9:1")
        self.assert_refused("No such file", "-o", "missing/out.json")
        self.assert_refused("is the Blender file", "-o", "./shot.blend")
        self.assert_refused("before -P", "-o", "out.json", blend=("-P", SCRIPT, "shot.blend"))

    def test_a_fault_in_a_late_frame(self):
        animate(bpy.data.objects["camera"], "scale", {1: (1, 1, 1), 3: (0, 0, 0)})
        self.assert_refused("camera 'camera' has a scale of 0", "-o", "out.json", "--frames", "1:3")

    def test_a_missing_library(self):
        path = os.path.abspath("props.blend")
        bpy.data.libraries.write(path, {square("prop")})
        with bpy.data.libraries.load(path, link=True) as (_, linked):
            linked.objects = ["prop"]
        self.scene.collection.objects.link(linked.objects[0])
        self.assertEqual(set(self.export()), {"floor", "prop", "prop [props.blend]"})
        os.remove(path)
        self.assert_refused("props.blend' is missing", "-o", "out.json")


unittest.main(argv=["test_export", *sys.argv[sys.argv.index("--") + 1:]])
