package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** LLVM must assemble the text of each instruction to the bytes beside it. Nothing runs, so this holds on any machine. */
class ArmEncodingTest {
    private static final Pattern LINE = Pattern.compile(" {4}\\S.*? +// (\\p{XDigit}+): (.*)");
    private static final int[] NUMBERS = {
        0, 1, 2, 4, 8, 16, 24, 255, 256, 257, -1, -16, -256, -257, 1008, 1024, 4095, 4096, -4095, -4096, 65520, 65536,
        -65537, 1 << 24
    };

    /** Where an object file has its code, which is aligned to a cache line. */
    private static final int TEXT = 64;

    private final Random random = new Random(1);
    private final ArmListing listing = new ArmListing();

    @Test
    void everyVectorInstructionWithEverySizeOfElement() throws IOException {
        var code = new ArmAssembler(false, listing);
        for (NeonOpcode opcode : NeonOpcode.values()) {
            for (int k = 0; k < 100; k++) {
                NeonOpcode.Form form = opcode.form;
                boolean narrow = opcode.name().matches("MUL|SMIN|SMAX|UMAXP|REV64|UADDLP|UMLAL|XTN|.XTL2?");
                int bytes = switch (form) {
                    case FLOATS, FLOAT, FLOAT_ELEMENT -> 4 << random.nextInt(2);
                    case WIDEN_FLOAT, NARROW_FLOAT -> 2 << random.nextInt(2);
                    case SHORT_ELEMENT -> 2;
                    default -> 1 << random.nextInt(narrow ? 3 : 4);
                };
                int immediate = switch (form) {
                    case SHIFT_LEFT, SHIFT_RIGHT -> random.nextInt(1, 8 * bytes);
                    case EXTRACT -> random.nextInt(16);
                    case DOT_ELEMENT -> random.nextInt(4);
                    default -> random.nextInt(16 / bytes);
                };
                boolean binary = opcode.text(bytes, 0, 0, 1, 0).contains("v1.");
                int second = binary ? random.nextInt(form == NeonOpcode.Form.SHORT_ELEMENT ? 16 : 32) : NONE;
                code.vector(opcode, bytes, vector(), vector(), second, immediate);
            }
        }
        check(code);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyOtherInstruction(boolean far) throws IOException {
        var code = new ArmAssembler(far, listing);
        code.loadAddressOfConstants(general());
        for (int k = 0; k < 200; k++) {
            Label back = code.here();
            var ahead = new Label();
            for (Jump jump : Jump.values()) {
                code.jump(jump, random.nextBoolean() ? back : ahead);
            }
            code.setCold(random.nextBoolean());
            code.bind(ahead);
            for (Arithmetic operation : Arithmetic.values()) {
                code.apply(operation, general(), general());
                code.apply(operation, general(), address());
                code.apply(operation, address(), general());
                code.apply(operation, general(), number());
                code.apply(operation, address(), number());
            }
            code.ret();
            code.push(general());
            code.pop(general());
            code.readControl(general());
            code.writeControl(general());
            code.move(general(), general());
            code.move(general(), number());
            code.loadInt(general(), address());
            code.loadAddress(general(), address());
            code.storeNotEqual(address());
            code.compareByte(address(), 0);
            code.orByte(address(), general());
            code.compareDoubles(vector(), vector());
            code.incrementIfLess(general());
            code.prefetch(1 + k % 2, address());
            transfers(code, 1 << k % 4);
        }
        check(code);
    }

    private void transfers(ArmAssembler code, int bytes) {
        code.transfer(random.nextBoolean(), bytes << random.nextInt(2), vector(), address());
        code.transferLane(random.nextBoolean(), bytes, vector(), random.nextInt(16 / bytes), address());
        code.broadcast(bytes, vector(), address());
        code.loadPair(random.nextInt(31), address());
        code.loadUnzipped(1 + random.nextInt(2), random.nextInt(31), general());
        code.loadRow(vector(), new Address(general(), number()), random.nextInt(1, 8), vector(), random.nextInt(4));
        code.clearVector(vector());
        code.testLowHalf(vector());
    }

    @ParameterizedTest
    @EnumSource
    void theLoopsThatAreEmitted(ArmLevel level) throws IOException {
        var loops = new ArrayList<String>();
        try (var emitter = new ArmEmitter(level, loops::add)) {
            emitter.boundLoops()
                    .ifPresent(bounds ->
                            IntStream.of(1, 5, 12).mapToObj(bounds.loops()).forEach(Loop::close));
            for (TreeLoop loop : TreeLoop.values()) {
                assertTrue(emitter.treeLoop(loop).isPresent());
            }
            for (Type left : List.of(Type.I8, Type.U8, Type.F32)) {
                for (Type right : left.isByte() ? List.of(Type.I8, Type.U8) : List.of(left)) {
                    emitter.integerTile(emitter.integerTileOf(left, right).withRest(3));
                }
            }
            for (Type type : level == ArmLevel.NEON ? List.of(Type.F16, Type.F32, Type.F64) : List.<Type>of()) {
                for (MathFunction function : List.of(MathFunction.LOG, MathFunction.TANH, MathFunction.POW)) {
                    emitter.map(
                            Routine.of(type, function.arity(), arguments -> function.call(arguments, Form.EXACT)),
                            new BitSet());
                }
                emitter.fold(Routine.of(type, x -> x.convert(type.arithmetic())), new BitSet());
                for (Move move : Move.values()) {
                    emitter.move(move, type, type.bitsType());
                }
                emitter.transpose(type);
                emitter.columnChains(type);
                for (Tile.Order order : Tile.Order.values()) {
                    emitter.tile(new Tile(type.arithmetic(), Tile.ROWS, emitter.tileVectors(), order));
                }
            }
        }
        check(loops);
    }

    @Test
    void aJumpBeyondItsReachIsRefused() {
        var code = new ArmAssembler(false, null);
        Label start = code.here();
        for (int k = 0; k <= 1 << 18; k++) {
            code.ret();
        }
        code.jump(Jump.JE, start);
        assertThrows(Assembler.OutOfReach.class, code::finish);
    }

    private int vector() {
        return random.nextInt(32);
    }

    private int number() {
        return NUMBERS[random.nextInt(NUMBERS.length)];
    }

    private Register general() {
        return new ArmRegister(random.nextBoolean() ? random.nextInt(15) : random.nextInt(19, 29));
    }

    private Address address() {
        var address = new Address(general(), random.nextBoolean() ? 0 : number());
        return random.nextBoolean() ? address : address.indexed(general(), 1 << random.nextInt(5));
    }

    private void check(ArmAssembler code) throws IOException {
        code.finish();
        check(List.of(".arch " + ArmLevel.BYTE_MATRICES.architecture + "\n.balign 64\n" + listing));
    }

    /** The loops are assembled as one file, as the command prints them, where each starts on a cache line. */
    private static void check(List<String> loops) throws IOException {
        Needs.tools(Tool.LLVM_MC);
        byte[] object;
        try (var workspace = new Workspace()) {
            workspace.write("loops.s", String.join("\n", loops));
            workspace.run(Tool.LLVM_MC, "-triple=aarch64", "-filetype=obj", "-o", "loops.o", "loops.s");
            object = Files.readAllBytes(workspace.path("loops.o"));
        }
        int start = TEXT;
        int instructions = 0;
        for (String loop : loops) {
            int end = start;
            for (Matcher line :
                    loop.lines().map(LINE::matcher).filter(Matcher::matches).toList()) {
                end = start + Integer.parseInt(line.group(1), 16) + Integer.BYTES;
                assertEquals(
                        HexFormat.ofDelimiter(" ").formatHex(object, end - Integer.BYTES, end),
                        line.group(2),
                        line.group());
                instructions++;
            }
            int constants = loop.split("0x", -1).length - 1;
            start = (Math.ceilDiv(end, 64) + Math.ceilDiv(constants * Integer.BYTES, 64)) * 64;
        }
        assertTrue(instructions > 2000, instructions + " instructions");
    }
}
