/** What the suites find, and its forms as text, JSON and HTML. */
package dev.halfulp.internal.report;
