"""Exports what Blender would render as an fcull scene. It runs inside Blender 3.4 or later:

    blender -b shot.blend -P fcull_blender.py -- -o scene.json [--frames 1:250]

Or, from a script that has this file on its path:

    import fcull_blender
    fcull_blender.write_scene("scene.json", fcull_blender.export_scene(bpy.context.scene))

The scene is read by posing as a render engine. Only an engine is given it as it is rendered, with
the render's visibility, modifier levels, particle counts and geometry-node branches.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import os
import re
import shutil
import sys
import tempfile
import traceback
from array import array
from contextlib import ExitStack
from typing import Any, Iterator, NamedTuple, Sequence

import bpy  # type: ignore
from mathutils import Matrix, Vector  # type: ignore

# A Catmull-Rom curve, which hair is drawn as, leaves its points' box by at most this share of it.
CURVE_OVERSHOOT = 1 / 8
# Blender's radius for points that have none. That for curves is smaller.
DEFAULT_RADIUS = 0.01
# Cubic interpolation spreads a volume by this many voxels.
VOXEL_REACH = 2
# The widest pixel filter, the Gaussian, reaches this many times its nominal width.
FILTER_REACH = 1.5
# The moments at which an open shutter is sampled. It is odd, so that one is the middle.
SHUTTER_SAMPLES = 5
# Blender clamps frame numbers to this, either side of 0.
LAST_FRAME = 1048574
# An instance's persistent id has an index for each level of nesting, and then is filled with this.
UNUSED_LEVEL = 2 ** 31 - 1

NEVER_DRAWN = {"ARMATURE", "CAMERA", "EMPTY", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
# Blender lists each of these and then its mesh, as an instance of it.
DRAWN_AS_MESH = {"CURVE", "FONT", "META", "SURFACE"}


class ExportError(Exception):
    """A fault in the file or the arguments, which needs no traceback."""


# ---- Bounds

class Box(NamedTuple):
    low: tuple[float, ...]
    high: tuple[float, ...]

    def union(self, other: Box) -> Box:
        return Box(tuple(map(min, self.low, other.low)), tuple(map(max, self.high, other.high)))

    def grown(self, distance: float, share: float = 0) -> Box:
        """Adds a distance, and a share of the box's size, on every side."""
        margins = [distance + share * (high - low) for low, high in zip(self.low, self.high)]
        return Box(tuple(x - margin for x, margin in zip(self.low, margins)),
                   tuple(x + margin for x, margin in zip(self.high, margins)))


ENDLESS = Box((-math.inf,) * 3, (math.inf,) * 3)


def box_around(coordinates: Sequence[float]) -> Box:
    """The box of points that are given as x, y, z, x, y, z and so on."""
    if not math.isfinite(sum(coordinates)):
        return ENDLESS
    axes = [coordinates[axis::3] for axis in range(3)]
    return Box(tuple(map(min, axes)), tuple(map(max, axes)))


def flatten(points: Any) -> list[float]:
    return [x for point in points for x in point]


class Bounds(NamedTuple):
    """A box under a column-major matrix, or in world space if that is None."""
    box: Box
    matrix: tuple[float, ...] | None

    def corners(self) -> list[Sequence[float]]:
        m = self.matrix
        corners = itertools.product(*zip(*self.box))
        if m is None:
            return list(corners)
        return [[m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i] for i in range(3)] for x, y, z in corners]

    def union(self, other: Bounds) -> Bounds:
        if self.matrix == other.matrix:
            return Bounds(self.box.union(other.box), self.matrix)
        return Bounds(box_around(flatten(self.corners() + other.corners())), None)

    def swept_to(self, other: Bounds) -> Bounds:
        """Also covers the way from here to there: an arc strays by at most half its chord."""
        both = self.union(other)
        if self.matrix == other.matrix:
            return both
        chord = max(map(math.dist, self.corners(), other.corners()))
        return Bounds(both.box.grown(chord / 2), None)


# ---- Objects

class Shape(NamedTuple):
    box: Box
    triangles: int = 0


class Item(NamedTuple):
    """An object or instance."""
    id: str
    asset: str
    triangles: int
    bounds: Bounds


# By object, instancer and place in the instancer. Unlike ids, no two of these can be alike.
Items = dict[tuple[Any, ...], Item]


def merge_item(items: Items, key: tuple[Any, ...], item: Item) -> None:
    known = items.setdefault(key, item)
    if known != item:
        items[key] = known._replace(triangles=max(known.triangles, item.triangles),
                                    bounds=known.bounds.union(item.bounds))


def read_floats(collection: Any, field: str, width: int) -> array[float]:
    values = array("f", [0]) * (len(collection) * width)
    collection.foreach_get(field, values)
    return values


def read_attribute(data: Any, name: str, data_type: str) -> array[float]:
    attribute = data.attributes.get(name)
    if attribute is None or attribute.data_type != data_type:
        return array("f")
    if data_type == "FLOAT":
        return read_floats(attribute.data, "value", 1)
    return read_floats(attribute.data, "vector", 3)


def measure_data(obj: Any, shutter_seconds: float) -> Shape | None:
    """The local bounds of an evaluated object's own geometry, or None if it has none."""
    data = obj.data
    if obj.type == "CURVE" and obj.original.type != "CURVE":
        return Shape(ENDLESS)  # Blender 3.4 hides the points of curves that geometry nodes made
    if obj.type in DRAWN_AS_MESH:
        return Shape(box_around(flatten(obj.bound_box)))
    if obj.type == "VOLUME":
        data.grids.load()
        voxel = max((max(grid.matrix_object.to_scale()) for grid in data.grids), default=0)
        return Shape(box_around(flatten(obj.bound_box)).grown(VOXEL_REACH * voxel))
    if obj.type not in ("MESH", "CURVES", "POINTCLOUD"):
        return Shape(ENDLESS)  # such as Grease Pencil, whose widths and effects can be in pixels

    if obj.type == "MESH":
        points = read_floats(data.vertices, "co", 3)
    else:
        points = read_attribute(data, "position", "FLOAT_VECTOR")
        points += read_attribute(data, "handle_left", "FLOAT_VECTOR")
        points += read_attribute(data, "handle_right", "FLOAT_VECTOR")
    if not points:
        return None
    # Motion blur moves points along their velocities, where a simulation has left any.
    speed = max(map(math.fabs, read_attribute(data, "velocity", "FLOAT_VECTOR")), default=0)
    box = box_around(points).grown(speed * shutter_seconds)
    if obj.type == "MESH":
        return Shape(box, len(data.loops) - 2 * len(data.polygons))
    radius = max(map(math.fabs, read_attribute(data, "radius", "FLOAT")), default=DEFAULT_RADIUS)
    return Shape(box.grown(radius).grown(0, CURVE_OVERSHOOT if obj.type == "CURVES" else 0))


def measure_hair(obj: Any) -> Iterator[Box]:
    """The local bounds of each particle system that is drawn as strands."""
    for system in obj.particle_systems:
        settings = system.settings
        if settings.render_type != "PATH":
            continue
        strands = range(len(system.particles) + len(system.child_particles))
        steps = range(2 ** settings.render_step + 1 + (settings.kink_extra_steps if settings.kink == "SPIRAL" else 0))
        to_local = obj.matrix_world.inverted_safe()
        points = array("f")
        for strand, step in itertools.product(strands, steps):
            point = system.co_hair(obj, particle_no=strand, step=step)
            if point.length_squared != 0:  # zero stands for a point that is not drawn
                points.extend(to_local @ point)
        if points:
            radius = max(settings.root_radius, settings.tip_radius) * settings.radius_scale
            yield box_around(points).grown(radius, CURVE_OVERSHOOT)


def has_displacement_output(tree: Any) -> bool:
    for node in tree.nodes if tree else ():
        if node.type == "OUTPUT_MATERIAL" and node.inputs["Displacement"].is_linked:
            return True
        if node.type == "GROUP" and has_displacement_output(node.node_tree):
            return True
    return False


def displaces(material: Any) -> bool:
    """Whether a material's shader moves the surface, which it may do by any distance."""
    # The setting moved from the Cycles add-on, which can be off, to the material in Blender 4.1.
    owner = material if hasattr(material, "displacement_method") else getattr(material, "cycles", None)
    if owner is None or owner.displacement_method == "BUMP":
        return False
    return has_displacement_output(material.node_tree)


def measure(instance: Any, material_override: Any, shutter_seconds: float) -> Shape | None:
    obj = instance.object
    shape = measure_data(obj, shutter_seconds) if instance.show_self else None
    if shape and any(map(displaces, [material_override, *(slot.material for slot in obj.material_slots)])):
        shape = shape._replace(box=ENDLESS)
    for hair in measure_hair(obj) if instance.show_particles else ():
        shape = shape._replace(box=shape.box.union(hair)) if shape else Shape(hair)
    return shape


def clean_name(name: str) -> str:
    """fcull takes no control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "_", name)


def read_items(depsgraph: Any, shutter_seconds: float) -> Items:
    """Everything that is drawn at the moment which the dependency graph is at."""
    items: Items = {}
    shapes: dict[tuple[Any, ...], Shape | None] = {}  # measured once for all their instances
    awaiting_mesh = set()
    repeats: dict[tuple[Any, ...], int] = {}
    for instance in depsgraph.object_instances:
        obj = instance.object
        if obj.type in NEVER_DRAWN:
            continue
        name = obj.original.name_full
        shared = (name, obj.data.as_pointer(), instance.show_self, instance.show_particles)
        if shared not in shapes:
            shapes[shared] = measure(instance, depsgraph.view_layer.material_override, shutter_seconds)
        shape = shapes[shared]
        if shape is None:
            continue

        instancer, place = name, []
        if instance.is_instance:
            instancer = instance.parent.original.name_full
            place = [index for index in reversed(instance.persistent_id) if index != UNUSED_LEVEL]
        key: tuple[Any, ...] = (name, instancer, *place)
        if obj.type in DRAWN_AS_MESH:
            awaiting_mesh.add(key)
        if key[-1] == 0 and key[:-1] in awaiting_mesh:  # the mesh joins its text or curve
            key = key[:-1]
        elif key in items:  # geometry nodes can give two instances one id
            repeats[key] = repeats.get(key, 0) + 1
            key += (f"repeat{repeats[key]}",)

        path = name if instancer == name else f"{instancer}/{name}"
        item_id = f"{path}#{'.'.join(map(str, key[2:]))}" if key[2:] else path
        asset = (obj.data.original if instance.is_instance else obj.original.data).name_full
        bounds = Bounds(shape.box, tuple(flatten(instance.matrix_world.col)))
        merge_item(items, key, Item(item_id, asset, shape.triangles, bounds))
    return items


def describe_item(item: Item) -> dict[str, Any]:
    record: dict[str, Any] = {"id": clean_name(item.id), "asset": clean_name(item.asset), "weight": item.triangles}
    box, matrix = item.bounds
    if not all(map(math.isfinite, box.low + box.high + (matrix or ()))):
        return {**record, "always_visible": True}
    record.update(min=box.low, max=box.high)
    if matrix:
        record["transform"] = matrix
    return record


# ---- Cameras

class View(NamedTuple):
    """A camera at one moment, or one eye of it."""
    type: str
    world: Any  # without scale, which a render ignores
    edges: list[tuple[Any, Any]]  # the near and far end of each outermost ray, in camera space


def list_edges(camera: Any, depsgraph: Any, filter_width: float, extra_shift: float) -> list[tuple[Any, Any]]:
    data, render = camera.data, depsgraph.scene.render
    width, height = render.resolution_x, render.resolution_y
    projection = camera.calc_matrix_camera(
        depsgraph, x=width, y=height, scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y)
    is_ortho = data.type == "ORTHO"

    # The picture's centre and half size, at a depth of 1.
    half = Vector((1 / projection[0][0], 1 / projection[1][1]))
    center = (-projection.col[3].xy if is_ortho else projection.col[2].xy) * half
    center.x += extra_shift * 2 * {"HORIZONTAL": half.x, "VERTICAL": half.y, "AUTO": max(half)}[data.sensor_fit]
    margin = FILTER_REACH * filter_width * 100 / render.resolution_percentage
    half *= Vector((1 + 2 * margin / width, 1 + 2 * margin / height))

    # With depth of field, rays start anywhere on the aperture and meet at the focus.
    aperture, focus = 0.0, 1.0
    if data.dof.use_dof:
        dof = data.dof
        aperture = (1 if is_ortho else data.lens / 1000) / (2 * max(dof.aperture_fstop, 1e-5))
        aperture *= max(dof.aperture_ratio, 1 / dof.aperture_ratio)
        focus = max(focus_distance(camera), 1e-5)

    edges = []
    for x, y, side in itertools.product((-1, 1), repeat=3):
        corner = center + half * Vector((x, y))
        blur = Vector((x, y)) * side * aperture
        near, far = [(*(corner * (1 if is_ortho else depth) + blur * (1 - depth / focus)), -depth)
                     for depth in (data.clip_start, data.clip_end)]
        edges.append((Vector(near), Vector(far)))
    return edges


def focus_distance(camera: Any) -> float:
    dof = camera.data.dof
    if dof.focus_object is None:
        return float(dof.focus_distance)
    target = dof.focus_object.matrix_world
    if dof.focus_object.pose and dof.focus_subtarget in dof.focus_object.pose.bones:
        target = target @ dof.focus_object.pose.bones[dof.focus_subtarget].matrix
    axis = camera.matrix_world.col[2].xyz.normalized()
    return float(abs(axis.dot(target.translation - camera.matrix_world.translation)))


def read_views(engine: Any, depsgraph: Any, camera: Any, filter_width: float) -> Iterator[View]:
    render = depsgraph.scene.render
    world = camera.matrix_world.normalized()
    if not math.isfinite(sum(flatten(world))) or world.determinant() == 0:
        raise ExportError(f"camera {camera.name!r} has a scale of 0 or a transform that is not finite")
    if not render.use_multiview or render.views_format != "STEREO_3D":
        yield View(camera.data.type, world, list_edges(camera, depsgraph, filter_width, 0))
        return
    for eye in ("left", "right"):
        engine.active_view_set(eye)
        shift = engine.camera_shift_x(camera) - camera.data.shift_x
        world = engine.camera_model_matrix(camera).normalized()
        yield View(camera.data.type, world, list_edges(camera, depsgraph, filter_width, shift))


def describe_camera(views: list[View]) -> dict[str, Any]:
    """One camera that sees all that the views do, turned as the middle one is."""
    middle = views[len(views) // 2]
    edges = []
    for view in views:
        to_middle = Matrix() if view.world == middle.world else middle.world.inverted() @ view.world
        edges += [(to_middle @ near, to_middle @ far) for near, far in view.edges]
    ends = [end for edge in edges for end in edge]
    low, high = box_around(flatten(ends))
    types = {view.type for view in views}

    # Either projection is OpenGL's, of glOrtho or glFrustum.
    rows: list[list[float]]
    if types == {"ORTHO"}:
        apex = Vector()
        size = [b - a for a, b in zip(low, high)]
        rows = [[2 / size[0], 0, 0, -(high[0] + low[0]) / size[0]],
                [0, 2 / size[1], 0, -(high[1] + low[1]) / size[1]],
                [0, 0, -2 / size[2], (high[2] + low[2]) / size[2]],
                [0, 0, 0, 1]]
    elif types == {"PERSP"} and all(far.z < near.z for near, far in edges):
        apex, (left, right), (bottom, top) = enclosing_pyramid(edges)
        near, far = apex.z - high[2], apex.z - low[2]
        rows = [[2 / (right - left), 0, (right + left) / (right - left), 0],
                [0, 2 / (top - bottom), (top + bottom) / (top - bottom), 0],
                [0, 0, (near + far) / (near - far), 2 * near * far / (near - far)],
                [0, 0, -1, 0]]
    else:  # panoramic, or turning too fast for one frustum: everything within reach
        position = list(middle.world.translation)
        return {"region": {"min": position, "max": position}, "max_distance": max(end.length for end in ends)}
    return {"world": flatten((middle.world @ Matrix.Translation(apex)).col), "forward": "-z", "up": "+y",
            "projection": flatten(zip(*rows)), "depth_range": [-1, 1]}


def enclosing_pyramid(edges: list[tuple[Any, Any]]) -> tuple[Any, tuple[float, float], tuple[float, float]]:
    """The apex, and the least and greatest slope in x and in y, of a pyramid down -Z that holds the edges."""
    slopes, crossings = [], []
    for axis in (0, 1):
        edge_slopes = [(far[axis] - near[axis]) / (near.z - far.z) for near, far in edges]
        least, greatest = min(edge_slopes), max(edge_slopes)
        slopes.append((least, greatest))
        # Where the two sides cross z = 0 once they are pushed out past the start of every edge.
        crossings.append((min(near[axis] + least * near.z for near, _ in edges),
                          max(near[axis] + greatest * near.z for near, _ in edges)))
    z = max((high - low) / (greatest - least) for (low, high), (least, greatest) in zip(crossings, slopes))
    x, y = [(sum(crossing) - z * sum(slope)) / 2 for crossing, slope in zip(crossings, slopes)]
    return Vector((x, y, z)), slopes[0], slopes[1]


# ---- Reading frames

def shutter_offsets(scene: Any) -> list[float]:
    """The moments that one frame shows, in frames from it. Before Blender 4.2 each engine had its own settings."""
    is_eevee = "EEVEE" in scene.render.engine and hasattr(scene.eevee, "use_motion_blur")
    settings = scene.eevee if is_eevee else scene.render
    if not settings.use_motion_blur:
        return [0]
    position = (settings if hasattr(settings, "motion_blur_position") else scene.cycles).motion_blur_position
    start = {"START": 0, "CENTER": -0.5, "END": -1}[position]
    return [(start + i / (SHUTTER_SAMPLES - 1)) * settings.motion_blur_shutter for i in range(SHUTTER_SAMPLES)]


class Shot:
    """Collects the cameras and objects of some frames. It is made while the scene has its own engine."""

    def __init__(self, scene: Any, frames: Sequence[int] | None):
        self.frames = frames or [scene.frame_current]
        self.names_frames = frames is not None
        candidates = {scene.camera, *scene.objects, *(marker.camera for marker in scene.timeline_markers)}
        self.sources = [obj for obj in candidates if obj and obj.type == "CAMERA"]
        self.sources.sort(key=lambda obj: str(obj.name_full))
        self.offsets = shutter_offsets(scene)
        self.shutter_seconds = (self.offsets[-1] - self.offsets[0]) * scene.render.fps_base / scene.render.fps
        self.filter_width = scene.cycles.filter_width if scene.render.engine == "CYCLES" else scene.render.filter_size
        self.cameras: dict[tuple[int, int], dict[str, Any]] = {}
        self.items: Items = {}

    def read_frame(self, engine: Any, depsgraph: Any, frame: int) -> None:
        views: list[list[View]] = [[] for _ in self.sources]
        items: Items = {}
        before: Items = {}
        for offset in self.offsets:
            engine.frame_set(frame + math.floor(offset), offset % 1)
            for source, source_views in zip(self.sources, views):
                source_views += read_views(engine, depsgraph, source.evaluated_get(depsgraph), self.filter_width)
            now = read_items(depsgraph, self.shutter_seconds)
            for key, item in now.items():
                if key in before:
                    item = item._replace(bounds=before[key].bounds.swept_to(item.bounds))
                merge_item(items, key, item)
            before = now
        self.add_frame(frame, [describe_camera(source_views) for source_views in views], items)

    def add_frame(self, frame: int, cameras: list[dict[str, Any]], items: Items) -> None:
        """Takes all that one view layer shows in one frame. An object gets one bound for all frames."""
        for i, camera in enumerate(cameras):
            name = clean_name(self.sources[i].name_full)
            names = {"name": f"{name}/{frame}", "group": name} if self.names_frames else {"name": name}
            self.cameras[i, frame] = {**names, **camera}
        for key, item in items.items():
            merge_item(self.items, key, item)

    def describe(self) -> dict[str, Any]:
        return {"up": "+z",
                "cameras": [self.cameras[key] for key in sorted(self.cameras)],
                "objects": [describe_item(item) for item in sorted(self.items.values(), key=lambda item: item.id)]}


def override(undo: ExitStack, owner: Any, name: str, value: Any) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def add_probe(undo: ExitStack, scene: Any, cameras: list[Any]) -> Any:
    """Adds a camera that depends on all the others, so that hidden ones are evaluated too."""
    data = bpy.data.cameras.new("fcull probe")
    undo.callback(bpy.data.cameras.remove, data)  # which removes its object as well
    probe = bpy.data.objects.new("fcull probe", data)
    scene.collection.objects.link(probe)
    for camera in cameras:
        probe.constraints.new("COPY_LOCATION").target = camera
    return probe


def export_scene(scene: Any, frames: Sequence[int] | None = None) -> dict[str, Any]:
    """Returns an fcull scene of the current frame, or with a camera for each of `frames`.

    The Blender scene is left as it was, but the last render result is replaced.
    """
    for library in bpy.data.libraries:
        if not library.packed_file and not os.path.exists(bpy.path.abspath(library.filepath)):
            raise ExportError(f"the linked file {library.filepath!r} is missing, and its objects with it")
    shot = Shot(scene, frames)
    outcomes: list[BaseException | None] = []

    class Engine(bpy.types.RenderEngine):  # type: ignore
        bl_idname = "FCULL_EXPORT"
        bl_label = "fcull"

        def render(self, depsgraph: Any) -> None:
            """Called for each view layer. Blender would print an exception and carry on."""
            try:
                for frame in shot.frames:
                    shot.read_frame(self, depsgraph, frame)
                outcomes.append(None)
            except (Exception, KeyboardInterrupt) as error:
                outcomes.append(error)

    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        bpy.utils.register_class(Engine)
        undo.callback(bpy.utils.unregister_class, Engine)
        probe = add_probe(undo, scene, shot.sources)
        override(undo, scene, "camera", scene.camera or probe)
        override(undo, scene.render, "engine", Engine.bl_idname)
        for stage in ("use_compositing", "use_sequencer", "use_freestyle", "use_border"):
            override(undo, scene.render, stage, False)
        bpy.ops.render.render(scene=scene.name)
    if not outcomes:
        raise ExportError("Blender rendered no view layer")
    for outcome in outcomes:
        if outcome:
            raise outcome
    return shot.describe()


# ---- Files and the command line

def write_scene(path: str, scene: dict[str, Any]) -> None:
    """Writes the whole file or leaves it alone. It never replaces one that the Blender scene is read from."""
    path = os.path.realpath(path)
    if os.path.exists(path):
        if not os.path.isfile(path):
            raise ExportError(f"{path!r} is not a regular file")
        inputs = [bpy.data.filepath, *bpy.utils.blend_paths(absolute=True)]
        if any(os.path.exists(source) and os.path.samefile(source, path) for source in inputs):
            raise ExportError(f"{path!r} is the Blender file or one that it uses")
    text = json.dumps(scene, allow_nan=False)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(path), prefix=".fcull-") as folder:
        draft = os.path.join(folder, "scene.json")
        with open(draft, "w", encoding="utf-8") as file:
            print(text, file=file)
        if os.path.exists(path):
            shutil.copymode(path, draft)
        os.replace(draft, path)


def frame_range(text: str) -> range:
    match = re.fullmatch(r"(-?\d+):(-?\d+)", text)
    if not match or int(match[1]) > int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a first and a last frame, such as 1:250")
    if max(abs(int(match[1])), abs(int(match[2]))) > LAST_FRAME:
        raise argparse.ArgumentTypeError(f"Blender has no frames beyond {LAST_FRAME}")
    return range(int(match[1]), int(match[2]) + 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="blender -b FILE.blend -P fcull_blender.py --",
                                     description="Exports what Blender would render as an fcull scene.")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the JSON scene to write")
    parser.add_argument("--frames", type=frame_range, metavar="A:B",
                        help="cover frames A to B, both included, instead of the current one")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    # Blender exits with 0 after an exception in a script, so each becomes an exit status here.
    try:
        if not bpy.data.filepath and any(word.endswith(".blend") for word in sys.argv):
            raise ExportError("no Blender file is open; name it before -P")
        write_scene(arguments.output, export_scene(bpy.context.scene, arguments.frames))
    except (ExportError, OSError) as error:
        print(f"fcull_blender: {error}", file=sys.stderr)
        sys.exit(2)
    except (Exception, KeyboardInterrupt):
        traceback.print_exc()
        sys.exit(2)


if __name__ == "__main__":
    main()
