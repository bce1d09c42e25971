package example;

import dev.bellman.runtime.PortableActor;
import dev.bellman.runtime.PortablePolicy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * Answers each line of standard input, which holds an observation's numbers, with the discrete action of a policy from {@code rl export}. A
 * file that ends in .onnx goes to {@link ServeOnnx}.
 */
public final class ServePolicy {
    private ServePolicy() {}

    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("Usage: ServePolicy FILE.policy|FILE.onnx");
            System.exit(2);
        }
        if (args[0].endsWith(".onnx")) {
            ServeOnnx.main(args);
            return;
        }
        try {
            serve(Path.of(args[0]));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private static void serve(Path file) throws IOException {
        PortablePolicy<float[], Integer> policy = PortablePolicy.load(file, float[].class, Integer.class);
        // The lines are one episode. Independent requests can call policy.act, from any thread.
        PortableActor<float[], Integer> actor = policy.newActor(0);
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (!line.isBlank()) {
                System.out.println(actor.act(numbers(line)));
            }
        }
    }

    private static float[] numbers(String line) {
        String[] words = line.strip().split("[\\s,]+", -1);
        float[] numbers = new float[words.length];
        for (int i = 0; i < words.length; i++) {
            numbers[i] = Float.parseFloat(words[i]);
        }
        return numbers;
    }
}
