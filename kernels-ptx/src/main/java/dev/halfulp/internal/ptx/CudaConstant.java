package dev.halfulp.internal.ptx;

import java.util.EnumSet;

/** The constants of {@code cuda.h} that are used, under their own names. */
enum CudaConstant {
    CUDA_ERROR_OUT_OF_MEMORY(2),
    CUDA_ERROR_DEINITIALIZED(4),
    CUDA_ERROR_ECC_UNCORRECTABLE(214),
    CUDA_ERROR_NVLINK_UNCORRECTABLE(220),
    CUDA_ERROR_CONTAINED(226),
    CUDA_ERROR_ILLEGAL_ADDRESS(700),
    CUDA_ERROR_LAUNCH_TIMEOUT(702),
    CUDA_ERROR_CONTEXT_IS_DESTROYED(709),
    CUDA_ERROR_ASSERT(710),
    CUDA_ERROR_HARDWARE_STACK_ERROR(714),
    CUDA_ERROR_ILLEGAL_INSTRUCTION(715),
    CUDA_ERROR_MISALIGNED_ADDRESS(716),
    CUDA_ERROR_INVALID_ADDRESS_SPACE(717),
    CUDA_ERROR_INVALID_PC(718),
    CUDA_ERROR_LAUNCH_FAILED(719),
    CUDA_ERROR_TENSOR_MEMORY_LEAK(721),
    CUDA_ERROR_MPS_CLIENT_TERMINATED(810),
    CUDA_ERROR_EXTERNAL_DEVICE(911),
    CU_DEVICE_ATTRIBUTE_PCI_BUS_ID(33),
    CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID(34),
    CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID(50),
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR(75),
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR(76),
    CU_STREAM_NON_BLOCKING(1),
    CU_EVENT_DISABLE_TIMING(2),
    CU_JIT_ERROR_LOG_BUFFER(5),
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES(6);

    final int value;

    CudaConstant(int value) {
        this.value = value;
    }

    /** Whether an error leaves the context unusable for good. Other libraries share it, so their faults count too. */
    static boolean isFatal(int status) {
        return EnumSet.range(CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_EXTERNAL_DEVICE).stream()
                .anyMatch(error -> error.value == status);
    }
}
