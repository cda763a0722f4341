package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Codes;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Objects;

/** The bytes of each array that a loop touches. Code that checks nothing itself is held to these before it is called. */
public final class Footprint {
    /** A row of an array takes some fixed bytes, and some for each element. */
    private final int[] fixed;

    private final int[] perElement;
    private final int firstWritten;

    /** The rows of a tile, whose run counts panels; or 0. */
    private int tileRows;

    /** The side of the squares of a transposition; or 0. */
    private int squareSide;

    /** The side of the squares of {@link ColumnChains}; or 0. */
    private int chainSide;

    /** Null unless the loop is of one. */
    private IntegerTile integerTile;

    private Footprint(int arrays, int firstWritten) {
        fixed = new int[arrays];
        perElement = new int[arrays];
        this.firstWritten = firstWritten;
    }

    public static Footprint ofMap(Routine routine, BitSet perRow) {
        Footprint footprint = ofInputs(routine, perRow, routine.outputs().size());
        for (int k = 0; k < routine.outputs().size(); k++) {
            footprint.perElement[footprint.firstWritten + k] =
                    routine.outputs().get(k).type().bytes();
        }
        return footprint;
    }

    public static Footprint ofFold(Routine routine, BitSet perRow) {
        Footprint footprint = ofInputs(routine, perRow, 1);
        footprint.fixed[footprint.firstWritten] =
                Total.typeOf(routine.outputs().getFirst().type()).bytes();
        return footprint;
    }

    /** The array that is indexed is held only to its first element: the engine has checked the indices against its length. */
    public static Footprint ofIndexed(Move move, Type type, Type indexType) {
        var footprint = new Footprint(Move.ARRAYS, Move.TARGET);
        footprint.perElement[Move.INDICES] = indexType.bytes();
        footprint.perElement[move == Move.GATHER ? Move.TARGET : Move.SOURCE] = type.bytes();
        footprint.fixed[move == Move.GATHER ? Move.SOURCE : Move.TARGET] = type.bytes();
        return footprint;
    }

    public static Footprint ofTile(Tile tile, int vectorBytes) {
        var footprint = new Footprint(Tile.ARRAYS, Tile.SUMS);
        footprint.tileRows = tile.rows();
        footprint.perElement[Tile.LEFT] = tile.type().bytes();
        footprint.perElement[Tile.PANELS] = tile.vectors() * vectorBytes;
        return footprint;
    }

    public static Footprint ofIntegerTile(IntegerTile tile) {
        var footprint = new Footprint(IntegerTile.ARRAYS, IntegerTile.SUMS);
        footprint.integerTile = tile;
        return footprint;
    }

    public static Footprint ofTransposition(Type type, int squareSide) {
        var footprint = new Footprint(2, 1);
        footprint.squareSide = squareSide;
        footprint.perElement[0] = type.bytes();
        footprint.perElement[1] = type.arithmetic().bytes();
        return footprint;
    }

    public static Footprint ofColumnChains(Type type, int squareSide) {
        var footprint = new Footprint(ColumnChains.ARRAYS, ColumnChains.SUMS);
        footprint.chainSide = squareSide;
        footprint.perElement[ColumnChains.ROW] = type.arithmetic().bytes();
        footprint.perElement[ColumnChains.COLUMNS] = type.bytes();
        footprint.fixed[ColumnChains.SUMS] = type.arithmetic().bytes();
        return footprint;
    }

    public static Footprint ofBounds(int queries) {
        var footprint = new Footprint(BoundLoops.ARRAYS, BoundLoops.MARKS);
        footprint.fixed[BoundLoops.PANELS] = Codes.TERMS * Codes.PANEL * Integer.BYTES;
        footprint.perElement[BoundLoops.PANELS] = Codes.PANEL * Integer.BYTES;
        footprint.fixed[BoundLoops.QUERIES] = BoundLoops.HEADER * queries * Integer.BYTES;
        footprint.perElement[BoundLoops.QUERIES] = queries * Integer.BYTES;
        footprint.fixed[BoundLoops.FLOORS] = queries * Float.BYTES;
        footprint.fixed[BoundLoops.MARKS] = Codes.PANEL * Integer.BYTES;
        return footprint;
    }

    /** What a program names is held only to its first line or weight: programs are compiled for the memory that they run on. */
    public static Footprint ofTrees(TreeLoop loop) {
        var footprint = new Footprint(loop.arrays, TreeLoop.TOTALS);
        footprint.perElement[TreeLoop.PROGRAM] = loop.recordBytes;
        footprint.fixed[TreeLoop.LINES] = TreeLoop.LINE;
        if (loop.arrays > TreeLoop.VALUES) {
            // The weights have the same position as the values.
            footprint.fixed[TreeLoop.VALUES] = loop.type.bytes();
        }
        if (loop.arrays > TreeLoop.TOTALS) {
            footprint.fixed[TreeLoop.TOTALS] = TreeLoop.LINE * loop.type.bytes();
        }
        return footprint;
    }

    private static Footprint ofInputs(Routine routine, BitSet perRow, int outputs) {
        int inputs = routine.inputs().size();
        var footprint = new Footprint(inputs + outputs, inputs);
        for (int input = 0; input < inputs; input++) {
            (perRow.get(input) ? footprint.fixed : footprint.perElement)[input] =
                    routine.inputs().get(input).bytes();
        }
        return footprint;
    }

    public int arrays() {
        return fixed.length;
    }

    public long rowBytes(int array, long length) {
        return fixed[array] + length * perElement[array];
    }

    /** Throws unless a run would stay within open native memory, and write only where it may. */
    public void check(Invocation call, long rows, long length) {
        if (rows < 1 || length < 1 || (squareSide > 0 && (rows | length) % squareSide != 0)) {
            throw new IllegalArgumentException("a loop cannot run over " + rows + " rows of " + length);
        }
        if (squareSide > 0) {
            check(call, 0, rows, rowBytes(0, length));
            check(call, 1, length, rowBytes(1, rows));
            return;
        }
        if (chainSide > 0) {
            checkColumnChains(call, rows, length);
            return;
        }
        if (integerTile != null) {
            checkIntegerTile(call, rows, length);
            return;
        }
        if (tileRows > 0) {
            long leftRows = tileRows * Math.max(call.scalars[Tile.TILES], 1);
            check(call, Tile.LEFT, leftRows, length * perElement[Tile.LEFT]);
            check(call, Tile.PANELS, rows, length * perElement[Tile.PANELS]);
            check(call, Tile.SUMS, leftRows, rows * perElement[Tile.PANELS]);
            return;
        }
        for (int array = 0; array < fixed.length; array++) {
            check(call, array, rows, rowBytes(array, length));
        }
    }

    private void checkColumnChains(Invocation call, long columns, long terms) {
        if (columns % ((long) ColumnChains.VECTORS * chainSide) != 0 || terms < chainSide) {
            throw new IllegalArgumentException("chains cannot run over " + columns + " columns of " + terms);
        }
        check(call, ColumnChains.ROW, 1, rowBytes(ColumnChains.ROW, terms));
        check(call, ColumnChains.COLUMNS, columns, rowBytes(ColumnChains.COLUMNS, terms));
        check(call, ColumnChains.SUMS, 1, columns * fixed[ColumnChains.SUMS]);
    }

    private void checkIntegerTile(Invocation call, long panels, long words) {
        long rows = integerTile.rows(call.scalars[IntegerTile.TILES]);
        if (rows < 1 || words % IntegerTile.UNROLLED != 0) {
            throw new IllegalArgumentException("a tile cannot run over " + rows + " rows of " + words + " words");
        }
        long blocks = rows * Math.ceilDiv(words, IntegerTile.BLOCK);
        check(call, IntegerTile.LEFT, 1, blocks * IntegerTile.ROW_BYTES);
        check(call, IntegerTile.UNITS, 1, blocks * Float.BYTES);
        check(call, IntegerTile.PANELS, panels, integerTile.panelBytes(words));
        check(call, IntegerTile.SUMS, rows, panels * integerTile.width() * Integer.BYTES);
    }

    private void check(Invocation call, int array, long rows, long rowBytes) {
        MemorySegment segment = call.segments[array];
        if (!segment.isNative() || !segment.scope().isAlive() || (array >= firstWritten && segment.isReadOnly())) {
            throw new IllegalStateException("a loop's array is on the heap, closed or read-only");
        }
        long stride = call.strides[array];
        long bytes = stride < 0 ? -1 : Math.addExact(Math.multiplyExact(rows - 1, stride), rowBytes);
        Objects.checkFromIndexSize(call.offsets[array], bytes, segment.byteSize());
    }
}
