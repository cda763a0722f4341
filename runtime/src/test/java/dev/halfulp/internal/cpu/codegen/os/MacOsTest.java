package dev.halfulp.internal.cpu.codegen.os;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MacOsTest {
    @ParameterizedTest
    @CsvSource({
        "allow-unsigned-executable-memory,true,true",
        "disable-executable-page-protection,true,true",
        "allow-unsigned-executable-memory,false,false",
        "allow-jit,true,false"
    })
    void onlyTwoEntitlementsLetWrittenPagesRun(String key, boolean value, boolean allowed) {
        String list = "<dict>\n\t<key>com.apple.security.cs.%s</key>\n\t<%s/>\n</dict>".formatted(key, value);
        assertEquals(allowed, MacOs.allowsWrittenPages(list));
    }
}
