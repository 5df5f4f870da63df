"""Builds small glTF files for tests."""
import base64
import json
import struct

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def pack(rows, code="f"):
    return b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)


def meshopt_encode(data, stride):
    """Up to 16 elements in the vertex codec: each byte's zigzag deltas, stored uncompressed."""
    out = bytearray([0xA0])
    for k in range(stride):
        column = data[k::stride]
        deltas = [(b - a + 128) % 256 - 128 for a, b in zip(column[:1] + column, column)]
        out += bytes([3] + [2 * d if d >= 0 else -2 * d - 1 for d in deltas]).ljust(17, b"\0")
    return bytes(out) + data[:stride].rjust(32, b"\0")


def chunk(kind, data, padding):
    data += padding * (-len(data) % 4)
    return struct.pack("<I", len(data)) + kind + data


class Gltf:
    """Mesh 0 is "cube", from -1 to 1. Nodes without a parent are the scene's roots."""

    def __init__(self, *nodes, **members):
        self.json = {"asset": {"version": "2.0"}, "nodes": list(nodes), **members}
        self.data = b""
        self.mesh(self.box([-1, -1, -1], [1, 1, 1]), name="cube")

    def add(self, key, element):
        self.json.setdefault(key, []).append(element)
        return len(self.json[key]) - 1

    def box(self, low, high, **more):
        return self.add("accessors", {"type": "VEC3", "componentType": 5126, "count": 36,
                                      "min": low, "max": high, **more})

    def mesh(self, positions, targets=(), **more):
        primitive = {"attributes": {"POSITION": positions, "JOINTS_0": 0}}
        if targets:
            primitive["targets"] = [{"POSITION": target} for target in targets]
        return self.add("meshes", {"primitives": [primitive], **more})

    def slice(self, data):
        place = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return place

    def view(self, data, **more):
        return self.add("bufferViews", {**self.slice(data), **more})

    def meshopt_view(self, data, stride, **more):
        packed = {**self.slice(meshopt_encode(data, stride)), "mode": "ATTRIBUTES",
                  "byteStride": stride, "count": len(data) // stride, **more}
        self.json["buffers"] = [None, {"byteLength": 4096,
                                       "extensions": {"EXT_meshopt_compression": {"fallback": True}}}]
        return self.add("bufferViews", {"buffer": 1, "byteLength": len(data),
                                        "extensions": {"EXT_meshopt_compression": packed}})

    def accessor(self, rows, code="f", **more):
        if "bufferView" not in more:
            more["bufferView"] = self.view(pack(rows, code))
        return self.add("accessors", {"type": TYPES[len(rows[0])], "componentType": COMPONENTS[code],
                                      "count": len(rows), **more})

    def instance(self, node, **attributes):
        self.json["nodes"][node]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}

    def animate(self, target, rows, interpolation="LINEAR", times=(0, 1), clip=None):
        """`target` is (node, path) or a pointer. The channel joins animation `clip`, or else a new one."""
        if isinstance(target, str):
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}}
        else:
            target = {"node": target[0], "path": target[1]}
        sampler = {"input": self.accessor([[t] for t in times]), "output": self.accessor(rows),
                   "interpolation": interpolation}
        if clip is None or clip >= len(self.json.get("animations", ())):
            clip = self.add("animations", {"channels": [], "samplers": []})
        animation = self.json["animations"][clip]
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        animation["samplers"].append(sampler)

    def document(self, **buffer):
        nodes = self.json["nodes"]
        children = {child for node in nodes for child in node.get("children", ())}
        whole = {"scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}], **self.json}
        if self.data:
            whole["buffers"] = [{"byteLength": len(self.data), **buffer}] + whole.get("buffers", [])[1:]
        return whole

    def embedded(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return self.document(uri=uri)

    def glb(self, padding=b" ", more=b""):
        body = (chunk(b"JSON", json.dumps(self.document(), separators=(",", ":")).encode(), padding)
                + chunk(b"BIN\0", self.data, b"\0") + more)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
