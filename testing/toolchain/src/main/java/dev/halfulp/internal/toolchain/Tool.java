package dev.halfulp.internal.toolchain;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A program, library or file that may be installed. */
public enum Tool {
    PTXAS("ptxas", "bin/ptxas"),
    NVCC("nvcc", "bin/nvcc"),
    NVDISASM("nvdisasm", "bin/nvdisasm"),
    NVRTC("NVRTC", "lib/libnvrtc.so.13", "lib64/libnvrtc.so.13", "lib64/libnvrtc.so.12", "lib64/libnvrtc.so"),
    CUDA_HEADER("cuda.h", "targets/x86_64-linux/include/cuda.h", "include/cuda.h"),
    CLANG("clang 19", "bin/clang-19", "llvm/bin/clang"),
    OPT("LLVM 19", "bin/opt-19"),
    LLVM_MC("llvm-mc 19", "bin/llvm-mc-19"),
    LLVM_MCA("llvm-mca 19", "bin/llvm-mca-19"),
    QEMU_AARCH64("qemu for AArch64", "aarch64/usr/bin/qemu-aarch64"),
    QEMU_X86("qemu for x86-64", "aarch64/usr/bin/qemu-x86_64"),
    ARM_JAVA("a Java for AArch64", "aarch64/usr/lib/jvm/java-25-openjdk-arm64/bin/java"),
    ROCM_DEVICE_LIBS("the ROCm device libraries", "lib/amdgcn/bitcode/ocml.bc", "amdgcn/bitcode/ocml.bc"),
    POCL("PoCL", "etc/OpenCL/vendors/pocl.icd"),
    OCLGRIND("Oclgrind", "lib/oclgrind/liboclgrind-rt-icd.so", "lib/liboclgrind-rt-icd.so"),
    LIBLINEAR_TRAIN("liblinear-train", "bin/liblinear-train"),
    LIBLINEAR_PREDICT("liblinear-predict", "bin/liblinear-predict"),
    ONNX_NODE_TESTS("ONNX's node tests", "onnx/lib/python3.11/site-packages/onnx/backend/test/data/node"),
    ONNX_RUNTIME("a Python with ONNX Runtime", "onnx/bin/python3.11"),
    TOKENIZERS("Hugging Face's tokenizers", "onnx/lib/python3.11/site-packages/tokenizers"),
    BOOSTERS("a Python with XGBoost and LightGBM", "boosters/bin/python3.12"),
    PYSPARK("PySpark", "pyspark/bin/spark-submit"),
    OPENBLAS(
            "OpenBLAS",
            "lib/libopenblas.so.0",
            "lib/x86_64-linux-gnu/libopenblas.so.0",
            "lib/aarch64-linux-gnu/libopenblas.so.0",
            "lib64/libopenblas.so.0"),
    MPFR(
            "MPFR",
            "lib/x86_64-linux-gnu/libmpfr.so.6",
            "lib/aarch64-linux-gnu/libmpfr.so.6",
            "lib64/libmpfr.so.6",
            "lib/libmpfr.so.6");

    private final String title;

    /** Where it may lie below an installation prefix, separated by spaces. */
    private final String places;

    Tool(String title, String... places) {
        this.title = title;
        this.places = String.join(" ", places);
    }

    public Optional<Path> find() {
        return prefixes()
                .flatMap(prefix -> Arrays.stream(places.split(" ")).map(prefix::resolve))
                .filter(Files::exists)
                .findFirst();
    }

    /** The tool's path. */
    public Path require() {
        return find().orElseThrow(() -> new ToolException(absence()));
    }

    /** What to say if it is not there. */
    public String absence() {
        return "cannot find " + title + "; scripts/install-tools installs it";
    }

    /** The project's own tools come first, then whatever the environment names, then the usual places. */
    private static Stream<Path> prefixes() {
        Map<String, String> environment = System.getenv();
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        String own = environment.getOrDefault("XDG_CACHE_HOME", home + "/.cache") + "/halfulp/tools";
        Stream<String> named = Stream.of("CUDA_HOME", "CUDA_PATH", "ROCM_PATH").map(environment::get);
        Stream<String> onPath = Arrays.stream(
                        environment.getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> new File(folder).getParent());
        Stream<String> usual = Stream.of("/usr/local/cuda", "/opt/rocm", "/usr", "/");
        return Stream.of(Stream.of(environment.getOrDefault("HALFULP_TOOLS", own)), named, onPath, usual)
                .flatMap(names -> names)
                .filter(Objects::nonNull)
                .map(Path::of);
    }
}
