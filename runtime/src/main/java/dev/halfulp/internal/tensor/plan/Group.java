package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The terms that one kernel computes. */
final class Group {
    /** The terms whose elements it stores. There are several only if the caller has asked for that. */
    final List<Term> roots;

    /** All of its terms, those that use others first. */
    final Set<Term> members = new LinkedHashSet<>();

    /** The computed terms that it reads from memory. */
    final List<Term> needs = new ArrayList<>();

    /** The shape of the elements that it goes over, to which all that it reads broadcasts. */
    long[] space;

    /** The product whose epilogue it is, or null. */
    Term product;

    /** How many of its terms reduce rows that it keeps on chip. */
    int rowTotals;

    int operations;
    int functions;

    Group(List<Term> roots, long[] space) {
        this.roots = roots;
        this.space = space;
    }
}
