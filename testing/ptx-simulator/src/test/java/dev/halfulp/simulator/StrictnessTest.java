package dev.halfulp.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The interpreter is evidence only if it refuses what a card would get wrong. */
class StrictnessTest {
    private final AddressSpace memory = new AddressSpace();
    private final long address = memory.allocate(32);

    private void run(String instructions) {
        String ptx = """
            .version 7.8
            .target sm_90
            .address_size 64
            .visible .entry k(.param .u64 p) .reqntid 32 {
              .reg .b32 %r<4>; .reg .b64 %a; .reg .pred %p;
              ld.param.u64 %a, [p];
              mov.u32 %r0, %tid.x;
              BODY;
            $end:
              ret;
            }
            """;
        new Grid(new PtxModule(ptx.replace("BODY", instructions), memory), memory, new long[] {address}).run(1);
    }

    @Test
    void shufflesExchangeWithThePartner() {
        run("""
            shfl.sync.bfly.b32 %r1, %r0, 2, 31, 0xffffffff;
            setp.eq.s32 %p, %r0, 29; @%p st.global.b32 [%a], %r1;
            setp.eq.s32 %p, %r0, 30; @%p st.global.b32 [%a+4], %r1""");
        assertEquals(31, memory.range(address, 8).getInt(0));
        assertEquals(28, memory.range(address, 8).getInt(4));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lg2.approx.f32 %r1, %r0 | unknown instruction",
                "add.rn.ftz.f32 %r1, %r0, %r0 | unknown instruction",
                "mul.f32 %r1, %r0, %r0 | lacks .rn",
                "add.s64 %a, %a, %r0 | not declared with 64 bits",
                "mov.b32 %r4, 0 | not declared",
                "ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%a+8] | misaligned",
                "st.global.b32 [%a+32], %r0 | out-of-bounds",
                "setp.eq.s32 %p, %r0, 3; @%p bra $end; bar.sync 0 | not every thread",
                "setp.eq.s32 %p, %r0, 3; @%p bra $end; shfl.sync.bfly.b32 %r1, %r0, 1, 31, 0xffffffff | not every thread"
            })
    void refuses(String instructions, String complaint) {
        Fault fault = assertThrows(Fault.class, () -> run(instructions));
        assertTrue(fault.getMessage().contains(complaint), fault.getMessage());
    }
}
