/**
 * The {@code tornado:N} devices. Each kernel is a prebuilt task, first and alone in its graph, since TornadoVM 5.2 runs
 * the wrong kernel for any later one. Each allocation belongs to a graph of its own, from which the others consume it.
 */
package dev.halfulp.internal.tornado;
