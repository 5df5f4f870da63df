"""What the tests of glTF import share."""
import json
import math

from gltf_builder import Gltf
from harness import ProgramTest, ball

CUBE = {"mesh": 0}
LENS = {"type": "perspective", "perspective": {"yfov": math.pi / 2, "aspectRatio": 2, "znear": 1, "zfar": 9}}


class GltfTest(ProgramTest):
    def file(self, model):
        return self.put("a.gltf", model.embedded() if isinstance(model, Gltf) else model)

    def objects(self, model):
        return json.loads(self.fcull("convert", self.file(model), "--to", "json"))["objects"]

    def origins(self, model):
        return [o["transform"][12:15] for o in self.objects(model)]

    def ids(self, *nodes):
        return [o.get("id") for o in self.objects(Gltf(*nodes))]

    def refused(self, model, *words):
        self.assert_refused(["convert", self.file(model), "--to", "json"], "a.gltf", *words)

    def seen(self, model, points, *options):
        """For each camera, the names of the points that it keeps."""
        probes = self.put("points.json", [ball(name, *at, radius=0) for name, at in points.items()])
        return self.visible(self.file(model), probes, *options)


def instanced():
    model = Gltf({**CUBE})
    model.instance(0, TRANSLATION=model.accessor([[1, 2, 3], [4, 5, 6]]))
    return model
