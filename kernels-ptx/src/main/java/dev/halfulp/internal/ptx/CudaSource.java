package dev.halfulp.internal.ptx;

import dev.halfulp.internal.gpu.program.Program;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints a program as the CUDA C that TornadoVM's CUDA back end takes. All of it is our PTX, in one block of inline assembly, so no
 * flag of NVRTC's can change its arithmetic.
 *
 * <p>The last array starts with a receipt, and the words follow that. The kernel sets the receipt's first byte to 1, which is how the
 * host knows that it has run: TornadoVM only prints the failure of a launch.
 */
public final class CudaSource {
    public static final int RECEIPT_BYTES = Long.BYTES;

    /** Our registers take another prefix, or they would hide those of the same names in which NVRTC passes the operands. */
    private static final Pattern OWN_REGISTER = Pattern.compile("%(?!(tid|ctaid|nctaid|laneid|clock64)\\b)");

    private CudaSource() {}

    /**
     * The program must have fixed arguments. {@code dataOffset} is how many bytes into each array the elements start.
     */
    public static String emit(Program program, int dataOffset) {
        PtxEmitter.Parts parts = PtxEmitter.parts(program);
        int last = program.pointers() - 1;
        var text = new StringBuilder("extern \"C\" __global__ void __launch_bounds__(" + program.groupSize()
                + (PtxEmitter.temptsSpills(program) ? ", 1" : "") + ") " + program.name()
                + "(long *context, unsigned char *constant, unsigned char *local, int *atomics, "
                + eachPointer(program, "unsigned char *p#") + ") {\n  asm volatile(\n");
        append(text, escaped("  {\n" + parts.declarations() + "  .reg .pred %leads;\n"));
        for (int k = 0; k <= last; k++) {
            append(text, "  cvta.to.global.u64 _base" + k + ", %" + k + ";");
            append(text, "  add.s64 _base" + k + ", _base" + k + ", " + dataOffset + ";");
        }
        append(
                text,
                escaped("""
                  mov.u32 %t0, %tid.x;
                  mov.u32 %t1, %ctaid.x;
                  or.b32 %t0, %t0, %t1;
                  setp.eq.s32 %leads, %t0, 0;
                  @%leads st.global.b8 [%base#], 1;
                  add.s64 %base#, %base#, RECEIPT_BYTES;
                """.replace("#", "" + last).replace("RECEIPT_BYTES", "" + RECEIPT_BYTES)
                        + parts.instructions() + "  }"));
        return text + "    :: " + eachPointer(program, "\"l\"(p#)") + " : \"memory\");\n}\n";
    }

    private static String eachPointer(Program program, String pattern) {
        return IntStream.range(0, program.pointers())
                .mapToObj(k -> pattern.replace("#", "" + k))
                .collect(Collectors.joining(", "));
    }

    private static String escaped(String ptx) {
        return OWN_REGISTER
                .matcher(ptx)
                .replaceAll("_")
                .replace("%", "%%")
                .replace("\\", "\\\\")
                .replace("\"", "\\\"");
    }

    private static void append(StringBuilder text, String ptx) {
        ptx.lines().filter(line -> !line.isBlank()).forEach(line -> text.append("    \"" + line + "\\n\"\n"));
    }
}
