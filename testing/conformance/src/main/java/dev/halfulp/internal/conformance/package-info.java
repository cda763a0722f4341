/** The one suite that every device passes. It uses no test framework, so that it can ship and run on any card. */
package dev.halfulp.internal.conformance;
