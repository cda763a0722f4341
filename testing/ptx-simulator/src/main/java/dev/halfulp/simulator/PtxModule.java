package dev.halfulp.simulator;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parsed text of a module with one kernel. */
final class PtxModule {
    private static final Pattern HEADER =
            Pattern.compile("\\s*\\.version \\d+\\.\\d+\\s+\\.target sm_\\d+\\s+\\.address_size 64");
    private static final Pattern TABLE =
            Pattern.compile("\\s*\\.global \\.align \\d+ \\.(\\w+) (\\w+)\\[\\d+] = \\{([^}]*)};");
    private static final Pattern ENTRY = Pattern.compile(
            "\\s*\\.visible \\.entry (\\w+)\\(([^)]*)\\)\\s*\\.reqntid (\\d+)\\s*(?:\\.minnctapersm \\d+\\s*)?\\{(.*?)\\n}",
            Pattern.DOTALL);
    private static final Pattern ARRAY = Pattern.compile("\\.(shared|local) \\.align \\d+ \\.(\\w+) (\\w+)\\[(\\d+)]");

    /** An array that each work-group or each thread has, and the slot that holds its address. */
    record Array(boolean shared, int slot, long bytes) {}

    final List<Consumer<Lane>> code = new ArrayList<>();
    final List<Array> arrays = new ArrayList<>();
    final List<Integer> parameters = new ArrayList<>();

    /** The address of each table, by the slot that holds it. */
    final Map<Integer, Long> tables = new HashMap<>();

    final Symbols symbols = new Symbols();
    final String name;
    final int groupSize;

    private final Map<String, Integer> labels = new HashMap<>();

    PtxModule(String ptx, AddressSpace global) {
        List.of("%tid.x", "%ctaid.x", "%nctaid.x").forEach(register -> symbols.declare(register, 32));
        String text = ptx.replaceAll("//.*", "");
        text = text.substring(expect(HEADER, text).end());
        for (Matcher table = TABLE.matcher(text); table.lookingAt(); table = TABLE.matcher(text)) {
            table(table, global);
            text = text.substring(table.end());
        }
        Matcher entry = expect(ENTRY, text);
        if (!text.substring(entry.end()).isBlank()) {
            throw Fault.invalidPtx("text follows the kernel");
        }
        name = entry.group(1);
        groupSize = Integer.parseInt(entry.group(3));

        parameters.addAll(declareParameters(entry.group(2), 64));
        body(entry.group(4));
    }

    private static Matcher expect(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.lookingAt()) {
            throw Fault.invalidPtx(
                    "cannot read '" + text.strip().lines().findFirst().orElse("") + "'");
        }
        return matcher;
    }

    private void table(Matcher table, AddressSpace global) {
        int bits = Arithmetic.bitsOf(table.group(1));
        List<String> entries = List.of(table.group(3).split(","));
        long address = global.allocate((long) entries.size() * bits / 8);
        ByteBuffer memory = global.range(address, (long) entries.size() * bits / 8);
        entries.forEach(entry -> Decoder.write(memory, bits, Symbols.literal(entry.strip())));
        symbols.declare(table.group(2), 64);
        tables.put(symbols.slot(table.group(2), 64), address);
    }

    private List<Integer> declareParameters(String list, int bits) {
        return Arrays.stream(list.split(","))
                .map(parameter -> {
                    declare(parameter.strip());
                    return symbols.slot(parameter.strip().replaceAll(".* ", ""), bits);
                })
                .toList();
    }

    private void declare(String declaration) {
        List<String> words = List.of(declaration.split("[\\s,]+"));
        words.subList(2, words.size())
                .forEach(each ->
                        symbols.declare(each, Arithmetic.bitsOf(words.get(1).substring(1))));
    }

    private void body(String text) {
        var instructions = new ArrayList<String>();
        for (String piece : text.split("(?<=:)|;", -1)) {
            // Names are unique here, so the braces of inner scopes mean nothing.
            String statement = piece.replaceAll("^[\\s{}]+", "").strip();
            Matcher array = ARRAY.matcher(statement);
            if (statement.endsWith(":")) {
                labels.put(statement, instructions.size());
            } else if (statement.startsWith(".reg ") || statement.startsWith(".param ")) {
                declare(statement);
            } else if (array.matches()) {
                symbols.declare(array.group(3), 64);
                long bytes = Long.parseLong(array.group(4)) * Arithmetic.bitsOf(array.group(2)) / 8;
                arrays.add(new Array(array.group(1).equals("shared"), symbols.slot(array.group(3), 64), bytes));
            } else if (!statement.isEmpty() && !statement.equals(".pragma \"nounroll\"")) {
                instructions.add(statement);
            }
        }
        var decoder = new Decoder(symbols, this);
        instructions.forEach(instruction -> code.add(decoder.decode(instruction)));
    }

    int label(String label) {
        Integer position = labels.get(label + ":");
        if (position == null) {
            throw Fault.invalidPtx("unknown label " + label);
        }
        return position;
    }
}
