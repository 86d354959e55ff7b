"""An output appears whole or not at all, and a failure never passes as success."""
import os
import resource
import signal
import subprocess
import unittest

from command import PROFCONV, TESTDATA, CommandTest

SHOP = TESTDATA / "shop.jfr"
MANY_STACKS = "".join(f"main;f{number} 1\n" for number in range(100_000)).encode()


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        (self.dir / "app.txt").write_text("main;f 2\n")

    def start(self, *arguments, **options):
        """A conversion that has its output open, and waits for the end of its input."""
        run = subprocess.Popen([PROFCONV, "convert", "-", *arguments], cwd=self.dir, stdin=subprocess.PIPE,
                               stderr=subprocess.PIPE, **options)
        run.stdin.write(MANY_STACKS)
        return run

    def test_a_failure_leaves_an_older_output_as_it_was(self):
        (self.dir / "out.txt").write_text("older")
        self.profconv("convert", "app.txt", "--include", "nothing", "-o", "out.txt", status=1)
        self.assertEqual(((self.dir / "out.txt").read_text(), self.names()), ("older", ["app.txt", "out.txt"]))

    def test_a_missing_directory_is_found_before_the_input_is_read(self):
        said = self.profconv("convert", "missing.jfr", "-o", "nowhere/out.html", status=1).stderr
        self.assertIn("there is no directory 'nowhere'", said)

    def test_a_full_disk_fails(self):
        said = self.profconv("convert", "app.txt", "--format", "svg", "-o", "/dev/full", status=1).stderr
        self.assertIn("No space left", said)

    def test_a_link_is_written_through_and_a_mode_is_kept(self):
        (self.dir / "real.txt").touch(mode=0o600)
        (self.dir / "link.txt").symlink_to("real.txt")
        self.profconv("convert", "app.txt", "-o", "link.txt")
        self.assertEqual((self.dir / "real.txt").read_text(), "main;f 2\n")
        self.assertEqual((self.dir / "real.txt").stat().st_mode & 0o777, 0o600)

    def test_a_signal_leaves_an_older_output_as_it_was(self):
        (self.dir / "out.txt").write_text("older")
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            with self.start("-o", "out.txt", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
                run.stdin.flush()
                run.send_signal(number)
                self.assertEqual(run.wait(), -number)
            self.assertEqual(((self.dir / "out.txt").read_text(), self.names()), ("older", ["app.txt", "out.txt"]))

    def test_a_disk_that_fills_leaves_an_older_output_as_it_was(self):
        for extension in "txt", "html", "svg", "jfr", "pb.gz", "otlp", "json", "speedscope.json", "callgrind":
            output = self.dir / f"out.{extension}"
            output.write_text("older")
            run = subprocess.run([PROFCONV, "convert", SHOP, "-o", output.name], cwd=self.dir, capture_output=True,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
            self.assertEqual((run.returncode, output.read_text(), self.names()),
                             (1, "older", ["app.txt", output.name]))
            self.assertRegex(run.stderr.decode(), rf"\Aprofconv: {output.name}: cannot write it: .*\n\Z")
            output.unlink()

    def test_a_closed_pipe_is_no_success(self):
        for action, status in (signal.SIG_DFL, -signal.SIGPIPE), (signal.SIG_IGN, 1):
            with self.start("-o", "-", stdout=subprocess.PIPE,
                            preexec_fn=lambda: signal.signal(signal.SIGPIPE, action)) as run:
                run.stdout.close()
                run.stdin.close()
                self.assertEqual((run.wait(), b"Broken pipe" in run.stderr.read()), (status, status == 1))

    def test_of_two_runs_to_one_path_the_later_wins_whole(self):
        with self.start("-o", "out.txt") as slow:
            self.profconv("convert", "app.txt", "-o", "out.txt")
            self.assertEqual((self.dir / "out.txt").read_text(), "main;f 2\n")
        self.assertEqual((slow.returncode, self.total("out.txt"), self.names()), (0, 100_000, ["app.txt", "out.txt"]))

    def test_a_named_pipe_and_a_device_are_written_and_stay(self):
        os.mkfifo(self.dir / "pipe.txt")
        with subprocess.Popen([PROFCONV, "convert", "app.txt", "-o", "pipe.txt"], cwd=self.dir) as run:
            self.assertEqual((self.dir / "pipe.txt").read_text(), "main;f 2\n")
        self.assertEqual((run.returncode, (self.dir / "pipe.txt").is_fifo()), (0, True))
        self.assertEqual(self.profconv("convert", "app.txt", "-o", "/dev/stdout").stdout, "main;f 2\n")
        self.profconv("convert", "app.txt", "--format", "html", "-o", "/dev/null")

    def test_a_directory_is_no_output(self):
        (self.dir / "out.html").mkdir()
        self.assertIn("Is a directory", self.profconv("convert", "missing.jfr", "-o", "out.html", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
