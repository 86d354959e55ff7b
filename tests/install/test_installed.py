"""Builds the manual's example against the installed package."""
import re
import subprocess
import unittest
from pathlib import Path

from command import PROFCONV, ROOT, TESTDATA, CommandTest

BUILD = Path(PROFCONV).parent


def block(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1]


@unittest.skipIf("PROFCONV_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text(),
                 "a plain program cannot load a sanitized library")
class InstalledPackage(CommandTest):
    def call(self, *command):
        run = subprocess.run(command, cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def test_the_manuals_example_builds_and_runs(self):
        (self.dir / "CMakeLists.txt").write_text(block("cmake"))
        (self.dir / "example.cpp").write_text(block("cpp"))
        self.call("cmake", "--install", BUILD, "--prefix", self.dir / "prefix")
        self.call("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.dir / 'prefix'}")
        self.call("cmake", "--build", "build")

        lines = self.call("build/example", TESTDATA / "shop.jfr").splitlines()

        self.assertEqual(len(lines), 3)
        self.assertEqual(sum(int(line.split()[-1]) for line in lines), 1101)
        self.assertIn("<!doctype html>", (self.dir / "checkout.html").read_text())
        self.assertEqual(self.stacks("mine.pb.gz"), {"main": 512, "main;load": 4096})
        self.assertRegex(self.call("prefix/bin/profconv", "--version"), r"^profconv \d")
        failed = subprocess.run(["build/example", "missing.jfr"], cwd=self.dir, capture_output=True, text=True)
        self.assertEqual((failed.returncode, failed.stderr.split(":")[0]), (1, "missing.jfr"))


if __name__ == "__main__":
    unittest.main()
