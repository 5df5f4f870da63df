"""Runs the program as users do, in a scratch folder."""
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("FCULL_BUILD", ROOT / "build"))
FCULL = BUILD / "fcull"
SANITIZED = b"__asan_init" in FCULL.read_bytes()
HAS_VULKAN = os.environ.get("FCULL_VULKAN") != "no"
# LeakSanitizer would blame the driver's globals once it is unloaded, so there it stays loaded.
GPU_ENVIRONMENT = os.environ | ({"LD_PRELOAD": "libvulkan_lvp.so"} if SANITIZED else {})

# A camera at the origin that looks down -Z, and one that keeps -5 <= x <= 5.
AHEAD = {"name": "ahead", "position": [0, 0, 0], "target": [0, 0, -1],
         "perspective": {"fov_y_degrees": 90, "aspect": 1, "near": 1, "far": 100}}
SLAB = {"name": "slab", "planes": [[1, 0, 0, 5], [-1, 0, 0, 5]]}


def ball(name, x, y=0, z=0, radius=1, **more):
    return {"id": name, "center": [x, y, z], "radius": radius, **more}


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)

    def put(self, name, content):
        """Writes bytes, text, or anything else as JSON, and returns the name."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run_fcull(self, *arguments, status=0, program=FCULL, **options):
        """Checks the exit status, unless it is None. The streams are bytes."""
        options = {"stdout": subprocess.PIPE, "input": b"", **options}
        done = subprocess.run([program, *map(str, arguments)], cwd=self.folder, timeout=120,
                              stderr=subprocess.PIPE, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, (arguments, done.stderr.decode(errors="replace")))
        return done

    def fcull(self, *arguments, **options):
        """Standard output, as text."""
        return self.run_fcull(*arguments, **options).stdout.decode()

    def visible(self, *arguments):
        """What `cull` finds, as {camera: [ids]}."""
        records = map(json.loads, self.fcull("cull", "--format", "jsonl", *arguments).splitlines())
        return {record["camera"]: record["visible"] for record in records}

    def assert_refused(self, arguments, *words, **options):
        """Exit status 2, no output, and a message with each of the words."""
        done = self.run_fcull(*arguments, status=2, **options)
        self.assertFalse(done.stdout)
        self.assertTrue(done.stderr.strip())
        for word in words:
            self.assertIn(word, done.stderr.decode())
