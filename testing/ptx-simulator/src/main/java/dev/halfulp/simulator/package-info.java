/**
 * A strict interpreter of PTX text, behind a stand-in for the CUDA driver. It shares no code with the emitter, and is
 * for tests only: what runs here has not run on a GPU.
 */
package dev.halfulp.simulator;
