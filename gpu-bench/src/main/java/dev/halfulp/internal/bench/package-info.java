/** The device under test, and the implementations of a function that compete on it. The suites are in the packages below. */
package dev.halfulp.internal.bench;
