"""Fails each allocation in turn. Every run must end cleanly, with nothing leaked or left behind."""
import concurrent.futures
import os
import re
import unittest

from harness import AHEAD, BUILD, GPU_ENVIRONMENT, HAS_VULKAN, ROOT, SANITIZED, SLAB, ProgramTest, ball

FIXTURES = ROOT / "tests/fixtures"
PATH = {"name": "walk", "steps": 2, "perspective": AHEAD["perspective"],
        "path": [{"position": [0, 0, z], "target": [1, 0, z - 9]} for z in (0, -5)]}
SCENE = {"cameras": [PATH, {"casters_for": "walk", "light_direction": "-y"}, SLAB | {"eye": [0, 0, 0]}],
         "objects": [ball("a", 0, 0, -5, asset="x", colour=1), ball("a", 9, layers=1, max_distance=20)]}
# A sanitizer's runs are slow to start, so there every seventh allocation fails.
STRIDE = 7 if SANITIZED else 1


class FailingAllocations(ProgramTest):
    def attempt(self, arguments, number):
        folder = self.folder / str(number)
        folder.mkdir(exist_ok=True)
        environment = GPU_ENVIRONMENT if "gpu" in arguments else os.environ
        done = self.run_fcull(*arguments, "-o", folder / "out.fcs", status=None, program=BUILD / "tests/fcull-faulty",
                              env=environment | {"FCULL_FAIL_ALLOCATION": str(number)})
        message = done.stderr.decode()
        counts = re.search(r"\[allocations (\d+), leaked 0\]\n$", message)
        self.assertTrue(counts, (number, done.returncode, message))
        written = [(file.read_bytes(), file.unlink())[0] for file in folder.iterdir()]
        return done.returncode, written, message, int(counts[1])

    def fail_each(self, *arguments, repeatable=True, mostly_needed=True):
        status, output, _, count = self.attempt(arguments, 10**9)
        self.assertIn(status, (0, 1))
        numbers = range(1, count + 1, STRIDE)
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            outcomes = list(pool.map(lambda number: self.attempt(arguments, number), numbers))
        for number, (found, written, message, _) in zip(numbers, outcomes):
            if found == 2:
                self.assertIn("out of memory", message, number)
                self.assertEqual(written, [], number)
            else:  # it could do without
                self.assertEqual(found, status, number)
                self.assertTrue(written == output or not repeatable, number)
        # How often `bench` allocates depends on the clock, so its later numbers may not be reached.
        least = len(numbers) // (2 if mostly_needed else 10) if repeatable else 5
        self.assertGreater(sum(outcome[0] == 2 for outcome in outcomes), least)

    def small(self):
        """Few allocations to read, so that most of the failures fall on the command."""
        self.put("s.json", {"cameras": [SLAB | {"eye": [0, 0, 0], "group": "g"}], "objects": SCENE["objects"]})
        self.fcull("convert", "s.json", "-o", "s.fcs")
        return "s.fcs"

    def test_json_and_binary(self):
        self.fail_each("convert", self.small(), self.put("t.json", SCENE), "s.fcs", "--pad", 1)

    def test_json_on_several_threads(self):
        """The threads' memory is optional, so most failures must leave the output as it is."""
        scene = self.put("s.json", [ball(i, i, weight=2, extras="x" * 900) for i in range(400)])
        self.fail_each("convert", scene, "--threads", 2, mostly_needed=False)

    def test_gltf(self):
        for scene in sorted((FIXTURES / "gltf").iterdir()):
            self.fail_each("convert", scene, "--lights")

    def test_frames(self):
        sun = self.put("sun.json", {"casters_for": "camera", "light_direction": "-y"})
        options = [ROOT / "scenes/shot.gltf", sun, "--fps", 1, "--animation", "chase"]
        self.fail_each("cull", *options, "--format", "ranges")
        self.fail_each("convert", *options)

    def test_resources_overrides_and_prune(self):
        files = FIXTURES / "gltf/textured.gltf", self.put("c.json", SLAB), "--primitives"
        self.fail_each("cull", *files, "--images", "--bytes")
        self.fail_each("prune", *files)
        self.fail_each("convert", FIXTURES / "overrides.json")

    def test_cull_and_gen(self):
        self.fail_each("cull", self.small(), "--assets", "--groups", "--format", "json", "--camera", "s*")
        self.fail_each("gen", "city", "--objects", 20, "--cameras", 2)

    def test_indirect_draws(self):
        self.fail_each("cull", self.small(), "--format", "indirect")

    @unittest.skipUnless(HAS_VULKAN, "built without Vulkan")
    def test_gpu(self):
        self.fail_each("verify", self.small(), self.put("sky.json", {"always_visible": True}), "--strategy", "gpu")

    def test_occlusion(self):
        self.fail_each("cull", FIXTURES / "gltf/walls.gltf", "--occlusion")
        self.fcull("convert", ROOT / "scenes/walls.json", "-o", "w.fcs")
        self.fail_each("verify", "w.fcs", "--occlusion", "--strategy", "simd")
        self.fail_each("bench", "w.fcs", "--occlusion", "--strategy", "simd", "--time", 0.001, repeatable=False)

    def test_every_builder(self):
        self.fcull("gen", "giants", "--objects", 1500, "--cameras", 0, "-o", "g.fcs")
        self.fail_each("verify", "g.fcs", self.small(), self.put("sky.json", {"always_visible": True}))

    def test_bench(self):
        self.fail_each("bench", self.small(), "--time", 0.001, "--strategy", "bvh", "--moving", 50, repeatable=False)

    def test_plugins(self):
        given = (self.small(), "--strategy", "scalar", "--plugin", BUILD / "tests/probe.so")
        self.fail_each("verify", *given, self.put("sky.json", {"always_visible": True}))
        self.fail_each("bench", *given, "--time", 0.001, "--moving", 50, repeatable=False)

    def test_diff_and_check(self):
        self.put("r.json", {"camera": "slab", "visible": ["a~2"]})
        self.fail_each("diff", self.put("r.tsv", "slab\ta\n"), "r.json")
        self.fail_each("check", self.small(), "--against", "r.json", "--max-weight", 0, "--junit", os.devnull)
        self.fail_each("check", "s.fcs", "--against", "r.json", "--known", "r.tsv", "--format", "json")
        self.fail_each("plot", "s.fcs", "--against", "r.json", "--object", "a")

    def test_explain_plot_and_info(self):
        self.fail_each("explain", self.small(), "--object", "a")
        self.fail_each("plot", "s.fcs")
        self.fail_each("info", "s.fcs")
