"""glTF buffers are read only from the model's folder, or from --root."""
import json

from gltf_builder import Gltf
from gltf_harness import GltfTest, instanced


class Root(GltfTest):
    def setUp(self):
        super().setUp()
        self.model = instanced()
        for folder in ("model/sub", "model-other"):
            (self.folder / folder).mkdir(parents=True)
        self.secret = self.folder / "model-other/b.bin"
        (self.folder / "model/link.bin").symlink_to(self.secret)
        (self.folder / "model/linked").symlink_to(self.secret.parent)

    def convert(self, uri, *options):
        return ["convert", self.put("model/a.gltf", self.model.document(uri=uri)), "--to", "json", *options]

    def test_every_way_out_needs_root_and_tells_nothing_of_what_is_there(self):
        for uri in ("../model-other/b.bin", "sub/../../model-other/b.bin", "..\\model-other\\b.bin",
                    "%2e%2E%2fmodel-other%2Fb.bin", str(self.secret), self.secret.as_uri(), "link.bin",
                    "linked/b.bin"):
            self.secret.unlink(missing_ok=True)
            without_file = self.run_fcull(*self.convert(uri), status=2).stderr
            self.secret.write_bytes(self.model.data)
            self.assert_refused(self.convert(uri), "--root", without_file.decode())
            self.assert_refused(self.convert(uri, "--root", "model/sub"), "--root")
            self.assertIn("[1,0,0,0,0,1,0,0,0,0,1,0,4,5,6,1]", self.fcull(*self.convert(uri, "--root", ".")))

    def test_ways_that_stay_inside_need_nothing(self):
        inside = self.folder / self.put("model/sub/b.bin", self.model.data)
        (self.folder / "model/near.bin").symlink_to("sub/b.bin")
        for uri in ("./sub//b.bin", "../model/sub/b.bin", str(inside), inside.as_uri(), "near.bin"):
            self.fcull(*self.convert(uri))
        (self.folder / "alias").symlink_to("model")
        self.fcull("convert", "alias/a.gltf", "--to", "json")

    def test_vertices_outside_are_not_measured(self):
        self.model = Gltf({"mesh": 1})
        self.model.mesh(self.model.accessor([[77, 0, 0], [0, 0, 0]], min=[0, 0, 0], max=[1, 1, 1]))
        self.secret.write_bytes(self.model.data)
        done = self.run_fcull(*self.convert("link.bin"))
        self.assertEqual(json.loads(done.stdout)["objects"][0]["max"], [1, 1, 1])
        self.assertIn(b"--root", done.stderr)
        self.assertIn("[77,0,0]", self.fcull(*self.convert("link.bin", "--root", ".", "--strict")))
        del self.model.json["accessors"][1]["min"]
        self.assert_refused(self.convert("link.bin"), "--root")

    def test_no_buffer_is_overwritten_even_if_it_is_not_needed(self):
        self.model = Gltf({"mesh": 0})
        self.model.view(b"keep")
        for name, uri in (("model/b.bin", "b.bin"), ("model-other/b.bin", "link.bin")):
            self.put(name, b"keep")
            self.assert_refused(self.convert(uri, "-o", name), "b.bin")
            self.assertEqual((self.folder / name).read_bytes(), b"keep")

    def test_standard_input_reads_from_the_root_alone(self):
        self.secret.write_bytes(self.model.data)
        text = json.dumps(self.model.document(uri="b.bin")).encode()
        for name in ("-", "/dev/stdin"):
            arguments = ["convert", name, "--to", "json"]
            self.assert_refused(arguments, "no folder", "--root", input=text)
            self.fcull(*arguments, "--root", "model-other", input=text)

    def test_the_root_must_be_a_folder(self):
        for root in ("absent", "model/a.gltf", ""):
            self.assert_refused(self.convert("b.bin", "--root", root), "--root")
