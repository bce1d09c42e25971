package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** What one {@code rl} command did. */
record Rl(int status, String out, String err) {
    /** Runs the command in this JVM. Arguments are given through their {@code toString}. */
    static Rl run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Rl(status, out.toString(), err.toString());
    }

    /** Standard output, once the command is known to have succeeded. */
    String text() {
        assertThat(status).as(err).isZero();
        return out;
    }

    JsonNode json() throws IOException {
        return new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(text());
    }

    /** Standard error, once the command is known to have refused its input with no stack trace. */
    String refusal() {
        assertThat(status).as(err).isEqualTo(Main.BAD_INPUT);
        assertThat(out).isEmpty();
        assertThat(err).doesNotContain("\tat ", "Exception");
        return err;
    }
}
