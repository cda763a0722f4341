package dev.halfulp.internal.spark.bench;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The benchmark's peer: ONNX Runtime in {@code mapPartitions}, with one session for each JVM and batches in direct buffers.
 * After an id, a table has either a float column for each feature, or an array of tokens for each input.
 */
record OnnxRuntimePartitions(String model, StructType schema, int batch) implements MapPartitionsFunction<Row, Row> {
    private static final Map<String, OrtSession> SESSIONS = new ConcurrentHashMap<>();

    static Dataset<Row> score(Dataset<Row> table, String model, StructType schema, int batch) {
        return table.mapPartitions(new OnnxRuntimePartitions(model, schema, batch), Encoders.row(schema));
    }

    private static OrtSession open(String model) {
        try (var options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            return OrtEnvironment.getEnvironment().createSession(model, options);
        } catch (OrtException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Iterator<Row> call(Iterator<Row> partition) {
        OrtSession session = SESSIONS.computeIfAbsent(model, OnnxRuntimePartitions::open);
        scala.collection.Iterator<scala.collection.immutable.Seq<Row>> batches =
                CollectionConverters.asScala(partition).<Row>grouped(batch);
        return CollectionConverters.asJava(batches.<Row>flatMap(rows -> {
            try {
                return CollectionConverters.asScala(run(session, new ArrayList<>(CollectionConverters.asJava(rows))));
            } catch (OrtException e) {
                throw new IllegalStateException(e);
            }
        }));
    }

    private List<Row> run(OrtSession session, List<Row> rows) throws OrtException {
        var inputs = new HashMap<String, OnnxTensor>();
        for (String name : session.getInputNames()) {
            inputs.put(name, rows.getFirst().get(1) instanceof Float ? features(rows) : tokens(rows, name));
        }
        var values = new Object[rows.size()][schema.size()];
        try (OrtSession.Result result = session.run(inputs)) {
            for (int k = 0; k < result.size(); k++) {
                unpack((OnnxTensor) result.get(k), values, k + 1);
            }
        } finally {
            OnnxValue.close(inputs);
        }
        var scored = new ArrayList<Row>(rows.size());
        for (Row row : rows) {
            values[scored.size()][0] = row.get(0);
            scored.add(RowFactory.create(values[scored.size()]));
        }
        return scored;
    }

    private static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    private static OnnxTensor features(List<Row> rows) throws OrtException {
        int width = rows.getFirst().size() - 1;
        FloatBuffer buffer = direct(rows.size() * width * Float.BYTES).asFloatBuffer();
        for (Row row : rows) {
            for (int k = 1; k <= width; k++) {
                buffer.put(row.getFloat(k));
            }
        }
        return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), buffer.flip(), new long[] {rows.size(), width});
    }

    private static OnnxTensor tokens(List<Row> rows, String column) throws OrtException {
        int width = rows.getFirst().<Seq<Long>>getAs(column).size();
        LongBuffer buffer = direct(rows.size() * width * Long.BYTES).asLongBuffer();
        rows.forEach(row -> row.<Long>getList(row.fieldIndex(column)).forEach(buffer::put));
        return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), buffer.flip(), new long[] {rows.size(), width});
    }

    private void unpack(OnnxTensor tensor, Object[][] rows, int column) {
        if (tensor.getInfo().type == OnnxJavaType.INT64) {
            LongBuffer labels = tensor.getLongBuffer();
            for (Object[] row : rows) {
                row[column] = labels.get();
            }
            return;
        }
        FloatBuffer floats = tensor.getFloatBuffer();
        boolean array = schema.apply(column).dataType() instanceof ArrayType;
        for (Object[] row : rows) {
            var values = new float[floats.limit() / rows.length];
            floats.get(values);
            row[column] = array ? values : values[0];
        }
    }
}
