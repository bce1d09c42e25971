import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.env.Vectorized;
import dev.bellman.env.remote.GymProvider;
import dev.bellman.env.remote.GymSettings;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Times rounds of empty.py's copies. From this folder: java -cp 'BELLMAN/lib/*' Round.java COPIES WORKERS */
final class Round {
    private static final int ROUNDS = 20_000;

    private Round() {}

    static void main(String[] args) {
        int rows = Integer.parseInt(args[0]);
        GymSettings settings = new GymSettings("empty:Empty-v0", Map.of(), Optional.of(Integer.valueOf(args[1])), 60);
        try (Environment<?, ?> single = new GymProvider().create(settings);
                VectorEnvironment<?, ?> vector = ((Vectorized) single).vectorize(rows)) {
            StepBatch batch = new StepBatch(vector.observationSpace(), vector.actionSpace(), false, rows);
            Arrays.fill(batch.active(), true);
            IntStream.range(0, rows).forEach(row -> vector.reset(row, row, batch));
            for (int pass = 0; pass < 4; pass++) {
                long start = System.nanoTime();
                IntStream.range(0, ROUNDS).forEach(_ -> vector.step(0, rows, batch));
                System.out.printf("%.0f us  ", (System.nanoTime() - start) / 1e3 / ROUNDS);
            }
        }
    }
}
