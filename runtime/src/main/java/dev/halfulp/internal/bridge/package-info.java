/** The way from the public API to what lies behind it, for the libraries, tools and tests of this project. */
package dev.halfulp.internal.bridge;
