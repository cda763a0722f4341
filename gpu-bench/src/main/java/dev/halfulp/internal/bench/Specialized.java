package dev.halfulp.internal.bench;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Copies of a loop's class, each with constants of its own. The JIT makes vector code only of operators that are constants. */
public final class Specialized {
    private Specialized() {}

    /** An instance of a new copy of a class that has a constructor without parameters. */
    public static <T> T copyOf(Class<? extends T> template, Class<T> type, List<?> constants) {
        try (InputStream bytes = template.getResourceAsStream(template.getSimpleName() + ".class")) {
            MethodHandles.Lookup copy = MethodHandles.privateLookupIn(template, MethodHandles.lookup())
                    .defineHiddenClassWithClassData(bytes.readAllBytes(), constants, true);
            return copy.lookupClass().asSubclass(type).getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot copy " + template, e);
        }
    }

    /** What a copy was given. */
    public static List<?> constants(MethodHandles.Lookup copy) {
        try {
            return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, List.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("not a copy's own lookup", e);
        }
    }
}
