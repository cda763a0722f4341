/** Correctly rounded kernels among your own TornadoVM task graphs. Start at {@link dev.halfulp.tornado.ExactGraph}. */
package dev.halfulp.tornado;
