package dev.halfulp.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.math.MathFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's own function from floats to a float, in OpenCL C or as a PTX {@code .func}. */
public record Candidate(String name, ForeignFunction function, boolean isPtx) {
    private static final Pattern FORM = Pattern.compile("([^=]+)=(.+):([A-Za-z_$][\\w$]*)");

    /** Reads {@code NAME=FILE:SYMBOL}. */
    public static Candidate read(String argument) {
        Matcher parts = FORM.matcher(argument);
        if (!parts.matches()) {
            throw new IllegalArgumentException("--candidate takes NAME=FILE:SYMBOL, not '" + argument + "'");
        }
        String source;
        try {
            source = new String(Files.readAllBytes(Path.of(parts.group(2))), UTF_8).replace("\ufeff", "");
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read the candidate's file " + parts.group(2), e);
        }
        if (!Pattern.compile("(?<![\\w$])" + Pattern.quote(parts.group(3)) + "\\s*\\(")
                .matcher(source)
                .find()) {
            throw new IllegalArgumentException(parts.group(2) + " has no function " + parts.group(3));
        }
        boolean isPtx = parts.group(2).endsWith(".ptx")
                || Pattern.compile("\\.func[\\s(]").matcher(source).find();
        return new Candidate(parts.group(1), new ForeignFunction(parts.group(3), source), isPtx);
    }

    public Contender.Foreign contender(MathFunction standingFor) {
        return new Contender.Foreign(name, function.routine(standingFor.arity()));
    }
}
