"""`check --report` and `convert --out-dir` when writing goes wrong."""
import os
import resource
import signal
import subprocess
import unittest

from command import PROFCONV, TESTDATA, CommandTest

SHOP = TESTDATA / "shop.jfr"


class FailingWrites(CommandTest):
    def files(self):
        return {str(path.relative_to(self.dir)): path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}

    def failure(self, *arguments, **options):
        run = subprocess.run([PROFCONV, *arguments], cwd=self.dir, stderr=subprocess.PIPE, text=True, **options)
        self.assertEqual(run.returncode, 1, run.stderr)
        return run.stderr

    def on_a_full_disk(self, *arguments):
        return self.failure(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))

    def test_a_place_that_cannot_be_written_is_found_before_any_input_is_read(self):
        (self.dir / "file").touch()
        self.assertIn("no directory 'no'", self.failure("check", "missing", "--max-total=1", "--report=no/r.md"))
        self.assertIn("file/out: cannot make", self.failure("convert", "missing", "--out-dir", "file/out"))

    def test_a_full_disk_fails_and_leaves_older_files(self):
        for name in "r.json", "shop.html", "index.html":
            (self.dir / name).write_text("older")
        before = self.files()
        self.assertIn("r.json: cannot write", self.on_a_full_disk("check", SHOP, "--max-total=1e9", "--report=r.json"))
        self.assertIn("shop.html: cannot write", self.on_a_full_disk("convert", SHOP, "--out-dir", "."))
        self.assertEqual(self.files(), before)

    def test_a_closed_standard_output_fails_and_does_not_reach_the_report(self):
        said = self.failure("check", SHOP, "--max-total=1e9", "--report=r.json", preexec_fn=lambda: os.close(1))
        self.assertIn("standard output: cannot write", said)
        self.assertTrue(self.files()["r.json"].endswith(b"]}\n"))

    def test_ctrl_c_leaves_nothing(self):
        for arguments in ["check", "-", "--max-total=1", "--report=r.md"], ["convert", "-", "--out-dir", "out"]:
            with subprocess.Popen([PROFCONV, *arguments], cwd=self.dir, stdin=subprocess.PIPE, bufsize=0,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
                run.stdin.write(b"a 1\n" * 100_000)
                run.send_signal(signal.SIGINT)
            self.assertEqual((run.returncode, self.files()), (-signal.SIGINT, {}))


if __name__ == "__main__":
    unittest.main()
