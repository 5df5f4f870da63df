"""The examples in the help, the README, the docs and the man pages all run, and print what is shown."""
import os
import pathlib
import re
import shutil
import subprocess

from harness import BUILD, GPU_ENVIRONMENT, HAS_VULKAN, ROOT, ProgramTest


def from_roff(text):
    for escape, plain in ((r"\-", "-"), (r"\(aq", "'"), (r"\(dq", '"'), (r"\(ti", "~"), (r"\(ha", "^"),
                          (r"\&", ""), (r"\e", "\\"), (r"\(rs", "\\")):
        text = text.replace(escape, plain)
    return text


def expecting_a_difference(script):
    """A command marked `# exits with 1` must do so. One marked `# exits with 1 if ...`, or followed
    by `|| echo TEXT`, may. None may hide trouble."""
    only_one = "|| [[ ${PIPESTATUS[*]} =~ ^(0 )*1$ ]] || exit 2; :"
    script = re.sub(r"\|\|\s+echo\b|# exits with 1 if .*", only_one, script)
    return re.sub(r"(?m)# exits with 1$", "&& exit 2 " + only_one, script)


def pattern_of(shown):
    """Matches output that has the shown lines in a row. A line of `...` stands for any lines."""
    lines = ["(?s:.*)" if line.strip() == "..." else re.escape(line) for line in shown.splitlines(keepends=True)]
    return "(?m)^" + "".join(lines)


class Docs(ProgramTest):
    def commands(self):
        listed = self.fcull("--help").split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listed.splitlines()]

    def shell(self, script, folder=None):
        environment = GPU_ENVIRONMENT if "gpu" in script else os.environ
        done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], cwd=folder or self.folder,
                              env=environment | {"PATH": f"{BUILD}:{os.environ['PATH']}", "CPATH": f"{ROOT}/include"},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, f"{script}\n{done.stdout[-500:]}{done.stderr}")
        return done.stdout

    def run_examples(self, name, blocks, shown=None):
        """`shown` maps a block to the output that the page shows for it."""
        with self.subTest(name):
            folder = self.folder / name
            shutil.copytree(ROOT / "scenes", folder / "scenes")
            for block in blocks:
                if "parallel " in block and not shutil.which("parallel"):
                    continue
                if "--strategy gpu" in block and not HAS_VULKAN:
                    continue
                output = self.shell(expecting_a_difference(block), folder)
                if shown and shown[block]:
                    self.assertRegex(output, pattern_of(shown[block]), block)

    def test_an_example_that_ends_in_echo_can_fail(self):
        self.shell(expecting_a_difference("true | (exit 1) || echo changed"))
        for trouble in "(exit 2) ||\n  echo changed", "(exit 2) | (exit 1) || echo changed":
            self.assertRaises(AssertionError, self.shell, expecting_a_difference(trouble))

    def test_an_example_exits_as_it_says(self):
        for right in "true | false  # exits with 1", "true  # exits with 1 if slower":
            self.shell(expecting_a_difference(right))
        for wrong in "true  # exits with 1", "(exit 2)  # exits with 1", "(exit 2)  # exits with 1 if slower":
            self.assertRaises(AssertionError, self.shell, expecting_a_difference(wrong))

    def test_help_examples(self):
        for command in ["", *self.commands()]:
            examples = self.fcull(*command.split(), "--help").split("Examples:\n")[1].split("\n\n")[0]
            self.assertIn("fcull", examples)
            self.run_examples(f"help-{command}", [examples])

    def test_markdown_examples(self):
        """Blocks marked `sh` run, and a `text` block right after one is its output. The README's
        `make` lines are left to CI, which runs them too."""
        body = r"((?:(?!```).*\n)*)```\n"
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            found = re.findall(rf"(?m)^```sh\n{body}(?:\n```text\n{body})?", page.read_text(encoding="utf-8"))
            self.run_examples(page.name, [block for block, _ in found if not block.startswith("make")], dict(found))

    def test_man_page_examples(self):
        for page in ROOT.glob("man/*"):
            blocks = list(map(from_roff, re.findall(r"(?ms)^\.EX\n(.*?)^\.EE", page.read_text(encoding="utf-8"))))
            self.run_examples(page.name, [block for block in blocks if block.startswith("fcull ")])
            for scene in (block for block in blocks if re.match(r'\{\s*"(cameras|objects|depth_range)"', block)):
                self.fcull("convert", "--strict", "-", input=scene.encode())

    def test_the_manuals_name_everything(self):
        manual = from_roff((ROOT / "man/fcull.1").read_text(encoding="utf-8"))
        for command in self.commands():
            self.assertIn(f".SS {command}\n", manual)
            for option in re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", self.fcull(command, "--help")):
                self.assertRegex(manual, option + r"\b")
        headers = "".join(map(pathlib.Path.read_text, ROOT.glob("include/*/*.h")))
        named = set(re.findall(r"\w+", (ROOT / "man/fcull.3").read_text()))
        self.assertEqual(set(re.findall(r"\bfcull_\w+(?=\()", headers)) - named, set())

    def test_help_has_the_common_options_first(self):
        def headings(command):
            return re.findall(r"(?m)^(\S.*):\n  -", self.fcull(command, "--help"))

        self.assertEqual(headings("cull"), ["Options", "Reading scenes", "Time", "Tuning"])
        self.assertEqual(headings("diff"), ["Options"])
        for command in self.commands():
            options = re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", self.fcull(command, "--help"))
            self.assertCountEqual(options, set(options))

    def test_bash_completion(self):
        self.put("level.json", "")
        for typed, expected in (("ver", "verify"), ("cull --inv", "--invert"), ("cull --strategy b", "bvh"),
                                ("gen ci", "city"), ("bench --format m", "markdown"), ("cull lev", "level.json")):
            script = f"""source <(fcull completion bash); COMP_WORDS=(fcull {typed}); set +e
                         COMP_CWORD={len(typed.split())}; _fcull; echo "${{COMPREPLY[*]}}" """
            self.assertEqual(self.shell(script), expected + "\n")
