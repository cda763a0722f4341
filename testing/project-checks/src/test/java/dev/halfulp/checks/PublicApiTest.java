package dev.halfulp.checks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows the check each kind of change that breaks a program, in source or in binary form, and some that do not. */
class PublicApiTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public class A {}                                | class A {}
            public class A {}                                | public final class A {}
            public class A {}                                | public abstract class A {}
            public class A {}                                | public class A { public A(int x) {} }
            public interface A {}                            | public abstract class A {}
            public interface A {}                            | public interface A { void f(); }
            public interface A { default void f() {} }       | public interface A { void f(); }
            public interface A {}                            | public sealed interface A {} final class B implements A {}
            public class A implements Cloneable {}           | public class A {}
            public class A<T> {}                             | public class A<T extends Number> {}
            public class A { public static class B {} }      | public class A { public class B {} }
            public class A { public void f() {} }            | public class A {}
            public class A { public void f() {} }            | public class A { protected void f() {} }
            public class A { public void f() {} }            | public class A { public final void f() {} }
            public class A { public void f() {} }            | public class A { public static void f() {} }
            public class A { public void f() {} }            | public class A { public int f() { return 0; } }
            public class A { public void f() {} }            | public class A { public void f() throws Exception {} }
            public class A { public void f(int x) {} }       | public class A { public void f(long x) {} }
            public class A { public void f(int... x) {} }    | public class A { public void f(int[] x) {} }
            public class A { public Class<?> x; }            | public class A { public Class<A> x; }
            public class A { public int x; }                 | public class A { public final int x = "".length(); }
            public interface A { int X = 1; }                | public interface A { int X = 2; }
            public enum A { X, Y }                           | public enum A { Y, X }
            public record A(int x) {}                        | public record A(int y) {}
            import absent.B; public class A extends B {}     | import other.B; public class A extends B {}
            import absent.B; public interface A { B f(); }   | import absent.C; public interface A { C f(); }
            """)
    void aBreakIsFound(String before, String after) throws IOException {
        assertFalse(read(after).promises.containsAll(read(before).promises));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public final class A {}                          | public class A implements Cloneable { public void f() {} }
            public interface A {}                            | public interface A { default void f() {} }
            public enum A { X }                              | public enum A { X, Y }
            public class A { public void f(int x) {} }       | public class A extends B {} class B { public void f(int y) {} }
            public sealed interface A { record B() implements A {} } | public sealed interface A { record B() implements A {} } record C() implements A {}
            """)
    void anAdditionIsNoBreak(String before, String after) throws IOException {
        assertTrue(read(after).promises.containsAll(read(before).promises));
    }

    @Test
    void aMemberWithNoJavadocIsFound() throws IOException {
        assertEquals(
                List.of("p.A: g()"),
                read("/** A. */ public interface A { /** F. */ void f(); void g(); }").undocumented);
    }

    private PublicApi read(String source) throws IOException {
        return new PublicApi(List.of(Files.writeString(folder.resolve("A.java"), "package p; " + source)));
    }
}
