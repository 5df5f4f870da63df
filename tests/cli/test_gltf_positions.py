"""The boxes of glTF meshes: measured where the vertices are at hand, and else stated or endless."""
import math
import random
import struct

from gltf_builder import Gltf, pack
from gltf_harness import GltfTest

WRONG = {"min": [-1, -1, -1], "max": [1, 1, 1]}
ROWS = [[-20, 0, 1], [3, 4, 5]]
MEASURED, STATED = ([-20, 0, 1], [3, 4, 5]), (WRONG["min"], WRONG["max"])
ENDLESS = ([-3.4028234663852886e38] * 3, [3.4028234663852886e38] * 3)
RANGES = {"b": (-128, 127), "B": (0, 255), "h": (-32768, 32767), "H": (0, 65535), "I": (0, 2**32 - 1),
          "f": (-10**6, 10**6)}


def one_mesh(rows=ROWS, **more):
    model = Gltf({"mesh": 1})
    model.mesh(model.accessor(rows, **{**WRONG, **more}))
    return model


class Positions(GltfTest):
    def boxes(self, model):
        return [(o["min"], o["max"]) for o in self.objects(model)]

    def test_every_type_stride_and_count(self):
        rng, model, expected = random.Random(1), Gltf(), []
        for _ in range(150):
            code, count = rng.choice(list(RANGES)), rng.choice((1, 2, 63, 64, 65, rng.randint(3, 700)))
            low, high = sorted(rng.randint(*RANGES[code]) for _ in range(2))
            rows = [[rng.randint(low, high) for _ in range(3)] for _ in range(count)]
            gap, offset = rng.choice((0, 0, 1, 2, 4, 20, 240)), rng.randint(0, 5)
            vertices = [pack([row], code) for row in rows]
            data = rng.randbytes(offset) + rng.randbytes(gap).join(vertices)
            view = model.view(data, byteStride=len(vertices[0]) + gap)
            positions = model.accessor(rows, code, bufferView=view, byteOffset=offset, **WRONG)
            model.add("nodes", {"mesh": model.mesh(positions)})
            expected.append(([min(axis) for axis in zip(*rows)], [max(axis) for axis in zip(*rows)]))
        self.assertEqual(self.boxes(model.glb()), expected)

    def test_a_large_mesh_on_several_threads(self):
        count, model = 600000, Gltf({"mesh": 1})
        data = bytearray(12 * count)
        for vertex, row in ((0, [-1, 0, 0]), (65535, [0, -2, 0]), (65536, [0, 0, -3]), (count - 1, [4, 5, 6])):
            data[12 * vertex:12 * vertex + 12] = pack([row])
        model.mesh(model.accessor(ROWS, bufferView=model.view(bytes(data)), count=count))
        self.put("b.bin", model.data)
        self.assertEqual(self.boxes(model.document(uri="b.bin")), [([-1, -2, -3], [4, 5, 6])])

    def test_normalized_meshopt_and_morph_targets(self):
        self.assertEqual(self.boxes(one_mesh([[-128, 0, 0], [127, 0, 0]], code="b", normalized=True)),
                         [([-1, 0, 0], [1, 0, 0])])
        model = Gltf({"mesh": 1}, {"mesh": 2})
        model.mesh(model.accessor(ROWS, bufferView=model.meshopt_view(pack(ROWS), 12), **WRONG))
        model.mesh(0, [model.accessor(ROWS, **WRONG)])
        self.assertEqual(self.boxes(model), [MEASURED, ([-21, -1, -1], [4, 5, 6])])

    def test_sparse(self):
        model = one_mesh()
        model.json["accessors"][1]["sparse"] = {
            "count": 1, "indices": {"bufferView": model.view(b"\0"), "componentType": 5121},
            "values": {"bufferView": model.view(pack([[7, 8, 9]]))}}
        self.assertEqual(self.boxes(model), [([3, 4, 5], [7, 8, 9])])
        del model.json["accessors"][1]["bufferView"]
        self.assertEqual(self.boxes(model), [([0, 0, 0], [7, 8, 9])])

    def test_numbers_that_are_not_finite(self):
        nan = [math.nan] * 3
        self.assertEqual(self.boxes(one_mesh([nan] * 70 + ROWS + [nan] * 70)), [MEASURED])
        self.assertEqual(self.boxes(one_mesh([nan])), [ENDLESS])
        self.assertEqual(self.boxes(one_mesh(ROWS + [[0, math.inf, 0]])), [ENDLESS])

    def test_without_its_buffer_a_plausible_box_is_used(self):
        self.put("short.bin", b"1234")
        for uri in ("absent.bin", "no/such/folder.bin", "short.bin", "scheme:b.bin"):
            self.assertEqual(self.boxes(one_mesh().document(uri=uri)), [STATED])
            self.fcull("convert", "a.gltf", "--to", "json", "--strict")

    def test_a_stated_box_holds_the_floats_nearest_to_its_decimals(self):
        beyond, = struct.unpack("f", struct.pack("f", 0.1))
        self.assertGreater(beyond, 0.1)
        for stated, expected in (0.1, beyond), (0.7, 0.7):  # the float nearest to 0.7 is less
            model = one_mesh(min=[-stated] * 3, max=[stated] * 3)
            self.assertEqual(self.boxes(model.document(uri="absent.bin")), [([-expected] * 3, [expected] * 3)])

    def test_without_its_buffer_an_implausible_box_is_endless(self):
        for more in ({"min": None}, {"max": [1]}, {"min": [2, 0, 0]}, {"min": [0] * 3, "max": [0] * 3},
                     {"code": "h", "normalized": True}, {"code": "h", "max": [0.5, 1, 1]}):
            self.assertEqual(self.boxes(one_mesh(**more).document(uri="absent.bin")), [ENDLESS], more)

    def test_draco_data_may_differ_from_its_fallback(self):
        zero = {"min": [0] * 3, "max": [0] * 3}
        for model, box in ((one_mesh([[0] * 3] * 3), STATED), (one_mesh([[0] * 3] * 3, **zero), ENDLESS),
                           (one_mesh(**zero), MEASURED), (one_mesh(bufferView=None, **zero), ENDLESS)):
            model.json["meshes"][1]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": {}}
            self.assertEqual(self.boxes(model), [box])

    def test_positions_past_their_view_are_refused(self):
        self.refused(one_mesh(count=3), "meshes[1]", "accessors[1]", "past the end")

    def test_shared_vertices_count_once_and_overlapping_ones_each_time(self):
        model, count = Gltf(), 100000
        view = model.view(bytes(12 * count))
        for _ in range(1000):
            model.add("nodes", {"mesh": model.mesh(model.accessor(ROWS, bufferView=view, count=count))})
        self.assertEqual(len(self.objects(model.glb())), 1000)
        for i, accessor in enumerate(model.json["accessors"][1:]):
            accessor["count"] -= i
        self.refused(model.glb(), "limit")
