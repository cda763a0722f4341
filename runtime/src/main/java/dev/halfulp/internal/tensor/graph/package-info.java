/**
 * The tensor graph that every front end builds: terms of any rank and type, the few primitives that define them, and the functions that
 * are made of those. Nothing here touches a device.
 */
package dev.halfulp.internal.tensor.graph;
