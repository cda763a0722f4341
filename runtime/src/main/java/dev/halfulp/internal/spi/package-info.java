/** What a back end implements. It may change in any release. */
package dev.halfulp.internal.spi;
