package dev.halfulp.internal.cli;

import com.beust.jcommander.IStringConverter;
import com.beust.jcommander.JCommander;
import com.beust.jcommander.ParameterDescription;
import com.beust.jcommander.ParameterException;
import com.beust.jcommander.converters.IParameterSplitter;
import dev.halfulp.internal.formats.FormatException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a subcommand's arguments. JCommander converts and stores the options. They are told from the operands here, by their whole
 * names, because an expression such as {@code -omega*x} may start as an option does, and a file's name must not be trimmed.
 */
final class Arguments {
    static final Set<String> HELP = Set.of("-h", "--help");
    static final Set<String> VERSION = Set.of("-V", "--version");

    /** What the arguments ask for. */
    enum Request {
        RUN,
        HELP,
        VERSION
    }

    /** For an option that may be repeated, and whose values may hold commas. */
    public static final class Unsplit implements IParameterSplitter {
        @Override
        public List<String> split(String value) {
            return List.of(value);
        }
    }

    private final Subcommand command;
    private final JCommander parser = new JCommander();
    private final Map<String, Boolean> takesValue = new HashMap<>();
    private final List<String> options = new ArrayList<>();
    private final Queue<String> operands = new ArrayDeque<>();

    private Arguments(Subcommand command) {
        this.command = command;
        parser.addObject(command);
        parser.setExpandAtSign(false);
        parser.addConverterInstanceFactory((_, type, name) -> converter(type, name));
        parser.createDescriptions();
        for (ParameterDescription option : parser.getParameters()) {
            for (String name : option.getParameter().names()) {
                takesValue.put(name, option.getParameterized().getType() != boolean.class);
            }
        }
    }

    /** Fills in the command, unless the words ask for something else than to run it. */
    static Request read(String name, Subcommand command, List<String> words) {
        List<String> mayBeOptions = words.contains("--") ? words.subList(0, words.indexOf("--")) : words;
        for (String word : mayBeOptions) {
            if (HELP.contains(word) || VERSION.contains(word)) {
                return HELP.contains(word) ? Request.HELP : Request.VERSION;
            }
        }
        try {
            var arguments = new Arguments(command);
            arguments.sort(new ArrayDeque<>(words));
            arguments.parser.parse(arguments.options.toArray(String[]::new));
            arguments.giveOperands();
            return Request.RUN;
        } catch (ParameterException e) {
            throw new IllegalArgumentException(
                    e.getMessage().replaceFirst("\\.$", "") + "; see halfulp " + name + " --help", e);
        }
    }

    private void sort(Queue<String> words) {
        while (!words.isEmpty()) {
            String word = words.remove();
            String[] parts = word.split("=", 2);
            if (word.equals("--")) {
                operands.addAll(words);
                words.clear();
            } else if (!takesValue.containsKey(parts[0])) {
                if (parts[0].matches("--[a-z][-a-z]+")) {
                    throw new ParameterException("unknown option " + FormatException.quote(word));
                }
                operands.add(word);
            } else if (takesValue.get(parts[0])) {
                String value = parts.length > 1 ? parts[1] : words.poll();
                if (value == null || value.equals("--") || takesValue.containsKey(value)) {
                    throw new ParameterException(parts[0] + " needs a value");
                }
                options.addAll(List.of(parts[0], value));
            } else if (parts.length == 1 || parts[1].equalsIgnoreCase("true")) {
                options.add(parts[0]);
            } else if (!parts[1].equalsIgnoreCase("false")) {
                throw new ParameterException(parts[0] + " takes no value");
            }
        }
    }

    private void giveOperands() {
        for (Operand operand : command.operands()) {
            if (operand.takesRest()) {
                operands.forEach(operand.taker());
                operands.clear();
            } else if (operands.isEmpty()) {
                throw new ParameterException("missing " + operand.label());
            } else {
                operand.taker().accept(operands.remove());
            }
        }
        if (!operands.isEmpty()) {
            throw new ParameterException("unexpected argument " + FormatException.quote(operands.remove()));
        }
    }

    /** Enums get an error that lists their constants as users write them. Null leaves a type to JCommander. */
    private static IStringConverter<?> converter(Class<?> type, String option) {
        return type.isEnum() ? word -> constant(type, option, word) : null;
    }

    /** The constant of an enum that has a name, in any letter case. The subject is what an error calls the argument. */
    static <T> T constant(Class<T> type, String subject, String word) {
        for (T constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equalsIgnoreCase(word)) {
                return constant;
            }
        }
        throw new ParameterException(Stream.of(type.getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(
                        ", ", subject + " must be one of ", ", not " + FormatException.quote(word))));
    }
}
