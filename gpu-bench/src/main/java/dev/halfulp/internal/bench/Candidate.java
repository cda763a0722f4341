package dev.halfulp.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.math.MathFunction;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's own function from floats to a float, or from doubles to a double. */
public sealed interface Candidate {
    String name();

    /** A benchmark needs the source, to inline it. */
    default Source asSource() {
        if (this instanceof Source source) {
            return source;
        }
        throw new IllegalArgumentException(
                "a candidate in a shared library is for halfulp accuracy; its time would be that of the call");
    }

    /** A candidate given as source: OpenCL C, or a PTX {@code .func}. */
    record Source(String name, ForeignFunction function, boolean isPtx) implements Candidate {
        public Contender.Foreign contender(MathFunction standingFor, DType dtype) {
            return new Contender.Foreign(name, function.routine(Internals.type(dtype), standingFor.arity()));
        }
    }

    /** A candidate in a shared library of this machine. */
    record Compiled(String name, String symbol, MemorySegment address) implements Candidate {}

    /** Reads {@code NAME=FILE:SYMBOL}. */
    static Candidate read(String argument) {
        Matcher parts = Pattern.compile("([^=]+)=(.+):([A-Za-z_$][\\w$]*)").matcher(argument);
        if (!parts.matches()) {
            throw new IllegalArgumentException("--candidate takes NAME=FILE:SYMBOL, not '" + argument + "'");
        }
        String file = parts.group(2);
        String symbol = parts.group(3);
        return file.matches("(?is).*\\.(so(\\.\\d+)*|dylib|dll)")
                ? compiled(parts.group(1), file, symbol)
                : source(parts.group(1), file, symbol);
    }

    /** A name that is no file here is left to the system's loader to find. */
    @SuppressWarnings("restricted")
    private static Candidate compiled(String name, String file, String symbol) {
        String library =
                Files.exists(Path.of(file)) ? Path.of(file).toAbsolutePath().toString() : file;
        return new Compiled(
                name,
                symbol,
                SymbolLookup.libraryLookup(library, Arena.global())
                        .find(symbol)
                        .orElseThrow(() -> lacks(file, symbol)));
    }

    private static Candidate source(String name, String file, String symbol) {
        String source;
        try {
            source = new String(Files.readAllBytes(Path.of(file)), UTF_8).replace("\ufeff", "");
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read the candidate's file " + file, e);
        }
        if (source.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    file + " is not text; the name of a shared library must end in .so, .dylib or .dll");
        } else if (!Pattern.compile("(?<![\\w$])" + Pattern.quote(symbol) + "\\s*\\(")
                .matcher(source)
                .find()) {
            throw lacks(file, symbol);
        }
        boolean isPtx = file.endsWith(".ptx")
                || Pattern.compile("\\.func[\\s(]").matcher(source).find();
        return new Source(name, new ForeignFunction(symbol, source), isPtx);
    }

    private static IllegalArgumentException lacks(String file, String symbol) {
        return new IllegalArgumentException(file + " has no function " + symbol);
    }
}
