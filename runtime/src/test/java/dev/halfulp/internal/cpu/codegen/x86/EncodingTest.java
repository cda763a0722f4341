package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static dev.halfulp.internal.math.Form.EXACT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** LLVM must read the bytes of each instruction as it reads its text. Nothing runs, so this holds both sets on any machine. */
class EncodingTest {
    private static final Pattern LINE = Pattern.compile(" {4}(\\S.*?) +# (\\p{XDigit}+): (.*)");
    private static final Pattern LABEL = Pattern.compile("\\.L(\\p{XDigit}+)");
    private static final int[] DISPLACEMENTS = {
        0, 1, 2, 4, 8, 16, 32, 64, 127, 128, -128, -129, 254, 508, 4064, 8128, 8192, -8192, -8256, 1 << 20
    };

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void everyVectorInstructionWithEveryKindOfOperand(InstructionSet set) {
        var listing = new X86Listing();
        var code = new X86Assembler(set, listing);
        for (Opcode opcode : Opcode.values()) {
            for (int k = 0; k < 200 && opcode.existsIn(set); k++) {
                emit(code, opcode);
            }
        }
        code.finish();
        check(listing.toString());
    }

    private void emit(X86Assembler code, Opcode opcode) {
        Form form = opcode.form;
        InstructionSet set = code.set;
        String name = opcode.name();
        boolean onElement = form == Form.STORE_ELEMENT || form == Form.INSERT_ELEMENT || form == Form.COMPARE_ELEMENT;
        boolean needsMemory = onElement || name.contains("STORE") || name.contains("MASKMOV");
        boolean takesMemory = form != Form.SHIFT && (!opcode.isOnMasks() || name.startsWith("KMOV"));
        boolean moves = name.matches("VMOV(UP|DQU).*");
        int bytes = onElement ? 16 : moves && random.nextBoolean() ? set.vectorBytes / 2 : set.vectorBytes;
        boolean hasImmediate = form == Form.SHIFT
                || name.matches(
                        "VCMP.*|VPCMP[DQ]|VCVTPS2PH|VEXTRACT.*|VINSERT.*|VSHUF.*|VPERM2.*|VPERMQ|VPINSR.|VPEXTR.|KSHIFT.*");
        int immediate = form == Form.BLEND ? random.nextInt(set.registers) : hasImmediate ? random.nextInt(8) : NONE;
        int mask = set.hasMasks() && (moves || name.startsWith("VBLENDM")) ? random.nextInt(8) : 0;
        Address memory = needsMemory || (takesMemory && random.nextBoolean()) ? address() : null;
        code.vector(
                opcode,
                bytes,
                register(set, form.target),
                register(set, form.first),
                register(set, form.second),
                memory,
                immediate,
                mask);
    }

    private int register(InstructionSet set, Form.Kind kind) {
        boolean isMask = kind == Form.Kind.MASK || (kind == Form.Kind.CONDITION && set.hasMasks());
        return kind == Form.Kind.NONE ? NONE : random.nextInt(isMask ? 8 : set.registers);
    }

    private Register general() {
        return List.of(X86Register.values()).get(random.nextInt(16));
    }

    private Address address() {
        var address = new Address(general(), DISPLACEMENTS[random.nextInt(DISPLACEMENTS.length)]);
        Register index = general();
        return index == X86Register.RSP || random.nextBoolean()
                ? address
                : address.indexed(index, 1 << random.nextInt(4));
    }

    @ParameterizedTest
    @EnumSource
    void everyOtherInstruction(InstructionSet set) {
        var listing = new X86Listing();
        var code = new X86Assembler(set, listing);
        for (int k = 0; k < 200; k++) {
            int number = DISPLACEMENTS[random.nextInt(DISPLACEMENTS.length)];
            Label back = code.here();
            var ahead = new Label();
            for (Assembler.Jump jump : Assembler.Jump.values()) {
                code.jump(jump, random.nextBoolean() ? back : ahead);
            }
            code.setCold(random.nextBoolean());
            code.bind(ahead);
            for (Assembler.Arithmetic operation : Assembler.Arithmetic.values()) {
                code.apply(operation, general(), general());
                code.apply(operation, general(), address());
                code.apply(operation, address(), general());
                code.apply(operation, general(), number);
                code.apply(operation, address(), number);
            }
            for (X86Assembler.OnMemory instruction : X86Assembler.OnMemory.values()) {
                code.onMemory(instruction, address());
            }
            List.of(X86Assembler.Plain.values()).forEach(code::plain);
            code.push(general());
            code.pop(general());
            code.move(general(), general());
            code.move(general(), number);
            code.load(general(), address());
            code.loadInt(general(), address());
            code.loadByte(general(), address());
            code.addWithCarry(general(), general());
            code.orByte(address(), X86Abi.OVERRUN);
            code.store(address(), general());
            code.loadAddress(general(), address());
            code.loadAddressOfConstants(general());
            code.compareByte(address(), random.nextInt(100));
        }
        code.finish();
        check(listing.toString());
    }

    @ParameterizedTest
    @EnumSource
    void theLoopsThatAreEmitted(InstructionSet set) {
        var text = new StringBuilder();
        try (var emitter = new X86Emitter(set, text::append)) {
            for (boolean vnni : new boolean[] {false, true}) {
                try (var ofIntegers = new X86Emitter(set, vnni, text::append)) {
                    for (IntegerTile.Words words : IntegerTile.Words.values()) {
                        if (vnni || words.terms == 2 || words == IntegerTile.Words.SMALL_QUADS) {
                            ofIntegers.integerTile(
                                    new IntegerTile(words, emitter.tileVectors() * set.vectorBytes / Integer.BYTES, 1));
                        }
                    }
                }
            }
            BoundLoops bounds = emitter.boundLoops().orElseThrow();
            for (int queries = 1; queries <= bounds.mostQueries(); queries++) {
                assertNotNull(bounds.loops().apply(queries));
            }
            for (TreeLoop loop : TreeLoop.values()) {
                assertTrue(emitter.treeLoop(loop).isPresent());
            }
            for (Type type : List.of(Type.F16, Type.F32, Type.F64)) {
                for (MathFunction function : MathFunction.values()) {
                    emitter.map(
                            Routine.of(type, function.arity(), arguments -> function.call(arguments, EXACT)),
                            new BitSet());
                }
                Node term = new Node.Input(type, 0).convert(type.arithmetic());
                emitter.fold(new Routine(List.of(type), List.of(), Collections.nCopies(2, term)), new BitSet());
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
        check(text.toString());
    }

    private static void check(String listing) {
        Needs.tools(Tool.LLVM_MC);
        var lines = new ArrayList<String>();
        var ofJumps = new ArrayList<String>();
        var texts = new StringBuilder(".intel_syntax noprefix\n");
        var bytes = new StringBuilder();
        listing.lines().map(LINE::matcher).filter(Matcher::matches).forEach(line -> {
            int end = Integer.parseInt(line.group(2), 16) + (line.group(3).length() + 1) / 3;
            // The disassembler gives a target as its distance from the end of the instruction.
            String text =
                    LABEL.matcher(line.group(1)).replaceAll(label -> "" + (Integer.parseInt(label.group(1), 16) - end));
            // LLVM takes no number for a jump. Unless it is told the prefix, it swaps operands to get a shorter one.
            boolean jumps = text.matches("(j|call).*");
            texts.append(
                            jumps
                                    ? "nop"
                                    : line.group(3).startsWith("c4") && !text.startsWith("{") ? "{vex3} " + text : text)
                    .append('\n');
            ofJumps.add(jumps ? text.replace(' ', '\t') : null);
            bytes.append("[0x").append(line.group(3).replace(" ", " 0x")).append("]\n");
            lines.add(line.group());
        });
        try (var workspace = new Workspace()) {
            workspace.write("texts.s", texts.toString());
            workspace.write("bytes.txt", bytes.toString());
            List<String> expected =
                    instructions(workspace.run(Tool.LLVM_MC, "-triple=x86_64", "-output-asm-variant=1", "texts.s"));
            List<String> actual = instructions(workspace.run(
                    Tool.LLVM_MC, "-triple=x86_64", "-output-asm-variant=1", "-disassemble", "bytes.txt"));
            assertTrue(lines.size() > 5000);
            for (int k = 0; k < lines.size(); k++) {
                assertEquals(Objects.requireNonNullElse(ofJumps.get(k), expected.get(k)), actual.get(k), lines.get(k));
            }
            assertEquals(lines.size(), actual.size());
        }
    }

    private static List<String> instructions(String output) {
        return output.lines()
                .map(line -> line.replaceAll("#.*|\\{vex3?}", "").strip())
                .filter(line -> !line.isEmpty() && !line.startsWith("."))
                .toList();
    }
}
