/** The {@code reference} device: a plain interpreter that defines each operation and schedule. It is slow on purpose. */
package dev.halfulp.internal.reference;
