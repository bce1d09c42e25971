package dev.bellman.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import dev.bellman.runtime.program.Decoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stored files are never written anew. The expected actions are those that their runs' own policies took. */
class PortablePolicyTest {
    private static final Path STORED = Path.of("src/test/resources/format-1");
    private static final float[] FALLING_RIGHT = {0, 0, 0.1f, 1};
    private static final float[] FALLING_LEFT = {0, 0, -0.1f, -1};

    enum Zone {
        NORTH,
        SOUTH
    }

    record Parcel(float weight, double value, Zone zone, boolean fragile) {}

    record Van(int capacity, String zone) {}

    record Clock(float hour, float[] forecast) {}

    record Depot(Clock clock, List<Parcel> waiting, List<Van> vans) {}

    record Load(int parcel, int van, float haste) {}

    @TempDir
    Path folder;

    @Test
    void itPushesTheCartUnderThePoleUnlessThatIsIllegal() {
        PortablePolicy<float[], Integer> policy = cartPole();

        assertThat(List.of(policy.act(FALLING_RIGHT), policy.act(FALLING_LEFT))).containsExactly(1, 0);
        assertThat(policy.act(FALLING_RIGHT, action -> action == 0)).isZero();
        assertThat(policy.metadata()).containsEntry("algorithm", "ppo");
    }

    @Test
    void recordsNeedNoAnnotations() {
        PortableActor<Depot, Load> actor = loading().newActor(1);

        List<Load> loads = Stream.generate(
                        () -> actor.actWithin(depot(9), load -> load.parcel() != 0 || load.van() != 1))
                .limit(4)
                .toList();

        assertThat(loads).extracting(Load::parcel).containsExactly(1, 0, 1, 1);
        assertThat(loads).extracting(Load::van).containsExactly(0, 0, 1, 0);
        assertThat(loads.getLast().haste()).isCloseTo(0.104042f, within(1e-5f));
    }

    @Test
    void anActorRemembersUntilItIsResetAndIgnoresARefusedCall() {
        PortablePolicy<float[], float[]> policy =
                PortablePolicy.load(STORED.resolve("memory.policy"), float[].class, float[].class);
        PortableActor<float[], float[]> actor = policy.newActor(1);
        for (int episode = 0; episode < 2; episode++) {
            assertThatThrownBy(() -> actor.act(new float[] {5, 5, Float.NaN})).hasMessageContaining("NaN");
            assertThat(threeActions(actor))
                    .containsExactly(new double[] {-0.044403, -0.070016, -0.083741}, within(1e-5));
            actor.reset();
        }
        assertThatThrownBy(() -> policy.act(new float[3])).hasMessageContaining("newActor");
    }

    @Test
    void aSeedDecidesTheDrawsUnlessItIsGreedy() {
        PortablePolicy<float[], float[]> policy =
                PortablePolicy.load(STORED.resolve("squashed.policy"), float[].class, float[].class);

        assertThat(threeActions(policy.newActor(1)))
                .containsExactly(new double[] {1.542371, -0.273785, -1.620422}, within(1e-5));
        assertThat(threeActions(policy.greedy().newActor(1)))
                .isEqualTo(threeActions(policy.greedy().newActor(2)));
        assertThat(policy.act(new float[3])).isNotSameAs(policy.act(new float[3]));
    }

    @Test
    void threadsDoNotDisturbEachOther() throws Exception {
        PortablePolicy<float[], Integer> policy = cartPole();
        try (var threads = java.util.concurrent.Executors.newFixedThreadPool(32)) {
            var right = IntStream.range(0, 32)
                    .mapToObj(thread -> threads.submit(() -> IntStream.range(0, 200)
                            .allMatch(_ -> policy.act(thread % 2 == 1 ? FALLING_RIGHT : FALLING_LEFT, _ -> yields())
                                    == thread % 2)))
                    .toList();
            for (var answer : right) {
                assertThat(answer.get()).isTrue();
            }
        }
    }

    @Test
    void aFlatObservationAllocatesNothing() {
        PortablePolicy<float[], Integer> policy = cartPole();
        PortableActor<float[], float[]> actor = PortablePolicy.load(
                        STORED.resolve("memory.policy"), float[].class, float[].class)
                .newActor(0);
        float[] angle = new float[3];
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            policy.act(FALLING_LEFT);
            actor.act(angle);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }

    @Test
    void aBadObservationOrMaskIsNamed() {
        refused(() -> cartPole().act(new float[] {0, 0, Float.NaN, 0}), "element 2 is NaN");
        refused(() -> cartPole().act(new float[3]), "3 floats do not fit Box[4]");
        refused(() -> cartPole().act(FALLING_LEFT, _ -> false), "allows no action");
        refused(() -> loading().actWithin(depot(Float.NaN), _ -> true), "clock.hour is NaN");
        refused(() -> loading().actWithin(depot(9), _ -> false), "No action is legal");
        refused(() -> loading().act(depot(9)), "actWithin");
    }

    @Test
    void otherTypesAreRefused() {
        record Swapped(int van, int parcel, float haste) {}
        record Whole(int parcel, int van, int haste) {}
        Path file = STORED.resolve("loading.policy");

        refused(
                () -> PortablePolicy.load(STORED.resolve("cartpole.policy"), double[].class, Integer.class),
                "takes float[], not double[]");
        refused(() -> PortablePolicy.load(file, float[].class, Load.class), "takes a record or a Map");
        refused(() -> PortablePolicy.load(file, Depot.class, Swapped.class), "[parcel, van, haste] in this order");
        refused(() -> PortablePolicy.load(file, Depot.class, Whole.class), "haste must be a float or a double");
    }

    @Test
    void aForeignDamagedNewerOrOversizedFileIsRefused() throws IOException {
        byte[] good = Files.readAllBytes(STORED.resolve("squashed.policy"));
        refused(() -> load("grant {};".getBytes(StandardCharsets.UTF_8)), "is not a portable policy");
        refused(() -> load(Arrays.copyOf(good, good.length - 1)), "cut short");
        refused(() -> load(changed(good, 500, 0x7f7f7f7f)), "checksum");
        refused(() -> load(changed(good, Decoder.MAGIC.length(), 2)), "use a newer rl-runtime");

        Path huge = Files.write(folder.resolve("huge.policy"), good);
        try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(300L << 20);
        }
        refused(() -> PortablePolicy.load(huge, float[].class, float[].class), "huge.policy is too large");
    }

    @Test
    void aWrongNumberUnderARightChecksumLoadsOrIsRefused() throws IOException {
        byte[] good = Files.readAllBytes(STORED.resolve("squashed.policy"));
        Set<String> reasons = new HashSet<>();
        for (int at = Decoder.MAGIC.length(); at < good.length - 2 * Integer.BYTES; at++) {
            for (int value : new int[] {0, Integer.MAX_VALUE}) {
                byte[] bad = changed(good, at, value);
                CRC32C checksum = new CRC32C();
                checksum.update(bad, 0, bad.length - Integer.BYTES);
                try {
                    load(changed(bad, bad.length - Integer.BYTES, (int) checksum.getValue()));
                } catch (IllegalArgumentException e) {
                    reasons.add(e.getMessage().replaceAll("(?s):.*", ""));
                }
            }
        }
        assertThat(reasons).contains("The policy is damaged", "The policy is too large");
    }

    private static boolean yields() {
        Thread.yield();
        return true;
    }

    private static double[] threeActions(PortableActor<float[], float[]> actor) {
        return IntStream.range(0, 3)
                .mapToDouble(i -> actor.act(new float[] {1, 0, i})[0])
                .toArray();
    }

    private static PortablePolicy<float[], Integer> cartPole() {
        return PortablePolicy.load(STORED.resolve("cartpole.policy"), float[].class, Integer.class);
    }

    private static PortablePolicy<Depot, Load> loading() {
        return PortablePolicy.load(STORED.resolve("loading.policy"), Depot.class, Load.class);
    }

    private static Depot depot(float hour) {
        return new Depot(
                new Clock(hour, new float[3]),
                List.of(new Parcel(500, 10, Zone.NORTH, false), new Parcel(100, 90, Zone.SOUTH, true)),
                List.of(new Van(900, "NORTH"), new Van(200, "SOUTH")));
    }

    private static void load(byte[] file) {
        PortablePolicy.load(new ByteArrayInputStream(file), float[].class, float[].class);
    }

    private static byte[] changed(byte[] file, int at, int value) {
        return ByteBuffer.wrap(file.clone())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(at, value)
                .array();
    }

    private static void refused(Runnable call, String message) {
        assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
