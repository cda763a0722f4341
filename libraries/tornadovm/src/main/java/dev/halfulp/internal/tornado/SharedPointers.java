package dev.halfulp.internal.tornado;

import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Rewrites a program for a launch in which several pointers name one array, since TornadoVM never returns from such a task. */
record SharedPointers(List<Integer> places) {
    /** For each pointer, the place of its array among the distinct ones. The array of words comes last. */
    static SharedPointers of(List<?> arrays) {
        List<?> distinct = arrays.stream().distinct().toList();
        return new SharedPointers(Stream.concat(arrays.stream().map(distinct::indexOf), Stream.of(distinct.size()))
                .toList());
    }

    Program rewrite(Program program) {
        return new Program(
                program.name(),
                program.groupSize(),
                program.prefersRegisters(),
                places.getLast() + 1,
                program.words(),
                program.variables(),
                program.regions(),
                program.tables(),
                program.foreign(),
                rewrite(program.body()));
    }

    private List<Statement> rewrite(List<Statement> statements) {
        return statements.stream().map(this::rewrite).toList();
    }

    private Statement rewrite(Statement statement) {
        return switch (statement) {
            case Statement.Load load ->
                new Statement.Load(load.targets(), moved(load.region()), load.index(), load.displacement());
            case Statement.Store store ->
                new Statement.Store(moved(store.region()), store.index(), store.displacement(), store.values());
            case Statement.Atomic atomic ->
                new Statement.Atomic(
                        atomic.target(), atomic.op(), moved(atomic.region()), atomic.index(), atomic.value());
            case Statement.If branch ->
                new Statement.If(branch.condition(), rewrite(branch.then()), rewrite(branch.otherwise()));
            case Statement.While loop ->
                new Statement.While(rewrite(loop.test()), loop.condition(), rewrite(loop.body()), loop.mayUnroll());
            default -> statement;
        };
    }

    private Region moved(Region region) {
        return region.space() == Region.Space.GLOBAL ? Region.global(places.get(region.id()), region.type()) : region;
    }
}
