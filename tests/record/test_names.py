"""Names and whole stacks, in each language and each state that a binary can be in."""
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from recording import RecordTest, program, variants

RUST = """
struct Mill<T>(T);
impl<T: Into<u64>> Mill<T> {
    #[inline(never)]
    fn grind(self) -> u64 {
        (0..200_000_000).fold(self.0.into(), |sum, i| std::hint::black_box(sum ^ i))
    }
}
fn main() { println!("{}", std::thread::spawn(|| Mill(1u8).grind() + 1).join().unwrap()); }
"""

GO = """package main
//go:noinline
func grind() (sum int) { for i := 0; i < 400000000; i++ { sum ^= i * i }; return }
func main() { done := make(chan int); go func() { done <- grind() }(); println(<-done) }
"""

JAVASCRIPT = """
function grind(n) { let sum = 0; for (let i = 0; i < n; i++) sum = (sum * 31 + i) | 0; return sum; }
function serve() { while (process.cpuUsage().user < 600000) grind(1000000); }
serve();
"""

JAVA = """
public class Mill {
  static long grind(long sum) { for (int i = 0; i < 100000; i++) sum = sum * 31 ^ i; return sum; }
  public static void main(String[] arguments) {
    long sum = 0;
    for (int i = 0; i < 4000; i++) sum = grind(sum);
    System.out.println(ProcessHandle.current().pid() + " " + sum);
  }
}
"""


class Languages:
    def build(self, *command):
        subprocess.run(command, cwd=self.dir, check=True, timeout=600)

    def test_rust(self):
        (self.dir / "mill.rs").write_text(RUST)
        self.build(self.tool("rustc"), "-O", "mill.rs")
        self.record("--", "./mill")
        stacks = self.recorded()
        self.assert_share(stacks, r";<?std::sys::.*thread_start;.*;<?mill::Mill<\w+>+::grind", 0.8)
        self.assert_share(stacks, r"\[truncated\]|;_R|;_ZN|\$LT\$|::h[0-9a-f]{16}", 0, 0.02)

    def test_node(self):
        (self.dir / "mill.cjs").write_text(JAVASCRIPT)
        run = self.record("--", self.tool("node"), "--perf-basic-prof", "--interpreted-frames-native-stack",
                          "--no-turbo-inlining", "-r", "./mill.cjs", "-p", "process.pid")
        Path(f"/tmp/perf-{int(run.stdout)}.map").unlink()
        self.assert_share(self.recorded(), r"^_start;.*;node::Start;.*;serve;grind", 0.5)


class OtherLanguages(RecordTest):
    build = Languages.build

    def test_go_whole_and_stripped(self):
        (self.dir / "mill.go").write_text(GO)
        go = os.environ.get("GO") or self.tool("go")
        for flags, callers in [("", "main.main.func1;"), ("-s -w", "(main.main.func1;)?")]:
            self.build(go, "build", f"-ldflags={flags}", "mill.go")
            self.record("--", "./mill")
            self.assert_share(self.recorded(), f"^runtime.goexit;{callers}main.grind", 0.8)

    def test_java_whose_map_is_written_at_exit(self):
        (self.dir / "Mill.java").write_text(JAVA)
        self.build(self.tool("javac"), "Mill.java")
        run = self.record("--", self.tool("java"), "-XX:+PreserveFramePointer", "-XX:-Inline",
                          "-XX:+UnlockDiagnosticVMOptions", "-XX:+DumpPerfMapAtExit", "Mill")
        Path(f"/tmp/perf-{run.stdout.split()[0]}.map").unlink()
        self.assert_share(self.recorded(), r";JavaMain;.*;Mill.grind", 0.4)


class Binaries(RecordTest):
    backend = "timer"

    def objcopy(self, *arguments):
        subprocess.run([self.tool("objcopy"), *arguments], cwd=self.dir, check=True)

    def test_inlined_calls_and_lines(self):
        self.record("--", program("workload"), "heavy", "100")
        source = (Path(__file__).parent / "programs/workload.cpp").read_text().split("\n")
        line = next(number for number, text in enumerate(source, 1) if "void heavy(" in text)
        self.assert_share(self.recorded("--lines"), rf"shop::heavy:{line};burn:\d+;churn:\d+$", 0.7)

    def test_a_stripped_program_is_whole_and_reads_as_module_and_offset(self):
        self.objcopy("--strip-all", program("workload"), "bare")
        self.record("--", "./bare", "heavy", "100")
        self.assert_share(self.recorded(), r"^bare\+0x\w+;__libc_start_main;.*;bare\+0x\w+;bare\+0x\w+", 0.8)

    def test_a_debug_link_is_followed_only_to_the_right_file(self):
        self.objcopy("--only-keep-debug", "--compress-debug-sections", program("workload"), "bare.debug")
        self.objcopy("--strip-all", "--add-gnu-debuglink=bare.debug", program("workload"), "bare")
        self.record("--", "./bare", "heavy", "100")
        self.assert_share(self.recorded(), "main;shop::heavy;burn", 0.8)

        shutil.copy(program("stress"), self.dir / "bare.debug")
        self.record("--", "./bare", "heavy", "100")
        self.assert_share(self.recorded(), r";bare\+0x\w+;bare\+0x", 0.8)


variants(globals(), Languages, users=["self"])

if __name__ == "__main__":
    unittest.main()
