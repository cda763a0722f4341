package dev.halfulp.internal.tensor.plan;

import java.lang.foreign.MemorySegment;

/** A copy between the host and the device. Its uses are the block on the host and that on the device, both with no gaps. */
enum Transfer implements Work {
    UPLOAD,
    DOWNLOAD;

    @Override
    public Command bind(Launch launch, Place[] places, Kernels kernels) {
        int size = launch.uses().getLast().block().type.bytes();
        long bytes = launch.uses().getLast().layout().length() * size;
        Place host = places[0];
        Place device = places[1];
        return frame -> {
            MemorySegment segment = frame.tensors[host.slot].segment().asSlice(host.offset(frame) * size, bytes);
            if (this == UPLOAD) {
                device.memory(frame).write(device.offset(frame) * size, segment);
            } else {
                device.memory(frame).readLater(device.offset(frame) * size, segment);
                frame.isAwaiting = true;
            }
        };
    }
}
