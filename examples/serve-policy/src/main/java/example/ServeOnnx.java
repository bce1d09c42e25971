package example;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Answers each line of standard input, which holds an observation's numbers and then those of its mask if the policy has
 * one, with the action of a policy from {@code rl export}.
 */
public final class ServeOnnx {
    private ServeOnnx() {}

    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("Usage: ServeOnnx FILE.onnx");
            System.exit(2);
        }
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions();
                OrtSession policy = OrtEnvironment.getEnvironment().createSession(args[0], options)) {
            String duties = policy.getMetadata().getCustomMetadata().getOrDefault("caller_must", "");
            if (!duties.isEmpty()) {
                System.err.println(duties);
            }
            BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.isBlank()) {
                    System.out.println(act(policy, line));
                }
            }
        } catch (OrtException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private static String act(OrtSession policy, String line) throws OrtException {
        Deque<String> numbers = new ArrayDeque<>(List.of(line.strip().split("[\\s,]+")));
        Map<String, OnnxTensor> inputs = new HashMap<>();
        try {
            for (NodeInfo input : policy.getInputInfo().values()) {
                inputs.put(input.getName(), batchOfOne((TensorInfo) input.getInfo(), numbers));
            }
            if (!numbers.isEmpty()) {
                throw new IllegalArgumentException("The line has " + numbers.size() + " numbers too many");
            }
            try (OrtSession.Result outputs = policy.run(inputs)) {
                return text((OnnxTensor) outputs.get(0));
            }
        } finally {
            inputs.values().forEach(OnnxTensor::close);
        }
    }

    private static OnnxTensor batchOfOne(TensorInfo input, Deque<String> numbers) throws OrtException {
        long[] shape = input.getShape();
        shape[0] = 1;
        int size = (int) LongStream.of(shape).reduce(1, Math::multiplyExact);
        if (numbers.size() < size) {
            throw new IllegalArgumentException("The line lacks " + (size - numbers.size()) + " numbers");
        }
        ByteBuffer bytes = ByteBuffer.allocateDirect(size * input.type.size).order(ByteOrder.nativeOrder());
        for (int i = 0; i < size; i++) {
            switch (input.type) {
                case FLOAT -> bytes.putFloat(Float.parseFloat(numbers.remove()));
                case INT32 -> bytes.putInt(Integer.parseInt(numbers.remove()));
                default -> bytes.put(unsignedByte(numbers.remove()));
            }
        }
        return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), bytes.flip(), shape, input.type);
    }

    private static byte unsignedByte(String number) {
        int value = Integer.parseInt(number);
        if (value < 0 || value > 255) {
            throw new IllegalArgumentException(number + " is not a byte from 0 to 255");
        }
        return (byte) value;
    }

    private static String text(OnnxTensor action) {
        if (action.getInfo().type == OnnxJavaType.INT32) {
            return Integer.toString(action.getIntBuffer().get());
        }
        FloatBuffer values = action.getFloatBuffer();
        return IntStream.range(0, values.remaining())
                .mapToObj(i -> Float.toString(values.get(i)))
                .collect(Collectors.joining(" "));
    }
}
