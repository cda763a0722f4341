package dev.halfulp.internal.tensor.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A plan's launches, cut for some amount of memory, placed, and ready to run. */
final class Schedule {
    /** The workspace that it needs. */
    final long bytes;

    private final Kernels kernels;
    private final int firstWorkspaceSlot;
    private final long bufferBytes;
    private final List<Command> commands = new ArrayList<>();

    /** The steps of one list, within the room of the loop around them. */
    private record Scope(Scope outer, Placement placement, long start, int depth, boolean isPrivate) {}

    /**
     * @param firstWorkspaceSlot where the workspace's buffers come among a frame's memories
     * @param records whether the launches are the same in every run, so that a device may replay them
     */
    Schedule(List<Step> steps, Kernels kernels, int firstWorkspaceSlot, long bufferBytes, boolean records) {
        this.kernels = kernels;
        this.firstWorkspaceSlot = firstWorkspaceSlot;
        this.bufferBytes = bufferBytes;
        List<Step> ordered = withTransfersAtTheEnds(steps);
        var placement = new Placement(ordered, block -> block.home == Block.Home.TEMPORARY, bufferBytes);
        bytes = placement.bytes;
        var scope = new Scope(null, placement, 0, 0, false);
        for (int first = 0, end; first < ordered.size(); first = end) {
            end = first;
            while (records && end < ordered.size() && staysOnDevice(ordered.get(end))) {
                end++;
            }
            boolean replays = end - first > 1 || (end > first && ordered.get(first) instanceof TileLoop);
            end = Math.max(end, first + 1);
            List<Command> some = bind(ordered.subList(first, end), scope);
            commands.addAll(replays ? List.of(new Replay(some)) : some);
        }
    }

    /** Between two steps on the host, uploads come first and downloads last, so that the kernels are replayed together. */
    private static List<Step> withTransfersAtTheEnds(List<Step> steps) {
        var ordered = new ArrayList<Step>();
        var downloads = new ArrayList<Step>();
        int uploads = 0;
        for (Step step : steps) {
            Work work = step instanceof Launch launch ? launch.work() : null;
            if (work == Transfer.UPLOAD) {
                ordered.add(uploads++, step);
            } else if (work == Transfer.DOWNLOAD) {
                downloads.add(step);
            } else if (work instanceof HostWork) {
                ordered.addAll(downloads);
                downloads.clear();
                ordered.add(step);
                uploads = ordered.size();
            } else {
                ordered.add(step);
            }
        }
        ordered.addAll(downloads);
        return ordered;
    }

    private static boolean staysOnDevice(Step step) {
        for (Use use : step.uses()) {
            if (use.block() != null && use.block().home == Block.Home.HOST) {
                return false;
            }
        }
        return !(step instanceof Launch launch && launch.work() instanceof HostWork);
    }

    private List<Command> bind(List<Step> steps, Scope scope) {
        var bound = new ArrayList<Command>();
        for (Step step : steps) {
            if (step instanceof TileLoop loop) {
                bound.add(new Looping(loop, scope));
                continue;
            }
            var launch = (Launch) step;
            var places = new Place[launch.uses().size()];
            for (int k = 0; k < places.length; k++) {
                places[k] = launch.uses().get(k).block() == null
                        ? null
                        : place(launch.uses().get(k), scope);
            }
            bound.add(launch.work().bind(launch, places, kernels));
        }
        return bound;
    }

    private Place place(Use use, Scope innermost) {
        if (use.block().home != Block.Home.TEMPORARY) {
            return new Place(use, use.block().slot, 0, false);
        }
        Scope scope = innermost;
        while (scope.placement.addressOf(use.block()) == null) {
            scope = scope.outer;
        }
        long address = scope.start + scope.placement.addressOf(use.block());
        return new Place(
                use, firstWorkspaceSlot + (int) (address / bufferBytes), address % bufferBytes, scope.isPrivate);
    }

    void run(Frame frame) {
        run(commands, frame);
    }

    private static void run(List<Command> commands, Frame frame) {
        for (int k = 0; k < commands.size(); k++) {
            commands.get(k).run(frame);
        }
    }

    private static final class Replay implements Command {
        private final List<Command> commands;

        Replay(List<Command> commands) {
            this.commands = commands;
        }

        @Override
        public void run(Frame frame) {
            frame.workspace.replay(this, frame.backend, () -> {
                var lasting = new Frame(frame.backend, frame.memories.clone(), frame.offsets);
                return () -> Schedule.run(commands, lasting);
            });
        }
    }

    private final class Looping implements Command {
        /** Without its steps, which are not needed again. */
        private final TileLoop loop;

        private final int depth;
        private final long bytesOfThread;
        private final List<Command> full;
        private final List<Command> rest;

        Looping(TileLoop loop, Scope scope) {
            this.loop = new TileLoop(
                    loop.units(), loop.groupUnits(), loop.tileUnits(), List.of(), List.of(), loop.threads(), List.of());
            depth = scope.depth;
            bytesOfThread = scope.placement.bytesOfThread(loop);
            long start = scope.start + scope.placement.addressOf(loop);
            boolean isPrivate = scope.isPrivate || loop.threads() > 1;
            full = bind(loop.full(), new Scope(scope, scope.placement.within(loop, true), start, depth + 1, isPrivate));
            rest = bind(
                    loop.rest(), new Scope(scope, scope.placement.within(loop, false), start, depth + 1, isPrivate));
        }

        @Override
        public void run(Frame frame) {
            var next = new AtomicLong();
            if (loop.threads() == 1) {
                runTiles(next, frame);
            } else {
                frame.backend.share(loop.threads(), thread -> runTiles(next, frame.copy(thread * bytesOfThread)));
            }
        }

        private void runTiles(AtomicLong next, Frame frame) {
            for (long tile, tiles = loop.tiles(); (tile = next.getAndIncrement()) < tiles; ) {
                long start = loop.start(tile);
                frame.enter(depth, start);
                Schedule.run(loop.isFull(start) ? full : rest, frame);
            }
        }
    }
}
