package dev.halfulp.simulator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives every register, parameter, variable and literal of a module a slot, and checks the width of each use. */
final class Symbols {
    private static final Pattern NUMBERED = Pattern.compile("(.*\\D)(\\d+)");

    private record Family(int count, int bits) {}

    private final Map<String, Integer> slots = new HashMap<>();
    private final Map<String, Integer> widths = new HashMap<>();
    private final Map<String, Family> families = new HashMap<>();
    private final List<Long> initial = new ArrayList<>();

    /** Declares a name or, as in {@code %r<10>}, a family of them. Predicates have one bit. */
    void declare(String name, int bits) {
        int angle = name.indexOf('<');
        if (angle < 0) {
            widths.put(name, bits);
        } else {
            int count = Integer.parseInt(name.substring(angle + 1, name.length() - 1));
            families.put(name.substring(0, angle), new Family(count, bits));
        }
    }

    int slot(String name, int bits) {
        if (name.matches("-?[0-9].*")) {
            long value = literal(name);
            return slotOf("#" + name + "/" + bits, bits == 64 ? value : value & ((1L << bits) - 1));
        }
        Integer declared = widths.get(name);
        Matcher numbered = NUMBERED.matcher(name);
        if (declared == null && numbered.matches()) {
            Family family = families.get(numbered.group(1));
            declared = family != null && Integer.parseInt(numbered.group(2)) < family.count() ? family.bits() : null;
        }
        if (declared == null || declared != bits) {
            throw Fault.invalidPtx(name + " is not declared with " + bits + " bits");
        }
        return slotOf(name, 0xdeadbeefdeadbeefL >>> (64 - bits));
    }

    static long literal(String text) {
        return text.matches("0[xfd].*") ? Long.parseUnsignedLong(text.substring(2), 16) : Long.parseLong(text);
    }

    private int slotOf(String key, long value) {
        return slots.computeIfAbsent(key, _ -> {
            initial.add(value);
            return initial.size() - 1;
        });
    }

    long[] initialSlots() {
        return initial.stream().mapToLong(Long::longValue).toArray();
    }
}
