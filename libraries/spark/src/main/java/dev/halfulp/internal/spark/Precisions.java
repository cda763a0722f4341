package dev.halfulp.internal.spark;

import dev.halfulp.Precision;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;

/** A precision as the parameter of a stage, which holds its name in lower case. */
public final class Precisions {
    private Precisions() {}

    public static Param<String> parameter(String stage) {
        return new Param<>(
                stage,
                "precision",
                "full or fixed16",
                ParamValidators.inArray(
                        Stream.of(Precision.values()).map(Precisions::name).toList()));
    }

    public static String name(Precision precision) {
        return precision.name().toLowerCase(Locale.ROOT);
    }

    public static Precision named(String name) {
        return Precision.valueOf(name.toUpperCase(Locale.ROOT));
    }
}
