"""Every command on several threads, with a scene large enough to be shared out. CI also runs this
under ThreadSanitizer."""
import json

from harness import ProgramTest

THREADS = ("--threads", 3)


class Threads(ProgramTest):
    def setUp(self):
        super().setUp()
        self.fcull("gen", "city", "--objects", 70000, "--cameras", 4, "--shape", "ranged", "-o", "s.fcs")

    def test_results_are_those_of_one_thread(self):
        self.fcull("cull", "s.fcs", "-o", "seen.tsv")
        for command in (["cull"], ["cull", "--camera", "cam1"], ["cull", "--format", "jsonl", "--strategy", "bvh"],
                        ["cull", "--format", "ids", "--invert"], ["cull", "--format", "summary", "--groups"],
                        ["verify", "--isa", "portable"], ["check", "--against", "seen.tsv"], ["info"],
                        ["plot", "--camera", "cam1"], ["convert", "--to", "binary"]):
            with self.subTest(command):
                alone = self.run_fcull(*command, "s.fcs", "--threads", 1).stdout
                self.assertTrue(self.run_fcull(*command, "s.fcs", *THREADS).stdout == alone)

    def test_bench(self):
        report = self.fcull("bench", "s.fcs", *THREADS, "--time", 0.01, "--moving", 1, "--strategy", "simd,bvh",
                            "--format", "json")
        self.assertEqual([(r["threads"], r["verified"]) for r in json.loads(report)["results"]], [(3, True)] * 2)

    def test_damage_that_several_threads_find(self):
        content = bytearray((self.folder / "s.fcs").read_bytes())
        for at in range(1000, len(content), 1 << 20):
            content[at] ^= 1
        self.assert_refused(["cull", self.put("s.fcs", bytes(content)), *THREADS], "checksum fails")
