/** What a user waits for in a new process: the first calls, and whole commands. */
package dev.halfulp.internal.bench.cold;
