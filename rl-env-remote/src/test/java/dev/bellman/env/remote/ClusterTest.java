package dev.bellman.env.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.store.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The parts of a cluster that need no Spark, on loopback. rl-sweep-spark/check-workers has the rest. */
class ClusterTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aRelayWithTheSecretCarriesMessagesAndEndsWithTheTrainer() throws Exception {
        FutureTask<Boolean> relay;
        try (RelayListener listener = new RelayListener(LOOPBACK)) {
            relay = new FutureTask<>(() -> {
                try {
                    listener.relay(LOOPBACK.getHostAddress()).serve(new ProcessBuilder("cat"));
                } catch (IOException _) {
                    // The trainer closed its port between two offers.
                }
                return true;
            });
            Thread.ofPlatform().daemon().start(relay);
            Connection echo = listener.start(Duration.ofMinutes(1)).orElseThrow();
            echo.channel().send(Channel.JSON, Json.tree(List.of(1, 2)));

            assertThat(echo.channel().receive().json()).hasToString("[1,2]");
            echo.awaitEnd();
        }
        assertThat(relay.get(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void aRelayOfAnotherRunIsNotHeard() throws Exception {
        try (RelayListener listener = new RelayListener(LOOPBACK);
                RelayListener other = new RelayListener(LOOPBACK)) {
            Relay own = listener.relay(LOOPBACK.getHostAddress());
            Relay stranger = new Relay(own.host(), own.port(), other.relay("").secret());

            assertThatThrownBy(() -> stranger.serve(new ProcessBuilder("cat"))).hasMessageContaining("secret");
            assertThat(listener.start(Duration.ZERO)).isEmpty();
        }
    }

    @Test
    void aMessageOverTheLimitIsRefusedUnread() {
        byte[] header = ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(Channel.MOST_BYTES + 1)
                .array();

        assertThatThrownBy(new Channel(new ByteArrayInputStream(header), OutputStream.nullOutputStream())::receive)
                .hasMessageContaining("limit of 256 MiB");
    }

    @Test
    void aBatchThatIsCutShortIsRefused() {
        ByteBuffer message = ArrowBatch.allocate(Channel.RESET, Description.resetColumns(), 3)
                .message();
        int length = message.capacity() - Channel.HEADER_BYTES;
        IntFunction<ArrowBatch> read = bytes -> ArrowBatch.read(
                Description.resetColumns(),
                message.slice(Channel.HEADER_BYTES, bytes).order(ByteOrder.LITTLE_ENDIAN));

        assertThat(read.apply(length).rows()).isEqualTo(3);
        assertThatThrownBy(() -> read.apply(length - 1)).hasMessageContaining("not the Arrow batch that was due");
    }
}
