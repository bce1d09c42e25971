package dev.bellman.testkit;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.runtime.program.Decoder;
import dev.bellman.runtime.program.Program;
import dev.bellman.tools.export.Encoder;
import dev.bellman.tools.export.ProgramWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** rl-runtime gives each operation the meaning that the reference backend gives it. */
class PortableProgramTest {
    @TestFactory
    Stream<DynamicTest> everyOperationAgreesWithTheReference() {
        return GraphCases.all().entrySet().stream().flatMap(entry -> {
            Sample sample = new Sample();
            Graph graph = entry.getValue().apply(sample);
            return graph.updates().isEmpty()
                    ? Stream.of(DynamicTest.dynamicTest(entry.getKey(), () -> sample.compare(backend(), graph)))
                    : Stream.empty();
        });
    }

    /** Keeps its variables in a reference backend, and runs graphs as exported programs. */
    private static NetworkBackend backend() {
        NetworkBackend store = new ReferenceBackend();
        return (NetworkBackend) java.lang.reflect.Proxy.newProxyInstance(
                NetworkBackend.class.getClassLoader(),
                new Class<?>[] {NetworkBackend.class},
                (_, method, arguments) -> method.getName().equals("compile")
                        ? new Exported((Graph) arguments[0], new ProgramWriter(store::read))
                        : method.invoke(store, arguments));
    }

    private static final class Exported implements Routine {
        private final ProgramWriter writer;
        private final Program.Instance program;
        private final List<Node> nodes;

        Exported(Graph graph, ProgramWriter writer) throws IOException {
            this.writer = writer;
            nodes = Graph.sorted(graph.outputs());
            nodes.forEach(writer::value);
            Encoder encoder = new Encoder();
            writer.writeTo(encoder);
            program = new Program(new Decoder(new ByteArrayInputStream(encoder.file()))).newInstance();
        }

        @Override
        public void bind(Node input, Tensor value) {
            for (int i = 0; nodes.contains(input) && i < value.shape().size(); i++) {
                program.value(writer.value(input))[i] = (float) value.get(i);
            }
        }

        @Override
        public void run() {
            program.run();
        }

        @Override
        public Tensor result(Node output) {
            float[] values = program.value(writer.value(output));
            Tensor result = Tensor.zeros(output.type(), output.shape());
            for (int i = 0; i < values.length; i++) {
                switch (output.type()) {
                    case FLOAT -> result.floats()[i] = values[i];
                    case INT -> result.ints()[i] = (int) values[i];
                    case BYTE -> result.bytes()[i] = (byte) (int) values[i];
                }
            }
            return result;
        }
    }
}
