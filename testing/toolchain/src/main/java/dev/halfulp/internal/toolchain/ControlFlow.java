package dev.halfulp.internal.toolchain;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The instructions of a kernel's listing, SASS or AMD's ISA, and the ways through them. */
public final class ControlFlow {
    private static final Pattern LABEL = Pattern.compile("([\\w.$]+):.*");
    private static final Pattern SASS = Pattern.compile("\\s+/\\*\\p{XDigit}{4,}\\*/\\s+(.*?)\\s*;.*");
    private static final Pattern ISA = Pattern.compile("\\t([a-z][^;]*?)\\s*(;.*)?");
    private static final Pattern JUMP =
            Pattern.compile("(@\\S+ )?(BRA|s_branch|s_cbranch)\\S* +(.*?)`?\\(?(\\.L[\\w.]+)\\)?");
    private static final Pattern END = Pattern.compile("(@\\S+ )?(EXIT|RET|s_endpgm|s_setpc).*");

    private final List<String> instructions = new ArrayList<>();
    private final Map<String, Integer> labels = new HashMap<>();

    /** Reads one function of a listing. Its subroutines are part of it. */
    public ControlFlow(MachineCode code, String kernel) {
        Stream<String> lines = code.listing().lines().dropWhile(line -> !line.startsWith(kernel + ":"));
        for (String line : lines.takeWhile(each -> !each.matches("\\s*\\.(section|Lfunc_end).*"))
                .toList()) {
            Matcher label = LABEL.matcher(line);
            if (label.matches()) {
                labels.put(label.group(1), instructions.size());
            }
            Stream.of(SASS.matcher(line), ISA.matcher(line))
                    .filter(Matcher::matches)
                    .forEach(match -> instructions.add(match.group(1)));
        }
        // SASS ends in a loop that is never reached, and padding.
        while (!instructions.isEmpty()
                && (instructions.getLast().equals("NOP")
                        || jumpTarget(instructions.size() - 1) == instructions.size() - 1)) {
            instructions.removeLast();
        }
        if (instructions.isEmpty()) {
            throw new ToolException("the listing has no code for " + kernel);
        }
    }

    public List<String> instructions() {
        return Collections.unmodifiableList(instructions);
    }

    /** The body of the smallest loop that holds most of the instructions of a kind, or all the code if no loop does. */
    public List<String> loopAround(Predicate<String> kind) {
        long all = instructions.stream().filter(kind).count();
        return IntStream.range(0, instructions.size())
                .filter(at -> jumpTarget(at) >= 0 && jumpTarget(at) <= at)
                .mapToObj(at -> instructions().subList(jumpTarget(at), at + 1))
                .filter(body -> 2 * body.stream().filter(kind).count() > all)
                .min(Comparator.comparingInt(List::size))
                .orElse(instructions());
    }

    /** AMD's if and else are two stretches that a wave each skips if no lane needs it. It cannot skip both. */
    private enum Skipping {
        FREE,
        SKIPPED_IF,
        MUST_RUN_ELSE
    }

    private record Place(int at, Skipping skipping) {}

    /** The number of instructions on the shortest way from the start to an end. Predicated ones count. */
    public int shortestPath() {
        var steps = new HashMap<>(Map.of(new Place(0, Skipping.FREE), 1));
        for (var queue = new ArrayDeque<>(steps.keySet()); !queue.isEmpty(); ) {
            Place place = queue.remove();
            if (END.matcher(instructions.get(place.at())).matches()) {
                return steps.get(place);
            }
            for (int next : successors(place.at())) {
                advance(place, next)
                        .filter(reached -> steps.putIfAbsent(reached, steps.get(place) + 1) == null)
                        .ifPresent(queue::add);
            }
        }
        throw new ToolException("the kernel never ends");
    }

    private Optional<Place> advance(Place from, int next) {
        String instruction = instructions.get(from.at());
        Skipping skipping = from.skipping();
        if (instruction.startsWith("s_cbranch_exec")) {
            boolean skips = instruction.startsWith("s_cbranch_execz") == (next != from.at() + 1);
            if (skips && skipping == Skipping.MUST_RUN_ELSE) {
                return Optional.empty();
            }
            skipping = skips ? Skipping.SKIPPED_IF : Skipping.FREE;
        } else if (instruction.matches("s_(andn2|or)_saveexec.*") && skipping == Skipping.SKIPPED_IF) {
            skipping = Skipping.MUST_RUN_ELSE;
        } else if (instruction.matches("s_or_b\\d+ exec.*|s_and_saveexec.*")) {
            skipping = Skipping.FREE;
        }
        return Optional.of(new Place(next, skipping));
    }

    private List<Integer> successors(int at) {
        Matcher jump = JUMP.matcher(instructions.get(at));
        if (!jump.matches()) {
            return List.of(at + 1);
        }
        boolean conditional = jump.group(1) != null
                || jump.group(2).equals("s_cbranch")
                || !jump.group(3).isBlank();
        return conditional ? List.of(at + 1, jumpTarget(at)) : List.of(jumpTarget(at));
    }

    private int jumpTarget(int at) {
        Matcher jump = JUMP.matcher(instructions.get(at));
        return jump.matches() ? labels.getOrDefault(jump.group(4), -1) : -1;
    }

    /** The instructions that can run from one of them on, up to and including the first stop that is met. */
    public BitSet reachable(int from, Set<Integer> stops) {
        var reached = new BitSet();
        for (var queue = new ArrayDeque<>(successors(from)); !queue.isEmpty(); ) {
            int at = queue.remove();
            if (!reached.get(at) && !stops.contains(at) && !instructions.get(at).matches("EXIT|s_endpgm")) {
                queue.addAll(successors(at));
            }
            reached.set(at);
        }
        return reached;
    }
}
