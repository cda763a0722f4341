package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says what is wrong with a machine's OpenCL installation. */
final class Installation {
    private static final String ADVICE = "install the card's OpenCL driver, or PoCL for the CPU";

    private static final String POCL = "Portable Computing Language";

    private Installation() {}

    /** Looks for the library under JOCL's names for it, since JOCL prints a line for each one that it cannot load. */
    @SuppressWarnings("restricted")
    static SymbolLookup requireLibrary() {
        for (String library : List.of(
                "libOpenCL.so.1",
                System.mapLibraryName("OpenCL"),
                "/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL")) {
            try {
                return SymbolLookup.libraryLookup(library, Arena.global());
            } catch (IllegalArgumentException _) {
                // The next name may be this system's.
            }
        }
        throw new DeviceException("no OpenCL library was found; " + ADVICE);
    }

    /** Why there is no device, given the names of the platforms that are installed. */
    static DeviceException noDevice(List<String> platforms) {
        String cause = platforms.isEmpty()
                ? ADVICE
                : platforms.stream()
                        .flatMap(platform -> obstacle(platform).stream())
                        .findFirst()
                        .orElseGet(() -> "the installed platforms offer none: " + String.join(", ", platforms));
        return new DeviceException("no OpenCL device was found; " + cause);
    }

    /** What keeps a platform from working, if that is known. PoCL offers no device and builds nothing without its cache. */
    static Optional<String> obstacle(String platform) {
        if (!platform.equals(POCL)) {
            return Optional.empty();
        }
        Path folder = poclCache(System.getenv());
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), "halfulp", null));
            return Optional.empty();
        } catch (IOException e) {
            String reason = e instanceof FileSystemException failure && failure.getReason() != null
                    ? " (" + failure.getReason() + ")"
                    : "";
            return Optional.of("PoCL cannot write to its cache " + folder + reason
                    + "; set POCL_CACHE_DIR to a folder that it can write to");
        }
    }

    private static Path poclCache(Map<String, String> environment) {
        if (environment.containsKey("POCL_CACHE_DIR")) {
            return Path.of(environment.get("POCL_CACHE_DIR"));
        }
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        return Path.of(caches.isEmpty() ? environment.getOrDefault("HOME", "/tmp") + "/.cache" : caches, "pocl/kcache");
    }
}
