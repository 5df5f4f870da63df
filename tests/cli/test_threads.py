"""Every command on several threads, with a scene large enough to be shared out. CI also runs this
under ThreadSanitizer."""
import json

from harness import SLAB, ProgramTest, ball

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


def varied_objects():
    """Each kind of column and name starts and stops midway. Some objects mislead a thread that
    guesses where one starts, or are left to cJSON."""
    objects = [ball(f"rock {i}", i % 11, i / 7) for i in range(12000)]
    for i in range(3000, 5000):
        objects[i] = {"min": [i % 9, 0, 0], "max": [9, 1, 1], "weight": i, "asset": "é"}
    for i in range(7000, 9000):
        objects[i]["extras"] = [ball("inner", 0), ball("inner", 1), {"text": '},{"id":1}'}]
    objects[9500]["extras"] = [ball(i, 0) for i in range(6000)]
    return objects


def layouts(objects):
    """A scene, a bare list and JSON Lines."""
    elements = [*objects[:6000], SLAB, *objects[6000:]]
    return (json.dumps({"objects": objects, "cameras": [SLAB]}), json.dumps(elements, indent=1),
            "\n".join(map(json.dumps, elements)))


class JsonOnThreads(ProgramTest):
    def convert(self, text, status):
        """Checks that threads change neither the output nor the messages, and returns both."""
        self.put("s.json", text)
        alone, shared = (self.run_fcull("convert", "s.json", "--to", "binary", *threads, status=status)
                         for threads in (("--threads", 1), THREADS))
        self.assertEqual(shared.stderr, alone.stderr)
        self.assertTrue(shared.stdout == alone.stdout)
        return shared.stdout, shared.stderr.decode()

    def test_every_layout_gives_one_scene(self):
        self.assertEqual(len({self.convert(text, 0) for text in layouts(varied_objects())}), 1)

    def test_warnings_keep_their_order(self):
        objects = varied_objects()
        objects[2500]["parent"] = None  # the first sight of a key settles whether it is warned of
        for key, first in (("late", 11000), ("early", 2000), ("middle", 6500)):
            for item in objects[first::50]:
                item[key] = 1
        for item in objects[5500::50]:
            item["parent"] = ""
        for text in layouts(objects):
            self.assertEqual(self.convert(text, 0)[1].split('"')[1::4], ["early", "middle", "late"])

    def test_the_first_fault_is_named(self):
        objects = varied_objects()
        objects[6600]["radius"] = objects[11000]["radius"] = -2
        for text in layouts(objects):
            self.assertIn('"rock 6600"', self.convert(text, 2)[1])
            self.assertIn("near `oops", self.convert(text.replace('"rock 10000"', "oops"), 2)[1])
            self.assertIn("truncated", self.convert(text[:-9], 2)[1])
