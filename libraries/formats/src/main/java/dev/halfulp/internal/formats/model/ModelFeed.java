package dev.halfulp.internal.formats.model;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a table as the inputs of a model, a chunk of rows at a time. The first axis of each input runs over the rows. */
public final class ModelFeed {
    /** About the cells in a chunk. */
    private static final int CELLS = 1 << 20;

    /** The same for the tokens of a language model, each of which becomes thousands of numbers. */
    private static final int TOKENS = 1 << 12;

    private final List<InputColumns> inputs;
    private final Cursor cursor;
    private final int chunkRows;

    /** Whether the model takes only chunks of full size. */
    private final boolean fixed;

    private boolean ended;

    /** Some rows. */
    public final class Chunk {
        private final List<TensorBuilder> builders = inputs.stream()
                .map(input -> new TensorBuilder(input.info(), ended ? 0 : chunkRows * input.width()))
                .toList();
        private final List<String> ids = new ArrayList<>();
        private final List<Supplier<String>> places = new ArrayList<>();

        private Chunk() {}

        private void addRow() {
            for (int k = 0; k < inputs.size(); k++) {
                builders.get(k).add(cursor, inputs.get(k).first(), inputs.get(k).width());
            }
            String id = cursor.id();
            if (id != null) {
                ids.add(id);
            }
            places.add(cursor.place());
        }

        public int rows() {
            return places.size();
        }

        /** The rows of the tensors, which for a model that fixes their number may end with copies of the last row. */
        public int batch() {
            return fixed ? chunkRows : rows();
        }

        /** One for each row, or none. */
        public List<String> ids() {
            return ids;
        }

        /** The file, and the line or row there. */
        public String place(int row) {
            return places.get(row).get();
        }

        /** The model's inputs for the first rows, of which there must be some. */
        public Map<String, Tensor> tensors(int count) {
            int batch = fixed ? chunkRows : count;
            var tensors = new HashMap<String, Tensor>();
            for (int k = 0; k < inputs.size(); k++) {
                InputColumns input = inputs.get(k);
                TensorBuilder builder =
                        count == chunkRows ? builders.get(k) : builders.get(k).head(count, input.width(), batch);
                tensors.put(input.info().name(), builder.build(input.shape(batch)));
            }
            return tensors;
        }
    }

    public ModelFeed(
            String name,
            RowFile file,
            List<TensorInfo> described,
            List<String> columns,
            Optional<String> idColumn,
            int mostRows) {
        inputs = InputColumns.choose(name, file, described, columns, idColumn);
        List<DType> types = described.stream()
                .map(input -> TensorBuilder.floatTypeFor(input.type()))
                .distinct()
                .toList();
        cursor = file.cursor(types.size() == 1 ? types.getFirst() : DType.F64);
        long batch = described.stream()
                .flatMap(input -> input.shape().stream())
                .mapToLong(List::getFirst)
                .max()
                .orElse(-1);
        int width = inputs.stream().mapToInt(InputColumns::width).sum();
        boolean tokens = inputs.stream()
                .anyMatch(input -> input.width() > 1 && isInteger(input.info().type()));
        fixed = batch > 0;
        if (batch > Columns.MAX_WIDTH / width && batch > 1) {
            throw new IllegalArgumentException("the model takes exactly " + batch + " rows at once, which is too many");
        }
        chunkRows = fixed ? (int) batch : Math.clamp((tokens ? TOKENS : CELLS) / width, 1, mostRows);
    }

    private static boolean isInteger(ElementType type) {
        return type == ElementType.INT32 || type == ElementType.INT64;
    }

    /** The next rows. There are none only at the end. */
    public Chunk read() {
        var chunk = new Chunk();
        while (!ended && chunk.rows() < chunkRows) {
            ended = !cursor.next();
            if (!ended) {
                chunk.addRow();
            }
        }
        return chunk;
    }
}
