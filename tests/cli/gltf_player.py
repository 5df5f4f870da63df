"""Plays a glTF file's animation by its specification, as a reference for tests and benchmarks."""
import bisect
import itertools
import json
import math
import struct

CODES = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def unit(vector):
    return [v / math.hypot(*vector) for v in vector]


def cross(a, b):
    return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]


def blend(a, b, share, is_rotation):
    of_a, of_b = 1 - share, share
    if is_rotation:
        a, b = unit(a), unit(b)
        angle = math.acos(min(1, abs(dot(a, b)))) or 1e-9
        of_a = math.sin(of_a * angle) / math.sin(angle)
        of_b = math.copysign(math.sin(of_b * angle) / math.sin(angle), dot(a, b))
    return [of_a * x + of_b * y for x, y in zip(a, b)]


def sample(interpolation, times, keys, time, is_rotation):
    values = keys[1::3] if interpolation == "CUBICSPLINE" else keys
    k = bisect.bisect_right(times, time) - 1
    if k < 0 or k == len(times) - 1 or interpolation == "STEP":
        return values[max(k, 0)]
    span = times[k + 1] - times[k]
    s = (time - times[k]) / span
    if interpolation == "LINEAR":
        return blend(values[k], values[k + 1], s, is_rotation)
    basis = (2 * s**3 - 3 * s**2 + 1, span * (s**3 - 2 * s**2 + s), span * (s**3 - s**2), 3 * s**2 - 2 * s**3)
    return [dot(basis, column) for column in zip(*keys[3 * k + 1:3 * k + 5])]


# A transform is the images of the three axes and of the origin.

def transform(m, point, w=1):
    x, y, z = point
    return [a * x + b * y + c * z + d * w for a, b, c, d in zip(*m)]


def compose(outer, inner):
    return [transform(outer, column, w) for column, w in zip(inner, (0, 0, 0, 1))]


def from_matrix(numbers):
    return [numbers[k:k + 3] for k in range(0, 16, 4)]


def from_trs(translation, rotation, scale):
    x, y, z, w = unit(rotation)
    axes = ((1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
            (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
            (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)))
    return [[v * s for v in axis] for axis, s in zip(axes, scale)] + [translation]


class Player:
    """Start with `play`; the other methods then tell about that moment."""

    def __init__(self, glb):
        length, = struct.unpack_from("<I", glb, 12)
        self.json, self.data = json.loads(glb[20:20 + length]), glb[28 + length:]
        self.nodes, self.arrays = self.json["nodes"], {}
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", ())}
        self.clips = [dict(self.channel(c, clip["samplers"][c["sampler"]]) for c in clip["channels"])
                      for clip in self.json.get("animations", ())]
        self.play()

    def read(self, index):
        """An accessor without data stands for the corners of its box."""
        accessor = self.json["accessors"][index]
        if "bufferView" not in accessor:
            return list(itertools.product(*zip(accessor["min"], accessor["max"])))
        if index not in self.arrays:
            view = self.json["bufferViews"][accessor["bufferView"]]
            row = struct.Struct(f"<{WIDTHS[accessor['type']]}{CODES[accessor['componentType']]}")
            first, stride = view.get("byteOffset", 0) + accessor.get("byteOffset", 0), view.get("byteStride", row.size)
            self.arrays[index] = [row.unpack_from(self.data, first + i * stride) for i in range(accessor["count"])]
        return self.arrays[index]

    def channel(self, channel, sampler):
        target, interpolation = channel["target"], sampler.get("interpolation", "LINEAR")
        pointer = (f"/nodes/{target['node']}/{target['path']}" if "node" in target
                   else target["extensions"]["KHR_animation_pointer"]["pointer"])
        times, keys = [t for t, in self.read(sampler["input"])], self.read(sampler["output"])
        each = len(keys) // len(times) // (3 if interpolation == "CUBICSPLINE" else 1)
        return pointer, (interpolation, times, [sum(keys[i:i + each], ()) for i in range(0, len(keys), each)])

    def play(self, *playing):
        """Each of `playing` is (clip, time, weight), and is blended over those before it."""
        self.playing, self.worlds = playing, {}

    def value(self, pointer, rest):
        is_rotation = pointer.endswith("rotation")
        for clip, time, weight in self.playing:
            if pointer in self.clips[clip]:
                played = sample(*self.clips[clip][pointer], time, is_rotation)
                rest = played if weight == 1 else blend(rest, played, weight, is_rotation)
        return rest

    def world(self, index):
        if index not in self.worlds:
            node = self.nodes[index]
            local = from_matrix(node["matrix"]) if "matrix" in node else from_trs(
                *(self.value(f"/nodes/{index}/{key}", node.get(key, rest)) for key, rest in REST.items()))
            self.worlds[index] = compose(self.world(self.parents[index]), local) if index in self.parents else local
        return self.worlds[index]

    def vertices(self, index):
        node = self.nodes[index]
        mesh = self.json["meshes"][node["mesh"]]
        for primitive in mesh["primitives"]:
            attributes, targets = primitive["attributes"], primitive.get("targets", ())
            points = self.read(attributes["POSITION"])
            weights = self.value(f"/nodes/{index}/weights", mesh.get("weights", [0] * len(targets)))
            for target, weight in zip(targets, weights):
                offsets = self.read(target["POSITION"])
                points = [[p + weight * d for p, d in zip(*pair)] for pair in zip(points, offsets)]
            if "skin" not in node:
                yield from (transform(self.world(index), point) for point in points)
                continue
            skin = self.json["skins"][node["skin"]]
            joints = [compose(self.world(joint), from_matrix(bind))
                      for joint, bind in zip(skin["joints"], self.read(skin["inverseBindMatrices"]))]
            influences = self.read(attributes["JOINTS_0"]), self.read(attributes["WEIGHTS_0"])
            for point, used, shares in zip(points, *influences):
                places = [transform(joints[joint], point) for joint in used]
                yield [dot(shares, column) for column in zip(*places)]

    def depths(self, index, points):
        """For each point, how far inside each plane of the node's camera it is, in no fixed unit."""
        number = self.nodes[index]["camera"]
        camera = self.json["cameras"][number]
        lens = {key: self.value(f"/cameras/{number}/{camera['type']}/{key}", [rest])[0]
                for key, rest in camera[camera["type"]].items()}
        _, up, back, eye = self.world(index)
        back, right = unit(back), unit(cross(up, back))
        up = cross(back, right)
        for point in points:
            offset = [p - e for p, e in zip(point, eye)]
            x, y, z = dot(right, offset), dot(up, offset), -dot(back, offset)
            height = lens.get("ymag") or z * math.tan(lens["yfov"] / 2)
            width = lens.get("xmag") or height * lens["aspectRatio"]
            yield width + x, width - x, height + y, height - y, z - lens["znear"], lens.get("zfar", math.inf) - z

    def seen(self, camera):
        """The names of the objects that have a vertex in the picture."""
        return {node["name"] for i, node in enumerate(self.nodes) if "mesh" in node
                and any(min(depths) > 1e-4 for depths in self.depths(camera, self.vertices(i)))}
