/** Memory, queues and launches above a vendor's driver. It knows no schedule. */
package dev.halfulp.internal.gpu.device;
