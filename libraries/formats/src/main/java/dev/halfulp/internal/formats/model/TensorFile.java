package dev.halfulp.internal.formats.model;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.binary.NpyElements;
import dev.halfulp.internal.formats.binary.NpyFile;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Cells;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The inputs and outputs of a model as files. */
public final class TensorFile {
    private static final int PIECE = 1 << 16;

    private TensorFile() {}

    /** A type as the command line names it. */
    public static String nameOf(ElementType type) {
        return type.name().toLowerCase(Locale.ROOT);
    }

    /** A shape with a question mark for each size that is free. */
    public static String shapeOf(TensorInfo info) {
        return info.shape()
                .map(shape -> NdArray.describe(shape).replace("-1", "?"))
                .orElse("any");
    }

    /** Reads a {@code .npy} array or a table, and converts it to the type of an input. */
    public static Tensor read(Input file, ReadOptions options, TensorInfo input) {
        if (!file.isFolder() && options.format().orElseGet(() -> Format.of(file)) == Format.NPY) {
            NpyFile npy = NpyFile.openWithStrings(file, options);
            var builder = new TensorBuilder(input);
            builder.add(new NpyElements(npy), 0, Math.clamp(NdArray.count(npy.shape()), 0, Integer.MAX_VALUE));
            return builder.build(npy.shape().stream().mapToLong(Long::longValue).toArray());
        }
        RowFile table = DataFiles.rows(file, options);
        int width = table.choose(options.columns(), Optional.empty());
        var builder = new TensorBuilder(input);
        for (Cursor row = table.cursor(TensorBuilder.floatTypeFor(input.type())); row.next(); ) {
            builder.add(row, 0, width);
        }
        int rank = input.shape().map(List::size).orElse(2);
        if (rank == 0 && builder.length() == 1) {
            return builder.build();
        }
        boolean vector = rank == 1 && (width == 1 || width == builder.length());
        return vector ? builder.build(builder.length()) : builder.build(builder.length() / width, width);
    }

    /** A tensor with one element, for which {@link Numbers#isNumber} holds. */
    public static Tensor ofNumber(String number, TensorInfo input) {
        var builder = new TensorBuilder(input);
        builder.add(new Literal(number), 0, 1);
        return builder.build(
                input.shape().orElse(List.of()).stream().mapToLong(_ -> 1).toArray());
    }

    private record Literal(String number) implements Cells {
        @Override
        public double number(int column, DType dtype) {
            return Numbers.parse(number, dtype);
        }

        @Override
        public String text(int column) {
            return number;
        }

        @Override
        public Supplier<String> place() {
            return () -> "the command line";
        }
    }

    /** Writes a tensor as a {@code .npy} file of its own type. */
    public static void write(Tensor tensor, OutputStream out) throws IOException {
        switch (tensor.type()) {
            case F16 -> {
                float[] values = tensor.toFloatArray();
                write(tensor, out, "f2", Short.BYTES, (bytes, k) -> bytes.putShort(Float.floatToFloat16(values[k])));
            }
            case F32 -> {
                float[] values = tensor.toFloatArray();
                write(tensor, out, "f4", Float.BYTES, (bytes, k) -> bytes.putFloat(values[k]));
            }
            case F64 -> {
                double[] values = tensor.toDoubleArray();
                write(tensor, out, "f8", Double.BYTES, (bytes, k) -> bytes.putDouble(values[k]));
            }
            case BOOL, INT8, UINT8, INT4, UINT4 ->
                writeIntegers(tensor, out, 1, (bytes, value) -> bytes.put((byte) value));
            case INT16, UINT16 ->
                writeIntegers(tensor, out, Short.BYTES, (bytes, value) -> bytes.putShort((short) value));
            case INT32, UINT32 ->
                writeIntegers(tensor, out, Integer.BYTES, (bytes, value) -> bytes.putInt((int) value));
            case INT64, UINT64 -> writeIntegers(tensor, out, Long.BYTES, ByteBuffer::putLong);
            case STRING -> writeStrings(tensor, out);
        }
    }

    private static void writeIntegers(Tensor tensor, OutputStream out, int size, ObjLongConsumer<ByteBuffer> put)
            throws IOException {
        long[] values = tensor.toLongArray();
        String kind =
                tensor.type() == ElementType.BOOL ? "b" : tensor.type().name().startsWith("U") ? "u" : "i";
        write(tensor, out, kind + size, size, (bytes, k) -> put.accept(bytes, values[k]));
    }

    /** NumPy pads each string with zeros to the length of the longest, in UTF-32. */
    private static void writeStrings(Tensor tensor, OutputStream out) throws IOException {
        String[] values = tensor.toStringArray();
        int longest = Stream.of(values)
                .mapToInt(text -> text.codePointCount(0, text.length()))
                .reduce(1, Math::max);
        write(tensor, out, "U" + longest, longest * Integer.BYTES, (bytes, k) -> {
            for (int point : Arrays.copyOf(values[k].codePoints().toArray(), longest)) {
                bytes.putInt(point);
            }
        });
    }

    private static void write(
            Tensor tensor, OutputStream out, String type, int size, ObjIntConsumer<ByteBuffer> element)
            throws IOException {
        NpyFile.writeHeader(out, type, Arrays.stream(tensor.shape()).boxed().toList());
        ByteBuffer piece = ByteBuffer.allocate(Math.max(size, PIECE)).order(ByteOrder.nativeOrder());
        for (int k = 0; k < tensor.length(); k++) {
            element.accept(piece, k);
            if (piece.remaining() < size || k == tensor.length() - 1) {
                out.write(piece.array(), 0, piece.position());
                piece.clear();
            }
        }
    }
}
