"""The examples in the help, the README, the docs and the man pages all run."""
import os
import pathlib
import re
import shutil
import subprocess

from harness import BUILD, ROOT, ProgramTest


def from_roff(text):
    for escape, plain in ((r"\-", "-"), (r"\(aq", "'"), (r"\(dq", '"'), (r"\(ti", "~"), (r"\(ha", "^"),
                          (r"\&", ""), (r"\e", "\\"), (r"\(rs", "\\")):
        text = text.replace(escape, plain)
    return text


class Docs(ProgramTest):
    def commands(self):
        listed = self.fcull("--help").split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listed.splitlines()]

    def shell(self, script, folder=None):
        done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], cwd=folder or self.folder,
                              env=os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        self.assertEqual(done.returncode, 0, f"{script}\n{done.stdout[-500:]}{done.stderr}")
        return done.stdout

    def run_examples(self, name, blocks):
        with self.subTest(name):
            folder = self.folder / name
            shutil.copytree(ROOT / "scenes", folder / "scenes")
            for block in blocks:
                if "parallel " not in block or shutil.which("parallel"):
                    self.shell(block, folder)

    def test_help_examples(self):
        for command in ["", *self.commands()]:
            examples = self.fcull(*command.split(), "--help").split("Examples:\n")[1].split("\n\n")[0]
            self.assertIn("fcull", examples)
            self.run_examples(f"help-{command}", [examples])

    def test_markdown_examples(self):
        """Blocks marked `sh` run. The README's `make` lines are left to CI, which runs them too."""
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text(encoding="utf-8"))
            self.run_examples(page.name, [block for block in blocks if not block.startswith("make")])

    def test_man_page_examples(self):
        for page in ROOT.glob("man/*"):
            blocks = list(map(from_roff, re.findall(r"(?ms)^\.EX\n(.*?)^\.EE", page.read_text(encoding="utf-8"))))
            self.run_examples(page.name, [block for block in blocks if re.match("fcull |parallel ", block)])
            for scene in (block for block in blocks if re.match(r'\{\s*"(cameras|objects|depth_range)"', block)):
                self.fcull("convert", "--strict", "-", input=scene.encode())

    def test_the_manuals_name_everything(self):
        manual = from_roff((ROOT / "man/fcull.1").read_text(encoding="utf-8"))
        for command in self.commands():
            self.assertIn(f".SS {command}\n", manual)
            for option in re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", self.fcull(command, "--help")):
                self.assertRegex(manual, option + r"\b")
        for function in re.findall(r"\bfcull_\w+(?=\()", "".join(map(pathlib.Path.read_text, ROOT.glob("include/*/*.h")))):
            self.assertIn(function, (ROOT / "man/fcull.3").read_text())

    def test_bash_completion(self):
        self.put("level.json", "")
        for typed, expected in (("ver", "verify"), ("cull --inv", "--invert"), ("cull --strategy b", "bvh"),
                                ("gen ci", "city"), ("bench --format m", "markdown"), ("cull lev", "level.json")):
            script = f"""source <(fcull completion bash); COMP_WORDS=(fcull {typed}); set +e
                         COMP_CWORD={len(typed.split())}; _fcull; echo "${{COMPREPLY[*]}}" """
            self.assertEqual(self.shell(script), expected + "\n")
