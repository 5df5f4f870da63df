"""No output of a command may damage one of its inputs, another output or a log."""
import json
import os
import subprocess

from harness import FCULL, SLAB, ProgramTest, ball

CHECK = ["check", "s.json", "--max-visible", 9]
BENCH = ["bench", "s.json", "--time", 0.001]


class FileGuard(ProgramTest):
    def setUp(self):
        super().setUp()
        self.put("s.json", {"cameras": [SLAB], "objects": [ball("a", 0)]})
        self.put("r.tsv", "slab\ta\n")

    def contents(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}

    def refuses(self, arguments, *words):
        before = self.contents()
        self.assert_refused(arguments, *words)
        self.assertEqual(self.contents(), before)

    def shell(self, line, status):
        """For redirections. Returns all that was printed."""
        done = subprocess.run(["bash", "-c", f'"$0" {line}', FCULL], cwd=self.folder, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(done.returncode, status, (line, done.stderr))
        return done.stdout + done.stderr

    def test_every_output_against_every_input_by_any_name(self):
        self.fcull(*BENCH, "--format", "json", "-o", "b.json")
        for file in "s.json", "r.tsv", "b.json":
            os.link(self.folder / file, self.folder / f"hard-{file}")
            os.symlink(file, self.folder / f"soft-{file}")
        for command, inputs, outputs in (([*CHECK, "--against", "r.tsv"], ["s.json", "r.tsv"], ["-o", "--junit"]),
                                         ([*BENCH, "--baseline", "b.json"], ["s.json", "b.json"], ["-o", "--chart"]),
                                         (["diff", "-", "r.tsv"], ["r.tsv"], ["-o"]),
                                         *(([name, "s.json"], ["s.json"], ["-o"])
                                           for name in ("cull", "verify", "explain", "plot", "info"))):
            for name in (prefix + file for file in inputs for prefix in ("./", "hard-", "soft-")):
                for output in outputs:
                    self.refuses([*command, output, name], f"is an input, and {output} would replace it")

    def test_two_outputs_that_are_one_file(self):
        os.symlink("new", self.folder / "dangling")
        os.symlink(".", self.folder / "here")
        os.link(self.folder / self.put("old", "old"), self.folder / "hard")
        for command in [*CHECK, "--junit"], [*BENCH, "--chart"]:
            for first, second in (("new", "./new"), ("dangling", "new"), ("here/new", "new"), ("old", "hard"),
                                  ("-", "/dev/stdout")):
                self.refuses([*command, first, "-o", second], "need different files")
            self.refuses([*command, "-"], "need different files")
            self.fcull(*command, os.devnull, "-o", os.devnull)
        self.assertIn("different files", self.shell("check s.json --max-visible 9 --junit old >> old", 2))

    def test_redirections(self):
        before = self.contents()
        for line in ("cull - -o s.json < s.json", "cull /dev/stdin -o s.json < s.json", "cull s.json >> s.json",
                     "cull - < s.json >> s.json", "cull s.json 2>> s.json", "convert s.json >> s.json",
                     "convert s.json -o s.json >> s.json", "cull s.json -o /dev/fd/3 3<> s.json",
                     "check s.json --against - --junit r.tsv < r.tsv", "diff r.tsv r.tsv >> r.tsv"):
            self.assertIn("is an input", self.shell(line, 2))
        self.shell("cull s.json >> s.json 2>&1", 2)
        self.assertIn("/dev/stdin", self.shell("cull s.json -o /dev/stdin < r.tsv", 2))
        self.assertIn("/dev/fd/9", self.shell("cull s.json -o /dev/fd/9", 2))
        self.assertEqual(self.contents(), before)

    def test_standard_input_is_read_once(self):
        for arguments in (["bench", "-", "--baseline", "-"], ["check", "/dev/stdin", "--against", "-"]):
            self.refuses(arguments, "only one input can be standard input")

    def test_a_descriptor_is_appended_to(self):
        for line in ("/dev/stderr 2>> log", "/dev/stdout >> log", "/dev/fd/3 3>> log", "/proc/self/fd/3 3>> log",
                     "/proc/thread-self/fd/3 3>> log", "/dev/fd/3 3<> log", "log 2>> log"):
            self.put("log", "earlier\n")
            self.shell(f"cull s.json -o {line}", 0)
            self.assertEqual(self.contents()["log"], b"earlier\nslab\ta\n", line)

    def test_convert_may_replace_its_scene(self):
        self.fcull("convert", "s.json", "--pad", 2, "-o", "s.json")
        self.assertEqual(json.loads(self.contents()["s.json"])["objects"][0]["padding"], 2)

    def test_a_buffer_is_an_input_even_if_it_is_not_needed(self):
        self.put("mesh data.bin", bytes(4))
        self.put("m.gltf", {"asset": {"version": "2.0"}, "buffers": [{"uri": "mesh%20data.bin", "byteLength": 4}]})
        self.refuses(["convert", "m.gltf", "--to", "binary", "-o", "mesh data.bin"], "is an input")
        self.refuses([*CHECK, "m.gltf", "--junit", "mesh data.bin"], "is an input")
