package dev.bellman.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.html.HtmlEscapers;
import dev.bellman.store.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;

/** A page that holds its styles, its scripts and its data. The scripts put the data into the page only as text. */
final class Page {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    private Page() {}

    /** {@code script} names the resource that draws {@code data}. */
    static void write(Path file, String title, String script, JsonNode data) {
        // With no "<" in it, nothing in the data can end its element.
        String json = data.toString().replace("<", "\\u003c");
        AtomicFile.write(
                file,
                resource("page.html")
                        .formatted(
                                HtmlEscapers.htmlEscaper().escape(title),
                                resource(UPLOT + "dist/uPlot.min.css"),
                                resource("page.css"),
                                json,
                                resource(UPLOT + "LICENSE"),
                                resource(UPLOT + "dist/uPlot.iife.min.js"),
                                resource("page.js"),
                                resource(script)));
    }

    /** Adds a number at the precision of a float, which is all that a chart shows, or a gap if it is not finite. */
    static void plot(ArrayNode series, double value) {
        if (Float.isFinite((float) value)) {
            series.add((float) value);
        } else {
            series.addNull();
        }
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
