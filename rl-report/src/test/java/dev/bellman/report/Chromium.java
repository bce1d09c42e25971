package dev.bellman.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a page in the headless Chromium that {@code BELLMAN_CHROMIUM} names, and skips the test if there is none. */
final class Chromium {
    private Chromium() {}

    /** The page's content once its scripts have run, which they must do without a word on the console. */
    static String content(Path page, Path scratch) throws IOException, InterruptedException {
        String chromium = System.getenv("BELLMAN_CHROMIUM");
        assumeTrue(chromium != null, "BELLMAN_CHROMIUM does not name a Chromium");
        Path log = scratch.resolve("chromium.log");
        Process process = new ProcessBuilder(
                        chromium,
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--enable-logging=stderr",
                        "--user-data-dir=" + scratch.resolve("profile"),
                        "--dump-dom",
                        page.toUri().toString())
                .redirectError(log.toFile())
                .start();
        String dom = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isZero();
        assertThat(Files.readAllLines(log))
                .filteredOn(line -> line.contains("CONSOLE"))
                .isEmpty();
        return dom.substring(dom.indexOf("<main>"), dom.indexOf("</main>"));
    }
}
