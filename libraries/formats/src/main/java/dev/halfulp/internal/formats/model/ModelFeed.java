package dev.halfulp.internal.formats.model;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.Ids;
import dev.halfulp.internal.formats.table.Places;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.internal.onnx.boosters.Features;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.internal.onnx.table.Binding;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.onnx.table.RowShape;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table as the inputs of a model, a chunk of rows at a time. The first axis of each input runs over the rows. */
public final class ModelFeed {
    /** About the cells in a chunk. */
    private static final int CELLS = 1 << 20;

    /** About the tokens of a language model in a chunk. Each becomes thousands of numbers. */
    private static final int TOKENS = 1 << 12;

    private final RowModel model;
    private final Binding[] inputs;
    private final Cursor cursor;
    private final List<Field> idFields;
    private final int chunkRows;
    private final boolean allFloats;

    private boolean ended;

    /** Some rows. */
    public final class Chunk {
        private final TensorBuilder[] builders = Stream.of(inputs)
                .map(bound -> new TensorBuilder(
                        bound.input().name(), model.elements(bound.input(), ended ? 0 : chunkRows * bound.width())))
                .toArray(TensorBuilder[]::new);
        private final Ids ids = new Ids(idFields);
        private final Places places = new Places();

        private Chunk() {}

        /** Adds the row that the cursor is at, and for inputs of f32 as many more as are at hand and fit. */
        private void addRows() {
            int some = allFloats ? Math.min(cursor.rowsAtHand(), chunkRows - rows()) : 1;
            for (int k = 0, first = 0; k < inputs.length; first += inputs[k++].width()) {
                if (allFloats) {
                    builders[k].addFloats(cursor, some, first, inputs[k].width());
                } else {
                    builders[k].add(cursor, first, inputs[k].width());
                }
            }
            places.add(cursor.source(), cursor.position(), some);
            ids.addRows(cursor, some);
        }

        public int rows() {
            return places.size();
        }

        public Ids ids() {
            return ids.legible(places);
        }

        /** The file, and the line or row there. */
        public String place(int row) {
            return places.apply(row);
        }

        /** The model's inputs for the first rows, of which there must be some. */
        public Map<String, Tensor> tensors(int count) {

            var tensors = new HashMap<String, Tensor>();
            for (int k = 0; k < inputs.length; k++) {
                RowShape input = inputs[k].input();
                tensors.put(
                        input.name(),
                        builders[k].head(count * inputs[k].width()).tensor(input.dimensions(count, inputs[k].width())));
            }
            return tensors;
        }
    }

    /** Binds some columns of a file, or with none all that the model needs. */
    public ModelFeed(RowFile file, RowModel model, List<String> columns, Optional<String> idColumns, int mostRows) {
        this.model = model;
        List<RowShape> shapes = shapesOf(model);
        if (file instanceof LibsvmRows sparse && shapes.stream().noneMatch(RowShape::isOpen)) {
            sparse.setWidth(
                    Math.toIntExact(shapes.stream().mapToLong(RowShape::width).sum()), true);
        }
        if (file instanceof LibsvmRows sparse && model.traits().isBooster()) {
            sparse.readForBooster(model.traits().format() == ModelTraits.Format.XGBOOST ? Double.NaN : 0);
        }
        // A booster's only feature is no more taken from a column of another name than one of several would be.
        boolean named = model.traits().isBooster()
                && !shapes.getFirst().name().equals(Features.MATRIX)
                && !file.header().isEmpty();
        int[] ids = file.findIds(idColumns);
        try {
            inputs = (columns.isEmpty()
                            ? named ? Binding.byName(shapes, file) : Binding.ofAll(shapes, file, ids)
                            : Binding.ofChosen(shapes, file, file.find(columns)))
                    .toArray(Binding[]::new);
        } catch (IllegalArgumentException e) {
            throw new FormatException(
                    file.name(),
                    e.getMessage() + "; --columns gives columns in the order of the inputs, and --id-column picks ids");
        }
        int width = file.choose(
                Stream.of(inputs)
                        .flatMapToInt(bound -> IntStream.of(bound.columns()))
                        .toArray(),
                ids);
        idFields = file.idFields();
        List<DType> types = shapes.stream()
                .map(input -> TensorBuilder.floatTypeFor(input.type()))
                .distinct()
                .toList();
        cursor = file.cursor(types.size() == 1 ? types.getFirst() : DType.F64);
        allFloats = types.equals(List.of(DType.F32));
        int batch = shapes.stream().mapToInt(RowShape::fixedRows).max().orElseThrow();
        boolean tokens = Stream.of(inputs)
                .anyMatch(bound -> bound.width() > 1 && isInteger(bound.input().type()));

        if (batch > Columns.MAX_WIDTH / width && batch > 1) {
            throw new IllegalArgumentException("the model takes exactly " + batch + " rows at once, which is too many");
        }
        // A model that fixes its number of rows is given each row that many times.
        chunkRows = Math.max(Math.min((tokens ? TOKENS : CELLS) / width, mostRows) / Math.max(batch, 1), 1);
    }

    private static List<RowShape> shapesOf(RowModel model) {
        try {
            return model.inputs();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + "; halfulp run takes arrays of any shape", e);
        }
    }

    private static boolean isInteger(ElementType type) {
        return DataType.valueOf(type.name()).isInteger();
    }

    /** The next rows. There are none only at the end. */
    public Chunk read() {
        var chunk = new Chunk();
        while (!ended && chunk.rows() < chunkRows) {
            ended = !cursor.next();
            if (!ended) {
                chunk.addRows();
            }
        }
        return chunk;
    }
}
