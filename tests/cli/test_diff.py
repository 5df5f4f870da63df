"""fcull diff, and through it the reader of saved results."""
import csv
import io
import json
import random

from harness import ROOT, SLAB, ProgramTest, ball

FIXTURES = ROOT / "tests/fixtures/results"


def jsonl(lists):
    return "".join(json.dumps({"camera": name, "visible": ids}) + "\n" for name, ids in lists.items())


class Reading(ProgramTest):
    def read(self, content):
        """What the reader makes of a file: all that it adds to an empty one."""
        output = self.fcull("diff", self.put("empty", ""), self.put("result", content), "--format=json",
                            status=None)
        return {record["camera"]: record["added"] for record in json.loads(output)["results"]}

    def refuses(self, content, *words):
        self.assert_refused(["diff", self.put("empty", ""), self.put("result", content)], *words)

    def test_reads_what_cull_writes(self):
        names = ['"q"', "a\\b", " spaced ", "日本語", "#1", "a,b", "007", "x" * 4096]
        for camera in "slab", "[main]", "{0A-1B}", "[1]", "camera":
            scene = self.put("scene.json", {"cameras": [{**SLAB, "name": camera}],
                                            "objects": [ball(name, 0) for name in names]})
            for form in "tsv", "json", "jsonl":
                self.assertEqual(self.read(self.fcull("cull", scene, "--format", form)), {camera: names})

    def assert_reads_back(self, camera, ids, saved_as):
        """Through `diff` in both directions and `check`. `saved_as` turns fcull's tsv into the file."""
        self.put("scene.json", {"cameras": [{**SLAB, "name": camera}], "objects": [ball(name, 0) for name in ids]})
        self.put("saved", saved_as(self.fcull("cull", "scene.json")))
        self.fcull("cull", "scene.json", "--format", "jsonl", "-o", "exact")
        self.fcull("diff", "saved", "exact")
        self.fcull("diff", "exact", "saved")
        self.fcull("check", "scene.json", "--against", "saved")

    def test_any_names_read_back_also_from_a_spreadsheet(self):
        def through_a_spreadsheet(quoting):
            def save(tsv):
                text = io.StringIO()
                csv.writer(text, "excel-tab", quoting=quoting).writerows(line.split("\t") for line in tsv.splitlines())
                return text.getvalue()
            return save

        for camera, ids in (('{"a"', [":1}"]), ("[{", ["}]"]), ("[", ["]"]), ('"main"', ['"q"']), ("a", ['"a,b"']),
                            ('{"camera":"a","visible":[]', ["}"]), ("a", ['5" pipe', "a,b", "7"]),
                            ("a", ["q", '"q"', '""', '"""q"""']), ('"', ['"']), ("a b", ["x"])):
            for saved_as in str, through_a_spreadsheet(csv.QUOTE_MINIMAL), through_a_spreadsheet(csv.QUOTE_ALL):
                with self.subTest(camera=camera, ids=ids, saved_as=saved_as):
                    self.assert_reads_back(camera, ids, saved_as)

    def test_quotes_around_names_that_are_known_nowhere_else(self):
        self.assertEqual(self.read('"camera"\t"id"\n"a"\t"x"\n"a"\t7\n'), {"a": ["x", "7"]})
        self.assertEqual(self.read('a\t"5"" pipe"\na\t"b,c"\n'), {"a": ['5" pipe', "b,c"]})
        self.assertEqual(self.read('a\t"x"\n'), {"a": ['"x"']})

    def test_reads_what_engines_write(self):
        for name in "engine.tsv", "engine.json":
            self.assertEqual(self.read((FIXTURES / name).read_bytes()),
                             {"[main]": ["9007199254740993", "7"], "side": ["café"]})
        for name in "room.json", "room.jsonl":
            self.fcull("diff", FIXTURES / "room.tsv", FIXTURES / name)

    def test_line_ends_marks_and_repeats(self):
        record = '{"camera":"a","visible":["x","y"]}'
        for content in ("a\tx\ra\ty\r", "\n \t\na\tx\n\ufeffa\ty\n\n", "\ufeff" + record + "\r\n\r\n",
                        record + "\n" + record.replace('"x","y"', '"y","x","y"'),
                        record + "\n\ufeff" + record, record.replace("visible", "_Visible"),
                        '{"a":1,"RESULTS":[' + record + '],"count":1}',
                        '{\t"count":2,"digest":1,"camera":"a","visible":["x","y","x"]}'):
            self.assertEqual(self.read(content), {"a": ["x", "y"]}, content)

    def test_integers_are_spelled_as_in_a_scene(self):
        self.assertEqual(self.read('{"camera":3,"visible":[0,-0,-4,1e3,012,18446744073709551615]}'),
                         {"3": ["0", "-4", "1000", "12", "18446744073709551615"]})

    def test_a_line_like_a_header_counts_if_its_camera_exists(self):
        self.assertCountEqual(self.read("Camera\tid\nCamera\tx\n")["Camera"], ["id", "x"])

    def test_other_formats_are_named(self):
        for options, word in ((["--format=summary"], "summary"), (["--format=csv"], "is csv"),
                              (["--format=ids"], "ids"), (["--format=u32"], "u32"), (["-0"], "-0")):
            self.refuses(self.run_fcull("cull", ROOT / "scenes/room.json", *options).stdout, word, "tsv")
        self.refuses((ROOT / "scenes/room.json").read_bytes(), 'no "camera"')

    def test_bad_files(self):
        for content, words in (
                ("a\tx\r\nb x\r\n", "result:2: no tab"), ("\tx", "camera is empty"),
                (b"a\tcaf\xe9", "UTF-8"), ("a\t\x1b[0m", "control"), ("a\t" + "x" * 5000, "limit"),
                ("a\tx".encode("utf-16"), "iconv"),
                ('{"camera":"a","count":2,"visible":["x"]}', "count is 2, but visible lists 1"),
                ('{"camera":"a","count":"2","visible":["x"]}', "count is 2"),
                ('{"camera":"a","count":"n/a","visible":["x"]}', "count must be"),
                ('{"camera":"a","count":0}', 'no "visible"'),
                ('{"camera":"a","visible":null}', "must be a list"),
                ('{"camera":"a","visible":[],"Visible":[1]}', "twice"),
                ('{"camera":"a","visible":[1.5]}', "result:1:26: an id must be"),
                ('{"camera":"a","visible":[1e17]}', "an id must be"),
                ('{"camera":"a","visible":[null]}', "an id must be"),
                ('{"camera":"a","visible":[{"id":1}]}', "an id must be"),
                ('{"camera":"a","visible":["\\n"]}', "control"),
                ('{"camera":"a","visible":[1,]}', "comma"),
                ('{"camera":"a","visible":[1]} x', "not valid JSON"),
                ('{"visible":[1],"results":[]}', "inside results"), ("[1]", "expected a record"),
                (jsonl({"a": [1]}) + jsonl({"a": [2]}), "second record")):
            with self.subTest(content):
                self.refuses(content, words)

    def test_any_character_anywhere_in_an_id_after_plain_ones(self):
        for character in ' !"#[\\]~é':
            ids = ["a", "b", *("x" * i + character + "y" * (17 - i) for i in range(18)), "z" * 9]
            for content in "".join(f"c\t{name}\r\n" for name in ids), jsonl({"c": ids}).replace("\\u00e9", "é"):
                self.assertEqual(self.read(content), {"c": ids})
        for bad in b"\x01", b"\x1f", b"\x7f", b"\x80", b"\xff", b"x" * 5000:
            self.refuses(b"c\ta\nc\tb\nc\tc" + bad + b"c\nc\tlast one\n", "result:3: the id")
            self.refuses(b'{"visible":["a","b' + bad + b'b"],"camera":"c"}', "result:1:1")

    def test_a_long_tsv_keeps_its_order_and_its_line_numbers(self):
        lists = {f"camera {c}": [f"{i:0{i % 190}}" for i in range(c, 20000)] for c in range(3)}
        lines = ["camera\tid", *(f"{camera}\t{name}" for camera, ids in lists.items() for name in ids)]
        for end in "\n", "\r\n", "\r":
            self.assertTrue(self.read(end.join(lines)) == lists)
            self.refuses(end.join([*lines[:55000], "", "first", *lines[55000:], "second"]),
                         'result:55002: no tab in "first"')

    def test_every_truncation_of_json_is_refused(self):
        whole = '{"results":[{"camera":1,"count":2,"visible":["\\u00e9",23]}]}'
        for length in range(1, len(whole)):
            self.refuses(whole[:length], "result:1:")


class Comparing(ProgramTest):
    def test_report_for_people(self):
        old = self.put("old", jsonl({"a": [1, 2], "same": [1], "gone": [1]}))
        new = self.put("new", jsonl({"a": [2, 3, 4, 5], "same": [1]}))
        self.assertEqual(self.fcull("diff", old, new, "--limit", 2, status=1),
                         "a: 3 added, 1 removed (2 -> 4 visible)\n  + 3\n  + 4\n"
                         "  ... and 1 more added (--limit 0 lists all)\n  - 1\n"
                         "gone: 0 added, 1 removed (1 -> 0 visible; the camera is gone)\n  - 1\n\n"
                         "2 of 3 cameras changed: 3 added, 2 removed.\n")
        self.assertIn("+ 5\n", self.fcull("diff", old, new, "--limit", 0, status=1))

    def test_no_lines_equal_an_empty_list(self):
        new = self.put("new", jsonl({"a": [1], "blind": []}))
        self.assertEqual(self.fcull("diff", "-", new, input=b"a\t1\n"), "No difference in 2 cameras.\n")
        self.fcull("diff", self.put("empty", ""), self.put("new", jsonl({"blind": []})))

    def test_json_is_complete_whatever_the_order(self):
        rng = random.Random(5)
        old, new = ({f"c{c}": rng.sample(range(300), rng.randrange(200)) for c in range(20)} for _ in "ab")
        lines = [f"{camera}\t{number}\n" for camera in old for number in old[camera]] * 2
        rng.shuffle(lines)
        report = json.loads(self.fcull("diff", self.put("old", "".join(lines)), self.put("new", jsonl(new)),
                                       "--format", "json", status=1))
        self.assertEqual((report["cameras"], report["changed"], len(report["results"])), (20, 20, 20))
        for record in report["results"]:
            before, after = ({str(number) for number in side[record["camera"]]} for side in (old, new))
            self.assertCountEqual(record["added"], after - before)
            self.assertCountEqual(record["removed"], before - after)
            self.assertEqual((record["old_count"], record["new_count"]), (len(before), len(after)))
        for key in "added", "removed":
            self.assertEqual(report[key], sum(len(record[key]) for record in report["results"]))

    def test_operands(self):
        self.assert_refused(["diff", self.put("old", "")], "two")
        self.assert_refused(["diff", "-", "-"], "standard input")
        self.assert_refused(["diff", "old", "absent"], "absent")
