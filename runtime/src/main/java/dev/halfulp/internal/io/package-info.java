/** Reads and replaces files, so that neither another process nor an interrupt can leave a mixture or end the JVM. */
package dev.halfulp.internal.io;
