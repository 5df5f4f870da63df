"""gltf_seeds.py FOLDER   Writes small GLBs, each with a few features, for the fuzzer to start from."""
import pathlib
import sys

from gltf_builder import Gltf, pack

SQUARE = [[-9, -9, -5], [9, -9, -5], [9, 9, -5], [-9, 9, -5]]
LENS = {"type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 1, "znear": 0.1, "zfar": 50}}


def level(primitive, **members):
    """Node 0 is a wall of mesh 1, between the camera (node 2) and a cube (node 1)."""
    model = Gltf({"name": "wall", "mesh": 1}, {"mesh": 0, "translation": [0, 0, -20]}, {"camera": 0},
                 cameras=[LENS], **members)
    model.add("meshes", {"primitives": [{"attributes": {"POSITION": model.accessor(SQUARE)}, **primitive}]})
    return model


def triangles():
    model = level({"indices": 2, "material": 0}, materials=[{"doubleSided": True}])
    model.accessor([[i] for i in (0, 1, 2, 0, 2, 3)], "H")
    model.animate((2, "translation"), [[0, 0, 0], [1, 0, 0]], times=(0, 0.1))
    return model


def sparse_strip():
    model = level({"indices": 2, "mode": 5})
    model.accessor([[0], [1], [3], [0]], "B", sparse={
        "count": 1, "indices": {"bufferView": model.view(b"\3"), "componentType": 5121},
        "values": {"bufferView": model.view(b"\2")}})
    model.instance(0, SCALE=model.accessor([[1, 1, 1], [2, 2, 2]]))
    return model


def changing_materials():
    variants = {"KHR_materials_variants": {"mappings": [{"material": 1}]}}
    pointers = ["/materials/1/alphaMode", "/nodes/1/extensions/KHR_node_visibility/visible", "/nodes/1/scale",
                "/meshes/0/weights", "/cameras/1/perspective/yfov"]
    return level({"mode": 6, "material": 0, "extensions": variants}, extensionsUsed=["KHR_interactivity"],
                 materials=[{"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0}}},
                            {"alphaMode": "OPAQUE", "extensions": {"KHR_materials_volume": {}}}],
                 extensions={"KHR_interactivity": {"pointers": pointers}, "VRM": {"bones": [9]}})


def skin():
    model = level({"mode": 6}, skins=[{"joints": [1, 3]}])
    model.json["nodes"][0]["skin"] = 0
    model.add("nodes", {"extensions": {"KHR_physics_rigid_bodies": {"collider": {"node": 1}}}})
    model.json["meshes"][1]["primitives"][0]["attributes"].update(
        JOINTS_0=model.accessor([[0, 1, 0, 0]] * 4, "B"),
        WEIGHTS_0=model.accessor([[128, 127, 0, 0]] * 4, "B", normalized=True))
    model.animate((3, "rotation"), [[0, 0, 0, 1], [0, 0.1, 0, 0.995]], times=(0, 0.1))
    return model


def morph():
    model = level({"targets": [{"POSITION": 2}, {}]})
    model.accessor(SQUARE, "h", bufferView=model.view(pack([p + [0] for p in SQUARE], "h"), byteStride=8))
    model.animate("/meshes/1/weights", [[0], [1]] * 6, "CUBICSPLINE", (0, 0.1))
    model.animate("/nodes/0/weights/1", [[0], [2]], times=(0, 0.1), clip=0)
    model.animate("/cameras/0/perspective/zfar", [[9], [50]], "STEP", (0, 0.05), clip=0)
    return model


def levels_and_instances():
    model = skin()
    nodes = model.json["nodes"]
    nodes += [{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [5]}}}, {"mesh": 0, "scale": [2, 2, 2]}]
    model.json["scenes"] = [{"nodes": [0, 1, 2, 3, 4]}]
    for node in 0, 1:
        model.instance(node, TRANSLATION=model.accessor([[1, 0, 0]]))
    model.animate((1, "scale"), [[1, 1, 1], [2, 1, 1]], times=(0, 0.1), clip=0)
    return model


if __name__ == "__main__":
    for seed in triangles, sparse_strip, changing_materials, skin, morph, levels_and_instances:
        pathlib.Path(sys.argv[1], seed.__name__ + ".glb").write_bytes(seed().glb())
