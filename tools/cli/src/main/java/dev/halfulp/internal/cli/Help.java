package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Lays out what {@code --help} prints. */
final class Help {
    private static final int WIDTH = 80;

    /** The columns at which the descriptions of commands, and those of arguments, start. */
    private static final int COMMAND_INDENT = 13;

    private static final int ARGUMENT_INDENT = 26;

    private final StringBuilder text = new StringBuilder();

    private Help() {}

    static String ofAll(Map<String, Supplier<Subcommand>> commands) {
        var help = new Help();
        help.text.append("Usage: halfulp COMMAND [ARGUMENT...]\n");
        help.text.append("Correctly rounded math, with the same bits on every CPU and GPU.\n\nCommands:\n");
        commands.forEach(
                (name, command) -> help.entry("  " + name, command.get().usage().summary(), COMMAND_INDENT));
        help.text.append('\n');
        return help.finish(List.of("eval 'log(x)' x=values.csv", "predict --help", "devices"));
    }

    static String of(String name, Subcommand command) {
        var help = new Help();
        List<Parameter> options = optionsOf(command.getClass());
        var synopsis = new ArrayList<String>();
        command.operands().forEach(operand -> synopsis.add(operand.synopsis()));
        options.stream()
                .filter(Parameter::required)
                .forEach(option -> synopsis.add(option.names()[0] + " " + option.placeholder()));
        synopsis.add("[OPTION...]");
        String start = "Usage: halfulp " + name;
        help.entry(start, String.join(" ", synopsis), start.length() + 1);
        help.entry("", command.usage().summary(), 0);
        help.text.append('\n');
        for (Operand operand : command.operands()) {
            help.entry("  " + operand.synopsis(), operand.description(), ARGUMENT_INDENT);
        }
        for (Parameter option : options) {
            help.entry(
                    ("  " + String.join(", ", option.names()) + " " + option.placeholder()).stripTrailing(),
                    option.description(),
                    ARGUMENT_INDENT);
        }
        return help.finish(command.usage().examples());
    }

    /** In the order of their declarations, which JCommander does not keep. */
    private static List<Parameter> optionsOf(Class<?> type) {
        var options = new ArrayList<Parameter>();
        for (Field field : type.getDeclaredFields()) {
            Parameter option = field.getAnnotation(Parameter.class);
            if (field.isAnnotationPresent(ParametersDelegate.class)) {
                options.addAll(optionsOf(field.getType()));
            } else if (option != null && !option.hidden()) {
                options.add(option);
            }
        }
        return options;
    }

    private String finish(List<String> examples) {
        entry("  -h, --help", "Prints this help.", ARGUMENT_INDENT);
        entry("  -V, --version", "Prints the version.", ARGUMENT_INDENT);
        text.append("\nExamples:\n");
        examples.forEach(example -> text.append("  halfulp ").append(example).append('\n'));
        return text + "\nExit status: 0 done, 1 a check failed, 2 bad input or usage, 3 device failure.\n";
    }

    /** A label, and beside it a description that is wrapped between words. A label that is too wide has a line to itself. */
    private void entry(String label, String description, int indent) {
        String start = label;
        if (!label.isEmpty() && label.length() >= indent) {
            text.append(label).append('\n');
            start = "";
        }
        for (String paragraph : description.lines().toList()) {
            for (String rest = paragraph; !rest.isEmpty(); start = "") {
                int space = rest.length() <= WIDTH - indent ? -1 : rest.lastIndexOf(' ', WIDTH - indent);
                int end = space < 0 ? rest.length() : space;
                text.append(start)
                        .repeat(' ', indent - start.length())
                        .append(rest, 0, end)
                        .append('\n');
                rest = rest.substring(end).strip();
            }
        }
    }
}
