/**
 * What the GPU back ends share: the schedules, written once as small imperative {@link
 * dev.halfulp.internal.simt.Program}s, and the device logic above a {@link dev.halfulp.internal.simt.Driver}. A back end
 * only prints programs in its language and calls its vendor's API.
 */
package dev.halfulp.internal.simt;
