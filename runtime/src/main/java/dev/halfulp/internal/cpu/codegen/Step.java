package dev.halfulp.internal.cpu.codegen;

import java.util.List;

/** One element of a {@link Block}. */
public abstract sealed class Step {
    /** Its place in the block, with each rare path counted where it branches off. */
    int position;

    /** An instruction. Two are equal if they are known to compute the same value. */
    public static final class Instruction extends Step {
        /** How its operands are given registers. */
        public enum Kind {
            /** The third operand, if there is one, is a condition. */
            PLAIN,
            /** The first operand times the second, and the third. Any one of them may be overwritten. */
            FUSED,
            /** The result overwrites the third operand. */
            OVERWRITING,
            /** A load or a store of lanes one by one, for as long as the row lasts. It has no opcode, and its immediate is the first lane. */
            LANE_BY_LANE
        }

        public final Kind kind;

        /** The processor says what this, the bytes and the immediate mean. */
        public final Enum<?> opcode;

        public final int bytes;
        public final Value first;
        public final Value second;
        public final Value third;
        public final Address memory;
        public final int immediate;

        /** Null for a store. */
        public Value result;

        public Instruction(
                Kind kind,
                Enum<?> opcode,
                int bytes,
                Value first,
                Value second,
                Value third,
                Address memory,
                int immediate) {
            this.kind = kind;
            this.opcode = opcode;
            this.bytes = bytes;
            this.first = first;
            this.second = second;
            this.third = third;
            this.memory = memory;
            this.immediate = immediate;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Instruction that
                    && opcode == that.opcode
                    && bytes == that.bytes
                    && first == that.first
                    && second == that.second
                    && third == that.third
                    && immediate == that.immediate
                    && memory == null
                    && that.memory == null;
        }

        @Override
        public int hashCode() {
            int operands = 31 * System.identityHashCode(first) + System.identityHashCode(second);
            return 31 * (31 * operands + System.identityHashCode(third)) + System.identityHashCode(opcode) + immediate;
        }
    }

    /** Its results are the usual values, unless a condition holds in any lane: then a rare path runs, and gives others. */
    static final class Branch extends Step {
        /** One or two conditions; or none if an earlier branch has left its outcome in the flag. */
        final Value[] tests;

        /** The branch that tested the same condition first, or null. */
        final Branch earlier;

        final Value[] usual;
        final Value[] results;
        List<Step> path;
        Value[] merged;

        /** A byte of the frame, if a later branch needs the outcome. */
        Address flag;

        /** The position after the rare path. */
        int end;

        Branch(Value[] tests, Branch earlier, Value[] usual) {
            this.tests = tests;
            this.earlier = earlier;
            this.usual = usual;
            this.results = new Value[usual.length];
            for (int k = 0; k < usual.length; k++) {
                results[k] = new Value(false, null);
            }
        }
    }

    /** A call, which keeps no vector register and no mask. */
    static final class Call extends Step {
        final Label target;

        Call(Label target) {
            this.target = target;
        }
    }
}
