package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.formats.FormatException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Reads the command line, runs a subcommand, and turns any failure into one line and an exit status. */
@Command(
        name = "halfulp",
        description = "Correctly rounded math, with the same bits on every CPU and GPU.",
        scope = CommandLine.ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Halfulp.Version.class,
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  halfulp eval 'log(x)' x=values.csv",
            "  halfulp devices",
            "%nExit status: 0 done, 1 a check failed, 2 bad input or usage, 3 device failure."
        })
final class Halfulp {
    static {
        // picocli would search every jar for Groovy, and load converters for types that no option has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    }

    private Halfulp() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"halfulp " + version()};
        }
    }

    static String version() {
        return Objects.toString(Halfulp.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    static int run(Console console, String... arguments) {
        try {
            CommandLine parser = parser(console, arguments.length == 0 ? "" : arguments[0]);
            CommandLine.ParseResult parsed = parser.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return ExitStatus.DONE;
            } else if (!parsed.hasSubcommand()) {
                throw new IllegalArgumentException("name a command: "
                        + String.join(", ", parser.getSubcommands().keySet()) + "; see --help");
            }
            int status = ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(console);
            console.sayRemarks();
            return status;
        } catch (CommandLine.ParameterException e) {
            console.note(e.getMessage() + "; see "
                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
            return ExitStatus.BAD_INPUT;
        } catch (Console.ReaderGone _) {
            return ExitStatus.BAD_INPUT;
        } catch (FormatException | IllegalArgumentException e) {
            console.note(e.getMessage());
            return ExitStatus.BAD_INPUT;
        } catch (DeviceException e) {
            console.note(e.getMessage());
            return ExitStatus.DEVICE_FAILURE;
        } catch (OutOfMemoryError e) {
            console.note("the host is out of memory: " + e.getMessage());
            return ExitStatus.DEVICE_FAILURE;
        } catch (RuntimeException | Error e) {
            console.note("unexpected failure: " + e
                    + Arrays.stream(e.getStackTrace())
                            .findFirst()
                            .map(at -> " at " + at)
                            .orElse(""));
            return ExitStatus.DEVICE_FAILURE;
        }
    }

    private static CommandLine parser(Console console, String first) {
        var commands = new LinkedHashMap<String, Supplier<Subcommand>>();
        commands.put("devices", DevicesCommand::new);
        commands.put("eval", EvalCommand::new);
        commands.put("emit", EmitCommand::new);
        commands.put("index", IndexCommand::new);
        commands.put("knn", KnnCommand::new);
        commands.put("predict", PredictCommand::new);
        commands.put("embed", EmbedCommand::new);
        commands.put("rerank", RerankCommand::new);
        commands.put("tokenize", TokenizeCommand::new);
        commands.put("run", RunCommand::new);
        commands.put("accuracy", AccuracyCommand::new);
        commands.put("bench", BenchCommand::new);
        commands.put("cost", CostCommand::new);
        commands.put("verify", VerifyCommand::new);
        commands.put("gpu-check", GpuCheckCommand::new);
        // Its warnings about quotes would come on top of our one line.
        CommandLine.tracer().setLevel(CommandLine.TraceLevel.OFF);
        var parser = new CommandLine(new Halfulp());
        commands.forEach((name, command) -> {
            // Reading a command's annotations takes time, so the others are left out once one is named.
            if (name.equals(first) || !commands.containsKey(first)) {
                parser.addSubcommand(name, command.get());
            }
        });
        // An expression may start with a minus, and a file name with anything.
        return parser.setUnmatchedOptionsArePositionalParams(true)
                .setPosixClusteredShortOptionsAllowed(false)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(console.out(), true, UTF_8));
    }
}
