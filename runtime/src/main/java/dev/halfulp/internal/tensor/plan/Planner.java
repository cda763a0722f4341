package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.HostEvaluation;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Order;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Lists the launches of a graph. They come in stages, and each stage ends by downloading all that the host needs of it, so that the
 * host waits once for each.
 */
final class Planner {
    private final Constants constants;
    private final Order order;
    private final Launches launches;

    /** By the index of a term: whether the device needs its elements, and whether the host does. */
    private final boolean[] onDevice;

    private final boolean[] onHost;
    private final Fusion fusion;

    /** The kernel of each stored term. One with several roots is under the last of them. */
    private final Map<Term, Group> groups = new HashMap<>();

    /** Where each term lies that is stored on the device, or is to be. */
    private final Map<Term, Use> places = new HashMap<>();

    private final Map<Term, Block> tensors = new HashMap<>();

    /** The slot of each scalar that a run gives. */
    private final Map<Term, Integer> numbers = new HashMap<>();

    private final Set<Term> downloads = new HashSet<>();
    private final Map<Term, Block> downloaded = new HashMap<>();

    /** The launches by their stage, and within that those on the host, those of constants and the others. */
    private final TreeMap<Integer, List<Launch>> phases = new TreeMap<>();

    /**
     * @param constants null for an expression
     * @param ofHost the roots that the host computes
     */
    private Planner(
            Executor executor, Constants constants, List<Term> roots, Predicate<Term> ofHost, int givenBuffers) {
        this.constants = constants;
        order = new Order(roots);
        launches = new Launches(givenBuffers);
        onDevice = new boolean[order.size()];
        onHost = new boolean[order.size()];
        for (Term root : roots) {
            (ofHost.test(root) ? onHost : onDevice)[order.indexOf(root)] = true;
        }
        for (int index = order.size() - 1; index >= 0; index--) {
            findNeeds(index, order.get(index));
        }
        fusion = new Fusion(
                order, onDevice, constants == null, executor.engine.backend().longestRowOnChip());
        for (Term term : downloads) {
            fusion.store(term);
        }
    }

    static Launches forHost(Executor executor, Constants constants, List<Term> outputs) {
        var roots = new ArrayList<Term>();
        for (Term output : outputs) {
            roots.add(staysOnHost(output) ? output : Moves.contiguous(output));
        }
        var planner = new Planner(executor, constants, roots, Planner::staysOnHost, 0);
        for (Term root : roots) {
            if (!staysOnHost(root)) {
                planner.downloads.add(root);
                planner.fusion.store(root);
            }
        }
        planner.list();
        for (Term root : roots) {
            planner.launches.addOutput(
                    (staysOnHost(root) ? planner.tensors : planner.downloaded).get(root), root.shape);
        }
        return planner.launches;
    }

    /** The device rearranges numbers faster, so only an output that is on the host as it stands stays there. */
    private static boolean staysOnHost(Term output) {
        return output.type == DataType.STRING
                || output.length == 0
                || (output.isOnHost && output.isWhole() && !isComputed(output.source()));
    }

    static Launches forBuffers(Executor executor, Constants constants, List<Term> buffers, List<Term> outputs) {
        var roots = new ArrayList<Term>();
        for (Term output : outputs) {
            roots.add(Arithmetic.copy(output.isWhole() ? output.source() : output));
        }
        var planner = new Planner(executor, constants, roots, _ -> false, buffers.size() + roots.size());
        for (int slot = 0; slot < buffers.size() + roots.size(); slot++) {
            Term term = slot < buffers.size() ? buffers.get(slot) : roots.get(slot - buffers.size());
            planner.place(term, new Block(Block.Home.BUFFER, slot, term.type.storage(), term.length), term.shape);
        }
        for (Term root : roots) {
            planner.fusion.store(root);
        }
        planner.list();
        return planner.launches;
    }

    /**
     * The launches of a call, whose last kernel computes all its roots. Kernels write as they read, which is safe only where an element
     * is read at the place that it is written. Otherwise the values are first computed aside.
     */
    static Launches forCall(Executor executor, Call call, boolean isAside) {
        var roots = new ArrayList<Term>();
        var aside = new ArrayList<Term>();
        long[] space = call.shape;
        for (Term root : call.roots) {
            boolean scatters = root.definition instanceof Definition.Scattered;
            if (root.definition instanceof Definition.Reduced reduced && reduced.axis() == Definition.Reduced.ALL) {
                roots.add(root);
                continue;
            }
            Term value = scatters ? root.operands[0] : root;
            if (call.roots.size() == 1 && !scatters && value.isWhole() && value.length == Shapes.size(space)) {
                value = value.source();
                space = value.shape;
            }
            if (isAside) {
                value = Arithmetic.copy(value);
                aside.add(value);
            }
            roots.add(scatters ? root.with(value, root.operands[1]) : Arithmetic.copy(value));
        }
        var planner = new Planner(executor, null, roots, _ -> false, call.buffers.length);
        aside.forEach(planner.fusion::store);
        var blocks = new Block[call.buffers.length];
        for (int slot = 0; slot < blocks.length; slot++) {
            blocks[slot] = new Block(Block.Home.BUFFER, slot, call.buffers[slot].type, call.buffers[slot].length());
        }
        int leaves = call.leaves.size();
        var overlapping = new HashSet<Block>();
        for (int slot = 0; slot < leaves; slot++) {
            int target = call.sameTarget(slot);
            planner.place(
                    call.leaves.get(slot), blocks[target < 0 ? slot : leaves + target], call.leaves.get(slot).shape);
            if (target == Call.OVERLAPS) {
                overlapping.add(blocks[slot]);
            }
        }
        for (int k = 0; leaves + k < blocks.length; k++) {
            planner.place(roots.get(k), blocks[leaves + k], space);
        }
        for (int slot = 0; slot < call.scalars.size(); slot++) {
            planner.numbers.put(call.scalars.get(slot), slot);
        }
        planner.groups.put(roots.getLast(), planner.fusion.group(roots, space, true));
        planner.list();

        List<Launch> list = planner.launches.list;
        Launch last = list.getLast();
        if (!isAside && readsWhatItHasWritten(last, overlapping)) {
            return forCall(executor, call, true);
        } else if (!overlapping.isEmpty()) {
            // No tile of it may be written before all tiles of the others have been read.
            list.set(list.size() - 1, new Launch(last.work(), last.uses(), 0));
        }
        return planner.launches;
    }

    private static boolean readsWhatItHasWritten(Launch launch, Set<Block> overlapping) {
        var work = (KernelWork) launch.work();
        for (int k = 0; k < launch.uses().size(); k++) {
            Use read = launch.uses().get(k);
            boolean isInPlace = k < work.inputs() && !work.gathers().get(k) && work.kind() == Kernel.Kind.MAP;
            for (Use write : launch.uses()) {
                if (write.writes()
                        && !read.writes()
                        && (overlapping.contains(read.block())
                                || (write.block().equals(read.block())
                                        && !(isInPlace
                                                && read.layout().isDense()
                                                && read.layout().length() == write.block().length)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the device computes a term from its operands. */
    static boolean isComputed(Term term) {
        return term.operands.length > 0 && term.length > 0 && !(term.definition instanceof Definition.OnHost);
    }

    /** Whether a kernel takes a term as one of its arguments. */
    static boolean isScalar(Term term) {
        return term.source().definition instanceof Definition.Scalar
                && !(term.definition instanceof Definition.View view
                        && view.layout().isMasked());
    }

    /** Passes on to a term's operands what is needed of it. */
    private void findNeeds(int index, Term term) {
        onHost[index] |= onDevice[index] && term.definition instanceof Definition.OnHost;
        boolean isComputedOnHost = term.isOnHost || term.length == 0 || term.definition instanceof Definition.View;
        if (onHost[index] && !isComputedOnHost) {
            onDevice[index] = true;
            downloads.add(term);
        }
        for (int k = 0; k < term.operands.length && term.length > 0; k++) {
            int operand = order.indexOf(term.operands[k]);
            onDevice[operand] |= onDevice[index] && isComputed(term);
            onHost[operand] |= (onHost[index] && isComputedOnHost) || (onDevice[index] && checkOf(term) != null);
        }
    }

    private static Consumer<HostTensor> checkOf(Term term) {
        return term.definition instanceof Definition.Elementwise operation ? operation.check() : null;
    }

    private void place(Term term, Block block, long[] shape) {
        places.put(term, new Use(block, Layout.dense(0, shape), true));
    }

    private void list() {
        for (int index = order.size() - 1; index >= 0; index--) {
            Term term = order.get(index);
            if (onDevice[index]
                    && isComputed(term)
                    && fusion.isStored(term)
                    && !(term.definition instanceof Definition.View)) {
                plan(term);
            }
        }
        for (int index = 0; index < order.size(); index++) {
            Term term = order.get(index);
            if (onDevice[index] && term.length > 0 && checkOf(term) != null) {
                computeOnHost(term, List.of(tensors.get(term.operands[0])));
            }
            if (groups.containsKey(term)) {
                launch(groups.get(term));
            } else if (term.definition instanceof Definition.Walked walked && places.containsKey(term)) {
                Use rows = read(term.operands[0]);
                add(
                        new TreeWork(constants.find(walked.forest())),
                        List.of(rows, places.get(term)),
                        term.rank() - 1,
                        true);
            }
            if (downloads.contains(term)) {
                downloaded.put(term, download(term));
            }
            if (onHost[index]) {
                tensors.put(term, downloads.contains(term) && !term.isOnHost ? downloaded.get(term) : findOnHost(term));
            }
        }
        for (List<Launch> phase : phases.values()) {
            launches.list.addAll(phase);
        }
    }

    /** Gives a stored term its memory and its kernel. The parts of a joined one are written straight into it. */
    private void plan(Term term) {
        if (!places.containsKey(term)) {
            place(term, Block.temporary(term.type.storage(), term.length), term.shape);
        }
        Use place = places.get(term);
        if (term.definition instanceof Definition.Joined joined) {
            long filled = 0;
            for (Term part : term.operands) {
                places.put(part, place.with(place.layout().slice(joined.axis(), filled, part.shape[joined.axis()], 1)));
                filled += part.shape[joined.axis()];
            }
        } else if (!(term.definition instanceof Definition.Walked)) {
            long[] space = term.definition instanceof Definition.Reduced ? Shapes.broadcast(term.operands) : term.shape;
            groups.put(term, fusion.group(List.of(term), space, place.layout().isDense()));
        }
    }

    private void launch(Group group) {
        var writer = new Formula.Writer(group);
        var scalars = new ArrayList<KernelWork.Scalar>();
        for (Term scalar : writer.scalars) {
            scalars.add(new KernelWork.Scalar(
                    numbers.getOrDefault(scalar, -1), ((Definition.Scalar) scalar.definition).bits()));
        }
        var targets = new ArrayList<Use>();
        boolean varies = false;
        for (Term root : group.roots) {
            varies |= root.varies;
            if (places.containsKey(root)) {
                targets.add(places.get(root));
            }
        }
        if (constants == null) {
            Call.requireWithinLimits(group, writer.reads.size() + targets.size());
        }
        Launch launch = KernelLaunches.of(group, writer, scalars, targets, this::read);
        add(launch.work(), launch.uses(), launch.outer(), varies);
    }

    /** Where a stored term, or a view of one, lies on the device. What is on the host is uploaded first. */
    private Use read(Term term) {
        Term source = term.source();
        if (!places.containsKey(source)) {
            bringToDevice(source);
        }
        return new Use(places.get(source).block(), term.layout(), false);
    }

    private void bringToDevice(Term term) {
        Storage kept = term.definition instanceof Definition.Stored stored
                ? stored.storage()
                : term.definition instanceof Definition.Coded coded
                        ? coded.storage()
                        : constants == null || term.varies || term.operands.length > 0
                                ? null
                                : constants.find(
                                        term.constant().orElseThrow(),
                                        term.definition instanceof Definition.Known known && known.lasting());
        place(
                term,
                kept != null ? launches.addBuffer(kept) : Block.temporary(term.type.storage(), term.length),
                term.shape);
        if (kept == null && term.definition instanceof Definition.Scalar) {
            Term copy = Arithmetic.copy(term);
            var group = new Group(List.of(copy), term.shape);
            group.members.add(copy);
            places.put(copy, places.get(term));
            launch(group);
        } else if (kept == null) {
            Block tensor = tensors.containsKey(term) ? tensors.get(term) : findOnHost(term);
            if (term.type == DataType.BOOL) {
                tensor = computeOnHost(
                        DataType.INT32, term.length, values -> values.getFirst().stored(), List.of(tensor));
            }
            Use place = places.get(term);
            add(Transfer.UPLOAD, List.of(new Use(tensor, place.layout(), false), place), term.rank(), term.varies);
        }
    }

    private Block download(Term term) {
        DataType stored = term.type == DataType.BOOL ? DataType.INT32 : term.type;
        Block tensor = launches.addTensor(stored, term.length, _ -> HostTensor.blank(stored, term.shape));
        add(
                Transfer.DOWNLOAD,
                List.of(new Use(tensor, Layout.dense(0, term.shape), true), read(term)),
                term.rank(),
                true);
        tensor.stage++;
        return stored == term.type
                ? tensor
                : computeOnHost(
                        term.type, term.length, values -> values.getFirst().cast(term.type), List.of(tensor));
    }

    private Block findOnHost(Term term) {
        if (term.definition instanceof Definition.Input input) {
            return launches.addTensor(
                    term.type, term.length, inputs -> inputs.get(input.slot()).reshape(term.shape));
        } else if (term.operands.length == 0 || term.length == 0) {
            HostTensor constant = HostEvaluation.compute(term, List.of());
            return launches.addTensor(term.type, term.length, _ -> constant);
        }
        var operands = new ArrayList<Block>();
        for (Term operand : term.operands) {
            operands.add(tensors.get(operand));
        }
        return computeOnHost(term, operands);
    }

    private Block computeOnHost(Term term, List<Block> operands) {
        return computeOnHost(term.type, term.length, values -> HostEvaluation.compute(term, values), operands);
    }

    private Block computeOnHost(
            DataType type, long length, Function<List<HostTensor>, HostTensor> function, List<Block> operands) {
        Block result = launches.addTensor(type, length, null);
        for (Block operand : operands) {
            result.stage = Math.max(result.stage, operand.stage);
        }
        phase(3 * result.stage).add(new Launch(new HostWork(function, operands, result), List.of(), 0));
        return result;
    }

    /** What depends on no input runs early, where it parts no chain of work on the rows. */
    private void add(Work work, List<Use> uses, int outer, boolean varies) {
        int stage = 0;
        for (Use use : uses) {
            stage = use.block() == null || use.writes() ? stage : Math.max(stage, use.block().stage);
        }
        for (Use use : uses) {
            if (use.writes()) {
                use.block().stage = Math.max(use.block().stage, stage);
            }
        }
        phase(3 * stage + (varies ? 2 : 1)).add(new Launch(work, uses, outer));
    }

    private List<Launch> phase(int number) {
        return phases.computeIfAbsent(number, _ -> new ArrayList<>());
    }
}
