"""Users' cullers in `verify` and `bench`."""
import csv
import io
import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import awkward
from harness import AHEAD, ROOT, SLAB, ProgramTest, ball

EXAMPLE = ROOT / "scripts/example_plugin.c"
PROBE = ROOT / "tests/plugins/probe.c"
QUICK = ("--time", 0.02)
# On the slab, "edge" is inside by 0.5 and "beyond" outside by 0.5.
EDGES = {"cameras": [SLAB], "objects": [{"id": "sky", "always_visible": True}, ball("middle", 0), ball("edge", 5.5),
                                        ball("beyond", 6.5), ball("far", 50)]}


class Plugins(ProgramTest):
    def setUp(self):
        super().setUp()
        self.put("edges.json", EDGES)

    def plugin(self, source=PROBE, file="p.so", compiler=("cc",), **macros):
        """Builds one, and returns the options that load it."""
        subprocess.run([*compiler, "-O2", "-shared", "-fPIC", f"-I{ROOT}/include", source, "-o", file, "-lm",
                        *(f"-D{name}={value}" for name, value in macros.items())], cwd=self.folder, check=True)
        return "--plugin", file

    def city(self, *options, objects=2000):
        self.fcull("gen", "city", "--objects", objects, "--cameras", 5, *options, "-o", "city.fcs")
        return "city.fcs"

    def bench(self, *arguments, status=0):
        report = awkward.strict_json(self.fcull("bench", *QUICK, "--format", "json", *arguments, status=status))
        return report, {result["strategy"]: result for result in report["results"]}

    def test_the_example_is_in_every_format(self):
        given = (self.city(), *self.plugin(EXAMPLE))
        self.assertRegex(self.fcull("verify", *given), r"(?m)^example .* same$")
        report, results = self.bench(*given, "--chart", "c.svg", "--moving", 5)
        example = results["example"]
        self.assertEqual([example[key] for key in ("plugin", "verified", "dropped", "extra", "objects_tested")],
                         [True, True, 0, 0, None])
        self.assertEqual(example["visible"], results["scalar"]["visible"])
        self.assertEqual(example["cameras_timed"], results["bvh"]["cameras_timed"])
        self.assertTrue(all(len(example[f"{kind}_samples_ns"]) >= 3 for kind in ("build", "cull", "refit")))
        for run in report["sweep"]:
            self.assertEqual(run["results"][-1]["visible"], run["results"][0]["visible"])
        chart = "".join(ElementTree.parse(self.folder / "c.svg").getroot().itertext())
        self.assertRegex(chart, r"(?s)city\.fcs.*to cull.*example [\d.]+ .?s ±.*to build.*example [\d.]+ .?s ±")
        row = list(csv.DictReader(io.StringIO(self.fcull("bench", *given, *QUICK, "--format", "csv"))))[-1]
        self.assertEqual((row["strategy"], row["dropped"], row["extra"]), ("example", "0", "0"))
        self.assertRegex(self.fcull("bench", *given, *QUICK, "--format", "markdown"), r"(?m)^\| example \|.* yes \|$")

    @unittest.skipUnless(shutil.which("c++"), "needs a C++ compiler")
    def test_cxx_with_hidden_symbols(self):
        source = self.put("none.cpp", """#include <fcull/plugin.h>
            static int state;
            const fcull_plugin fcull_plugin_entry = {
                FCULL_PLUGIN_VERSION, "none", [](const fcull_plugin_scene *) -> void * { return &state; },
                [](void *, const fcull_plugin_view *, uint32_t *) -> size_t { return 0; }};""")
        options = self.plugin(source, compiler=("c++", "-std=c++11", "-pedantic-errors", "-fvisibility=hidden"))
        self.assertIn("2 missing, 0 extra", self.fcull("verify", "edges.json", *options, status=1))

    def test_shapes_and_rules_reach_the_plugin_and_may_be_ignored(self):
        probe, example = self.plugin(), self.plugin(EXAMPLE, "example.so")
        for shape in "spheres", "oriented", "ranged":
            with self.subTest(shape):
                given = (self.city("--shape", shape), "--pad", 3, "--strategy", "scalar")
                self.assertRegex(self.fcull("verify", *given, *probe), r"(?m)^probe .* same$")
                self.assertRegex(self.fcull("verify", *given, *example, "--allow-extra"), r"0 missing, [1-9]\d* extra")
                self.assertTrue(self.bench(*given, *probe, "--moving", 50)[1]["probe"]["verified"])

    def test_awkward_objects_and_views_cause_no_drop(self):
        path = {"name": "walk", "steps": 2, "perspective": AHEAD["perspective"],
                "path": [{"position": [0, 0, z], "target": [z, 0, z - 9]} for z in (0, -5)]}
        example = self.plugin(EXAMPLE)
        self.fcull("verify", self.put("s.json", awkward.SCENE), self.put("p.json", {"cameras": [path]}), *example,
                   "--allow-extra")
        self.put("sky.json", {"cameras": [SLAB], "objects": EDGES["objects"][:1]})
        self.assertEqual(self.bench("sky.json", *example, "--moving", 100)[1]["example"]["visible"], 1)

    def test_the_matrix_has_the_depth_range_that_the_plugin_states(self):
        by_matrix = self.plugin(BY_MATRIX=1)
        self.put("s.json", {"cameras": [AHEAD], "objects": [ball(str(z), 0, 0, -z, 0.1) for z in (0.7, 1, 100, 101)]})
        self.assertRegex(self.fcull("verify", "s.json", *by_matrix), r"(?m)^probe .* 2  same$")
        self.assertRegex(self.fcull("verify", self.city(), *by_matrix), r"(?m)^probe .* same$")
        self.assert_refused(["verify", "edges.json", *by_matrix], "slab", "no matrix")

    def test_drops_are_judged_with_the_tolerances(self):
        given = ("edges.json", *self.plugin(MARGIN=1))
        self.assertIn("slab\tprobe/none\tmissing\tedge\n", self.fcull("verify", *given, "--tolerance", 0.4, status=1))
        self.assertIn("1 forgiven", self.fcull("verify", *given, "--tolerance", 0.6))
        probe = self.bench(*given, status=1)[1]["probe"]
        self.assertEqual((probe["verified"], probe["dropped"], probe["visible"]), (False, 1, 2))
        self.assertGreater(probe["cull_ns_per_camera"], 0)
        self.assertEqual(self.bench(*given, "--tolerance", 0.6)[1]["probe"]["forgiven"], 1)
        self.assertRegex(self.fcull("bench", *given, *QUICK, "--chart", "c.svg", status=1), r"probe .*% +1 +0 .* NO\n")
        self.assertIn("probe is not exact: 1 dropped, 0 extra", (self.folder / "c.svg").read_text(encoding="utf-8"))

    def test_a_box_beside_a_corner_may_be_dropped(self):
        self.put("s.json", {"cameras": [AHEAD], "objects": [{"min": [105, -1, -200], "max": [200, 1, -90]}]})
        self.assertIn("1 rightly culled", self.fcull("verify", "s.json", *self.plugin(AFTER_CULL="count = 0")))

    def test_extra_objects_are_judged_per_camera(self):
        given = ("edges.json", *self.plugin(MARGIN=-1))
        self.assertIn("slab\tprobe/none\textra\tbeyond\n", self.fcull("verify", *given, status=1))
        self.fcull("verify", *given, "--max-extra", 33, status=1)
        self.assertIn("1 extra (1 allowed)", self.fcull("verify", *given, "--max-extra", 34))
        self.assertEqual(self.bench(*given, "--allow-extra")[1]["probe"]["extra"], 1)
        self.assert_refused(["verify", "edges.json", "--tolerance", 1], "needs --plugin")

    def test_faults_get_clear_errors(self):
        for macros, words in (({"VERSION": 7}, "version 7"), ({"fcull_plugin_entry": "other"}, "fcull_plugin_entry"),
                              ({"NAME": '"a\\tb"'}, "name"), ({"NAME": "NULL"}, "name"), ({"NO_MEMORY": 1}, "create"),
                              ({"AFTER_CULL": "visible[count++] = 4"}, "object number 4 is out of range"),
                              ({"AFTER_CULL": "count = 99"}, "count of 99")):
            options = self.plugin(**macros)
            for command in ["verify"], ["bench", *QUICK]:
                self.assert_refused([*command, "edges.json", *options], "plug-in", words)
        for file, words in ("absent.so", "No such file"), (".", "regular"), ("edges.json", "cannot load"):
            self.assert_refused(["verify", "edges.json", "--plugin", file], file, words)
        self.assert_refused(["verify", "edges.json", *self.plugin(), "--plugin", "./p.so"], "twice")
        self.assert_refused(["verify", "edges.json", "--plugin", "p.so", "--plugin", "q.so", "-o", "p.so"], "input")

    def test_names_stay_apart_and_stay_text(self):
        names = ["scalar", "scalar", "=<b>|\"*,&"]
        options = [word for i, name in enumerate(names) for word in self.plugin(file=f"{i}.so", NAME=json.dumps(name))]
        given = (self.put("a&<b.json", EDGES), "--strategy", "bvh", *options)
        self.assertEqual(list(self.bench(*given, "--chart", "c.svg")[1]), ["bvh", "scalar~2", "scalar~3", names[2]])
        chart = "".join(ElementTree.parse(self.folder / "c.svg").getroot().itertext())
        self.assertTrue(names[2] in chart and "a&<b.json" in chart)
        rows = list(csv.reader(io.StringIO(self.fcull("bench", *given, *QUICK, "--format", "csv"))))
        self.assertEqual(rows[-1][0], "'" + names[2])
        table = re.findall(r"(?m)^\|.*", self.fcull("bench", *given, *QUICK, "--format", "markdown"))
        self.assertEqual(len({len(re.findall(r"(?<!\\)\|", line)) for line in table}), 1)

    def test_threads_take_turns_in_a_plugin_that_is_not_thread_safe(self):
        given = (self.city("--cameras", 24, objects=70000), *self.plugin(), "--threads", 3, "--strategy", "scalar")
        self.fcull("verify", *given)
        results = self.bench(*given)[1]
        self.assertEqual((results["scalar"]["threads"], results["probe"]["threads"]), (3, 1))

    def test_waiting_counts_as_time(self):
        sleeper = self.plugin(AFTER_CULL="nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL)")
        self.assertGreaterEqual(self.bench("edges.json", *sleeper)[1]["probe"]["cull_ns_per_camera"], 2e6)

    def test_gate(self):
        given = (self.city(), *self.plugin(), "--strategy", "scalar")
        report, results = self.bench(*given)
        gate = ("bench", *given, *QUICK, "--baseline", "old.json", "--max-slowdown", 1e6)
        self.put("old.json", report)
        self.assertRegex(self.fcull(*gate), r"(?m)^probe .* ok$")
        results["probe"]["cull_ns_per_camera"] /= 1e12
        self.put("old.json", report)
        self.assertRegex(self.fcull(*gate, status=1), r"(?m)^probe .* SLOWER$")
