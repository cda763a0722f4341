package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.onnx.tensor.Layout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The steps that compute some terms, and the buffer that each result has. A buffer is reused after its last reader. The steps come
 * in stages, and each stage ends by downloading all that the host needs of it, so that the host waits once for each.
 */
final class Plan {
    enum Action {
        ON_HOST,
        UPLOAD,
        KERNEL,
        DOWNLOAD
    }

    record Step(Action action, Term term) {}

    /** One of the buffers of a type that a {@link Workspace} has. */
    record Slot(Type type, int number) {}

    /** A range of the elements of a term that has memory of its own. */
    record Place(Term owner, long offset) {}

    final List<Term> outputs;
    final List<Step> steps = new ArrayList<>();
    final Map<Term, Place> places = new HashMap<>();
    final Map<Term, Slot> slots = new HashMap<>();
    final Map<Slot, Integer> lengths = new HashMap<>();

    private final Kernels kernels;
    private final Map<Term, Integer> lastReads = new HashMap<>();

    /** By source and layout, so that a view that many nodes make, such as an attention mask, is copied once. */
    private final Map<List<Object>, Term> copies = new HashMap<>();

    Plan(List<Term> outputs, boolean rowsOnChip) {
        this.outputs = outputs;
        kernels = new Kernels(outputs, rowsOnChip);
        var onHost = new HashSet<>(outputs);
        var stages = new TreeMap<Integer, List<Term>>();
        for (Term term : kernels.terms) {
            onHost.addAll(term.operandsOnHost());
            if (isStored(term)) {
                stages.computeIfAbsent(term.stage, _ -> new ArrayList<>()).add(term);
            }
        }
        for (List<Term> stage : stages.values()) {
            stage.forEach(this::schedule);
            for (Term term : stage) {
                if (onHost.contains(term) && !(term.definition instanceof Definition.OnHost)) {
                    add(Action.DOWNLOAD, term, List.of(term));
                }
            }
        }
        assignSlots();
    }

    boolean isStored(Term term) {
        return kernels.isStored(term);
    }

    private void schedule(Term term) {
        switch (term.definition) {
            case Definition.Input _, Definition.Known _, Definition.Resident _ -> {}
            case Definition.Computed _ -> add(Action.ON_HOST, term, List.of());
            case Definition.Strided(Layout layout)
            when layout.isDense() -> {
                Place source = place(term.operands.getFirst());
                places.put(term, new Place(source.owner, source.offset + layout.offset));
            }
            case Definition.Strided(Layout layout) -> {
                Term earlier = copies.putIfAbsent(List.of(term.operands.getFirst(), layout), term);
                if (earlier == null) {
                    add(Action.KERNEL, term, term.operands);
                } else {
                    places.put(term, places.get(earlier));
                }
            }
            case Definition.Gathered _ -> add(Action.KERNEL, term, List.of(term.operands.getFirst()));
            default -> {
                var reads = new LinkedHashSet<Term>();
                collectReads(term, new HashSet<>(), reads);
                add(Action.KERNEL, term, reads);
            }
        }
    }

    private void collectReads(Term term, Set<Term> seen, Set<Term> reads) {
        for (Term operand : term.operands) {
            if (isStored(operand)) {
                reads.add(operand);
            } else if (seen.add(operand)) {
                collectReads(operand, seen, reads);
            }
        }
    }

    /** Where a stored term is on the device. One that is on the host is uploaded first. */
    private Place place(Term term) {
        if (term.definition instanceof Definition.Known || term.definition instanceof Definition.Resident) {
            places.putIfAbsent(term, new Place(term, 0));
        } else if (!places.containsKey(term)) {
            add(Action.UPLOAD, term, List.of());
        }
        return places.get(term);
    }

    private void add(Action action, Term term, Collection<Term> reads) {
        List<Place> sources = reads.stream().map(this::place).toList();
        sources.forEach(source -> lastReads.put(source.owner, steps.size()));
        if (action == Action.UPLOAD || action == Action.KERNEL) {
            places.put(term, new Place(term, 0));
        }
        steps.add(new Step(action, term));
    }

    /** Gives each result the free buffer that is nearest to it in size. */
    private void assignSlots() {
        var released = new HashMap<Integer, List<Slot>>();
        var free = new ArrayList<Slot>();
        var counts = new EnumMap<Type, Integer>(Type.class);
        for (int k = 0; k < steps.size(); k++) {
            Term term = steps.get(k).term;
            if (steps.get(k).action == Action.UPLOAD || steps.get(k).action == Action.KERNEL) {
                Type type = term.type.onDevice();
                Slot slot = free.reversed().stream()
                        .filter(each -> each.type == type)
                        .min(Comparator.comparingInt(each -> Math.abs(lengths.get(each) - term.length)))
                        .orElseGet(() -> new Slot(type, counts.merge(type, 1, Integer::sum)));
                free.remove(slot);
                slots.put(term, slot);
                lengths.merge(slot, term.length, Math::max);
                released.computeIfAbsent(lastReads.getOrDefault(term, k), _ -> new ArrayList<>())
                        .add(slot);
            }
            free.addAll(released.getOrDefault(k, List.of()));
        }
    }
}
