package dev.halfulp.text;

import java.util.SplittableRandom;

/** Seeded texts that mix words, whitespace, special tokens, marks and any other code points. */
final class RandomTexts {
    private static final String[] PIECES =
            ("the~string~Format~interpretation~unknowable~HTTPServer~'s~'LL~'ſ~ ~ ~ ~ ~  ~   ~"
                            + "\t~\n~\r\n~\n\n~\u00a0~\u0085~\u2028~\u3000~\u200b~\u200d~\ufeff~\ufffd~\0~\u0001~.~,~...~--~$~_~##~▁~"
                            + "1~2024~1111111~²~½~aaaaaaa~=======~<s>~</s>~<mask>~<unk>~[CLS]~[MASK]~<0x41>~<|end|>~<|im_end|>~"
                            + "é~e\u0301~\u0323\u0307~\u0345~İ~ΟΔΟΣ~ß~ﬁ~Ａ~ｶﾞ~한글~\u1100\u1161\u11a8~中文~かな~नमस्ते~مرحبا~привет~"
                            + "👩‍👩‍👧~🇩🇪~❤️~™\ufe0f")
                    .split("~", -1);

    private RandomTexts() {}

    static String of(long seed) {
        var random = new SplittableRandom(seed);
        var text = new StringBuilder();
        for (int pieces = random.nextInt(1 << random.nextInt(7)); pieces > 0; pieces--) {
            int c = switch (random.nextInt(10)) {
                case 0 -> random.nextInt(0x80);
                case 1 -> random.nextInt(0x3100);
                case 2 -> random.nextInt(random.nextInt(8) == 0 ? Character.MAX_CODE_POINT : 0x20000);
                case 3 -> random.nextInt(0x300, 0x370);
                default -> Character.MIN_SURROGATE;
            };
            boolean valid = Character.getType(c) != Character.SURROGATE;
            text.append(valid ? Character.toString(c) : PIECES[random.nextInt(PIECES.length)]);
        }
        return text.toString();
    }
}
