import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.bellman.runtime.PortablePolicy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Prints the median time of one action over 15 rounds. ONNX Runtime gets its best case: one thread, and tensors that are made once. */
public final class ActionTime {
    private static final int ROUNDS = 15;
    private static final int ACTIONS = 50_000;

    private interface Server {
        int act(float[] observation) throws OrtException;
    }

    private ActionTime() {}

    public static void main(String[] args) throws OrtException {
        Path file = Path.of(args[0]);
        Server server = args[0].endsWith(".onnx")
                ? onnx(file)
                : PortablePolicy.load(file, float[].class, Integer.class)::act;
        Random random = new Random(1);
        float[][] observations = new float[1024][4];
        for (float[] observation : observations) {
            for (int i = 0; i < observation.length; i++) {
                observation[i] = (float) (0.1 * random.nextGaussian());
            }
        }
        double[] microseconds = new double[ROUNDS];
        long sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < ACTIONS; i++) {
                sum += server.act(observations[i % observations.length]);
            }
            microseconds[round] = (System.nanoTime() - start) / 1e3 / ACTIONS;
        }
        Arrays.sort(microseconds);
        System.out.printf(
                "%s: %.2f microseconds an action (their sum is %d)%n", file.getFileName(), microseconds[ROUNDS / 2], sum);
    }

    private static Server onnx(Path file) throws OrtException {
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        OrtSession.SessionOptions options = new OrtSession.SessionOptions();
        options.setIntraOpNumThreads(1);
        OrtSession session = environment.createSession(file.toString(), options);
        FloatBuffer input = direct(4).asFloatBuffer();
        IntBuffer output = direct(1).asIntBuffer();
        var inputs = Map.of("observation", OnnxTensor.createTensor(environment, input, new long[] {1, 4}));
        var outputs = Map.of("action", OnnxTensor.createTensor(environment, output, new long[] {1}));
        return observation -> {
            input.put(0, observation);
            session.run(inputs, Set.of(), outputs).close();
            return output.get(0);
        };
    }

    private static ByteBuffer direct(int words) {
        return ByteBuffer.allocateDirect(words * Integer.BYTES).order(ByteOrder.nativeOrder());
    }
}
