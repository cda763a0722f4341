package dev.halfulp.internal.spark;

import dev.halfulp.testing.Subprocess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.deploy.SparkSubmit;
import org.apache.spark.launcher.JavaModuleOptions;

/** An installation of Spark, made of the jars that Maven fetched. It has nothing of halfulp or its libraries. */
record SparkHome(Path folder) {
    static final Path BUNDLE = Path.of(System.getProperty("halfulp.bundle"));

    /** These jobs are too short for the optimising compiler to pay. */
    static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private static final String NOT_SPARKS =
            "(halfulp|tribuo|picocli|protobuf-java|onnxruntime|langchain4j|junit|surefire).*";

    static SparkHome create(Path folder) throws IOException {
        Path jars = Files.createDirectories(folder.resolve("jars"));
        Files.createFile(folder.resolve("RELEASE"));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path jar = Path.of(entry);
            if (entry.endsWith(".jar") && !jar.getFileName().toString().matches(NOT_SPARKS)) {
                Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
            }
        }
        return new SparkHome(folder);
    }

    /** Runs what the script {@code spark-submit} runs. */
    Subprocess submit(String master, Object... arguments) {
        var program = new ArrayList<>(List.of(Subprocess.JAVA, "-Xmx1g", "-cp", folder.resolve("jars") + "/*"));
        program.addAll(QUICK_START);
        program.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        program.add(SparkSubmit.class.getName());
        return submit(
                program, Map.of("SPARK_HOME", folder.toString(), "SPARK_SCALA_VERSION", "2.13"), master, arguments);
    }

    /** Runs PySpark's own script. Its Hadoop cannot start on JDK 25, so the one from here goes before it. */
    Subprocess submitWithPySpark(Path script, Object... arguments) throws IOException {
        String hadoop;
        try (Stream<Path> jars = Files.list(folder.resolve("jars"))) {
            hadoop = jars.filter(jar -> jar.getFileName().toString().startsWith("hadoop-client-"))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
        }
        return submit(
                List.of(
                        script.toString(),
                        "--driver-class-path",
                        hadoop,
                        "--driver-java-options",
                        String.join(" ", QUICK_START)),
                Map.of("PATH", script.getParent() + File.pathSeparator + System.getenv("PATH")),
                "local[2]",
                arguments);
    }

    private static Subprocess submit(
            List<String> program, Map<String, String> variables, String master, Object... arguments) {
        var command = new ArrayList<>(program);
        command.addAll(List.of("--master", master));
        LocalSpark.SETTINGS.forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
        command.addAll(List.of("--conf", "spark.executor.extraJavaOptions=" + String.join(" ", QUICK_START)));
        List.of(arguments).forEach(argument -> command.add(argument.toString()));
        var environment = new HashMap<>(variables);
        environment.putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "JAVA_HOME", System.getProperty("java.home")));
        return Subprocess.run(environment, command);
    }
}
