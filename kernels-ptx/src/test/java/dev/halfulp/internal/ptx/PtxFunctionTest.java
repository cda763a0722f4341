package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.testing.Mutations;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PtxFunctionTest {
    private static final String SOURCE = """
            .visible .func (.param .b32 out) twice(.param .b32 in) /* doubles */
            {
              .reg .f32 %f<3>; // two are used
              ld.param.f32 %f1, [in];
            again:
              add.rn.f32 %f2, %f1, %f1;
              st.param.f32 [out+0], %f2;
              ret;
            }
            """;

    private static String inline(String source) {
        return new PtxFunction(new ForeignFunction("twice", source)).inline("%result", List.of("%argument"), "tag");
    }

    @Test
    void everyNameThatItDeclaresIsTagged() {
        String body = inline(SOURCE);
        assertTrue(body.contains("add.rn.f32 $tag_f2, $tag_f1, $tag_f1;") && body.contains("$tag_again:"), body);
        assertFalse(body.contains(".param") || body.contains("%f"), body);
    }

    @Test
    @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void damagedTextIsInlinedOrRefused() {
        for (int seed = 0; seed < 2000; seed++) {
            try {
                assertTrue(inline(Mutations.of(SOURCE, seed)).contains("mov.b32 %result"));
            } catch (IllegalArgumentException e) {
                assertEquals(IllegalArgumentException.class, e.getClass());
                assertTrue(e.getMessage().contains("twice"), e.getMessage());
            }
        }
    }

    @Test
    void aFunctionOfDoublesMovesWholeValues() {
        String text = new PtxFunction(
                        new ForeignFunction(
                                "same",
                                ".func (.param .b64 r) same(.param .b64 p) { .reg .f64 %d; ld.param.f64 %d, [p]; st.param.f64 [r], %d; ret; }"))
                .inline("%result", List.of("%argument"), "tag");
        assertEquals(4, text.split("mov.b64", -1).length - 1, text);
        assertFalse(text.contains("32") || text.contains("param"), text);
    }
}
