/** Proof that a real device keeps the contract, and the one command that gathers all evidence from a card. */
package dev.halfulp.internal.bench.check;
