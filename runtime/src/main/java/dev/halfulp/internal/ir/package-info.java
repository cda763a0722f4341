/**
 * The kernel IR: pure, typed graphs of per-element arithmetic, and the rewrites that adapt them to a target.
 *
 * <p>Nodes are shared by identity. Key them with an {@link java.util.IdentityHashMap}: a record's own {@code hashCode}
 * would walk a graph as a tree.
 */
package dev.halfulp.internal.ir;
