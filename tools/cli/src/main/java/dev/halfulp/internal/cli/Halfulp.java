package dev.halfulp.internal.cli;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.formats.FormatException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Picks a subcommand, runs it, and turns any failure into one line and an exit status. */
final class Halfulp {
    private Halfulp() {}

    static String version() {
        return Objects.toString(Halfulp.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    static int run(Console console, String... arguments) {
        try {
            return dispatch(console, List.of(arguments));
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

    private static int dispatch(Console console, List<String> words) {
        String name = words.isEmpty() ? "" : words.getFirst();
        if (Arguments.VERSION.contains(name)) {
            return printVersion(console);
        }
        Map<String, Supplier<Subcommand>> commands = commands();
        if (Arguments.HELP.contains(name)) {
            console.print(Help.ofAll(commands));
            return ExitStatus.DONE;
        } else if (!commands.containsKey(name)) {
            throw new IllegalArgumentException(
                    (words.isEmpty() ? "" : "unknown command " + FormatException.quote(name) + "; ")
                            + "name a command: " + String.join(", ", commands.keySet()) + "; see --help");
        }
        Subcommand command = commands.get(name).get();
        return switch (Arguments.read(name, command, words.subList(1, words.size()))) {
            case VERSION -> printVersion(console);
            case HELP -> {
                console.print(Help.of(name, command));
                yield ExitStatus.DONE;
            }
            case RUN -> {
                int status = command.run(console);
                console.sayRemarks();
                yield status;
            }
        };
    }

    private static int printVersion(Console console) {
        console.print("halfulp " + version() + "\n");
        return ExitStatus.DONE;
    }

    private static Map<String, Supplier<Subcommand>> commands() {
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
        return commands;
    }
}
