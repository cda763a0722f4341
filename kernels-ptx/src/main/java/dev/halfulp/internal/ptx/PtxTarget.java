package dev.halfulp.internal.ptx;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.MatrixUnit;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * An NVIDIA architecture.
 *
 * @param sm its compute capability without the point, such as 90
 */
public record PtxTarget(int sm) {
    /** The first version of PTX that knows each architecture and has every instruction used here. */
    private static final NavigableMap<Integer, String> VERSIONS = new TreeMap<>(Map.ofEntries(
            Map.entry(50, "6.3"),
            Map.entry(60, "6.3"),
            Map.entry(61, "6.3"),
            Map.entry(70, "6.3"),
            Map.entry(75, "6.5"),
            Map.entry(80, "7.0"),
            Map.entry(86, "7.1"),
            Map.entry(89, "7.8"),
            Map.entry(90, "7.8"),
            Map.entry(100, "8.6"),
            Map.entry(120, "8.7")));

    public PtxTarget {
        if (!VERSIONS.containsKey(sm)) {
            throw new IllegalArgumentException("unknown architecture sm_" + sm + "; use one of " + known());
        }
    }

    /** Reads a name such as {@code sm_90}. */
    public static PtxTarget parse(String name) {
        if (!name.matches("sm_[0-9]{2,3}")) {
            throw new IllegalArgumentException("unknown architecture '" + name + "'; use one of " + known());
        }
        return new PtxTarget(Integer.parseInt(name.substring(3)));
    }

    /**
     * What to emit for a card. The driver compiles older PTX for a newer card, and nothing past sm_80 is used, so this
     * works with every driver that runs the card, back to CUDA 11.
     */
    public static PtxTarget forCard(int sm) {
        Integer known = VERSIONS.floorKey(Math.min(sm, 80));
        if (known == null) {
            throw new DeviceException("its compute capability is below 5.0");
        }
        return new PtxTarget(known);
    }

    private static String known() {
        return VERSIONS.keySet().stream().map(sm -> "sm_" + sm).collect(Collectors.joining(", "));
    }

    String version() {
        return VERSIONS.get(sm);
    }

    public String name() {
        return "sm_" + sm;
    }

    public Dialect dialect() {
        return new Dialect(true, false, sm < 53 ? Set.of() : Dialect.PTX.paired(), sm >= 61, MatrixUnit.ofNvidia(sm));
    }
}
