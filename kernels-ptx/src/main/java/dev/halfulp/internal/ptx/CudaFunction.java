package dev.halfulp.internal.ptx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;

/** The functions of the CUDA driver that are used. Each returns a status. */
enum CudaFunction {
    INIT("cuInit", "i"),
    DRIVER_GET_VERSION("cuDriverGetVersion", "p"),
    GET_ERROR_NAME("cuGetErrorName", "ip"),
    DEVICE_GET_COUNT("cuDeviceGetCount", "p"),
    DEVICE_GET("cuDeviceGet", "pi"),
    DEVICE_GET_NAME("cuDeviceGetName", "pii"),
    DEVICE_GET_ATTRIBUTE("cuDeviceGetAttribute", "pii"),
    DEVICE_TOTAL_MEM("cuDeviceTotalMem_v2", "pi"),
    PRIMARY_CTX_RETAIN("cuDevicePrimaryCtxRetain", "pi"),
    PRIMARY_CTX_RELEASE("cuDevicePrimaryCtxRelease_v2", "i"),
    CTX_PUSH("cuCtxPushCurrent_v2", "p"),
    CTX_POP("cuCtxPopCurrent_v2", "p"),
    CTX_GET_CURRENT("cuCtxGetCurrent", "p"),
    CTX_SET_CURRENT("cuCtxSetCurrent", "p"),
    CTX_SYNCHRONIZE("cuCtxSynchronize", ""),
    STREAM_CREATE("cuStreamCreate", "pi"),
    STREAM_SYNCHRONIZE("cuStreamSynchronize", "p"),
    STREAM_WAIT_EVENT("cuStreamWaitEvent", "ppi"),
    STREAM_DESTROY("cuStreamDestroy_v2", "p"),
    EVENT_CREATE("cuEventCreate", "pi"),
    EVENT_RECORD("cuEventRecord", "pp"),
    EVENT_SYNCHRONIZE("cuEventSynchronize", "p"),
    EVENT_ELAPSED_TIME("cuEventElapsedTime", "ppp"),
    EVENT_DESTROY("cuEventDestroy_v2", "p"),
    MEM_ALLOC("cuMemAlloc_v2", "pl"),
    MEM_FREE("cuMemFree_v2", "l"),
    MEM_ALLOC_HOST("cuMemAllocHost_v2", "pl"),
    MEM_FREE_HOST("cuMemFreeHost", "p"),
    MEMSET_ASYNC("cuMemsetD8Async", "lblp"),
    MEMCPY_TO_DEVICE_ASYNC("cuMemcpyHtoDAsync_v2", "lplp"),
    MEMCPY_TO_HOST_ASYNC("cuMemcpyDtoHAsync_v2", "pllp"),
    MODULE_LOAD("cuModuleLoadDataEx", "ppipp"),
    MODULE_GET_FUNCTION("cuModuleGetFunction", "ppp"),
    MODULE_UNLOAD("cuModuleUnload", "p"),
    LAUNCH_KERNEL("cuLaunchKernel", "piiiiiiippp"),
    GRAPH_CREATE("cuGraphCreate", "pi"),
    GRAPH_ADD_KERNEL_NODE("cuGraphAddKernelNode", "ppplp"),
    GRAPH_DESTROY("cuGraphDestroy", "p"),
    /** Drivers have it from CUDA 11.4. */
    GRAPH_INSTANTIATE("cuGraphInstantiateWithFlags", "ppl"),
    GRAPH_LAUNCH("cuGraphLaunch", "pp"),
    GRAPH_EXEC_DESTROY("cuGraphExecDestroy", "p");

    final String symbol;

    /** A letter for each parameter: p for a pointer, and b, i or l for an integer of 8, 32 or 64 bits. */
    final String parameters;

    CudaFunction(String symbol, String parameters) {
        this.symbol = symbol;
        this.parameters = parameters;
    }

    FunctionDescriptor descriptor() {
        MemoryLayout[] layouts = parameters
                .chars()
                .mapToObj(letter -> switch (letter) {
                    case 'p' -> ADDRESS;
                    case 'b' -> JAVA_BYTE;
                    case 'i' -> JAVA_INT;
                    default -> JAVA_LONG;
                })
                .toArray(MemoryLayout[]::new);
        return FunctionDescriptor.of(JAVA_INT, layouts);
    }
}
