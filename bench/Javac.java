import java.io.OutputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/**
 * Makes a large recording with the JDK's `profile` settings. Several threads compile the JDK's own
 * java.util.concurrent, again and again, until the recording has the given size. It samples every
 * millisecond and not every ten; 200 MB then take about 20 minutes on two cores. It needs JDK 21 or
 * later, with its lib/src.zip.
 *
 * Usage: java -XX:FlightRecorderOptions:stackdepth=512 bench/Javac.java MEGABYTES OUTPUT.jfr
 */
public class Javac {
    // The JDK samples at most five running threads at a time.
    static final int THREADS = 5;

    public static void main(String[] arguments) throws Exception {
        long wantedBytes = Long.parseLong(arguments[0]) * 1_000_000;
        Path scratch = Files.createTempDirectory("javac");
        List<String> sources = unpackSources(scratch);
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            recording.start();
            List<Thread> threads = new ArrayList<>();
            for (int number = 0; number < THREADS; number++) {
                List<String> command = new ArrayList<>(sources);
                command.addAll(List.of("--patch-module", "java.base=" + scratch,
                                       "-d", scratch.resolve("classes" + number).toString()));
                threads.add(new Thread(() -> {
                    while (recording.getSize() < wantedBytes) compile(command);
                }, "javac-" + number));
            }
            threads.forEach(Thread::start);
            for (Thread thread : threads) thread.join();
            recording.dump(Path.of(arguments[1]));
        }
        try (var files = Files.walk(scratch)) {
            for (Path file : files.toList().reversed()) Files.delete(file);
        }
    }

    static List<String> unpackSources(Path folder) throws Exception {
        List<String> sources = new ArrayList<>();
        try (var zip = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib/src.zip"));
             var files = Files.list(zip.getPath("java.base/java/util/concurrent"))) {
            Path target = Files.createDirectories(folder.resolve("java/util/concurrent"));
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.add(Files.copy(file, target.resolve(file.getFileName().toString())).toString());
            }
        }
        return sources;
    }

    static void compile(List<String> command) {
        OutputStream quiet = OutputStream.nullOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, quiet, quiet, command.toArray(String[]::new)) != 0) {
            System.err.println("javac failed: " + String.join(" ", command));
            System.exit(1);
        }
    }
}
