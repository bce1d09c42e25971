package dev.bellman.tools.export;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.graph.Node;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.policy.Model;
import dev.bellman.runtime.PortablePolicy;
import dev.bellman.runtime.program.HeadKind;
import dev.bellman.runtime.program.SpaceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes the file that {@link PortablePolicy} reads: one observation's way through the preprocessors and the network, and the spaces. */
final class PortableWriter {
    /** An input that holds what {@code next} was at the step before, and zeros at an episode's start. */
    private record Memory(Node input, Node next) {}

    private final Encoder out = new Encoder();
    private final List<Memory> memories = new ArrayList<>();
    private final Model model;
    private final ProgramWriter program;

    private PortableWriter(Model model) {
        this.model = model;
        program = new ProgramWriter(model.backend()::read);
    }

    static byte[] write(Model model, Map<String, String> metadata) {
        PortableWriter writer = new PortableWriter(model);
        writer.description(metadata);
        writer.graph();
        return writer.out.file();
    }

    private void description(Map<String, String> metadata) {
        AgentConfig config = model.agentConfig();
        out.count(metadata.size());
        metadata.forEach((key, value) -> {
            out.text(key);
            out.text(value);
        });
        out.longValue(config.run().seed());
        out.flag(model.samples());
        out.doubleValue(config.run().eval().epsilon());
        out.flag(config.spaces().masked());
        space(config.spaces().observations());
        space(config.spaces().actions());
    }

    private void graph() {
        Node observation = model.agentConfig().spaces().observations().input("observation", 1);
        PolicyHead policy = model.algorithm().policy(preprocess(observation));
        if (policy instanceof PolicyHead.Recurrent recurrent) {
            memories.add(new Memory(recurrent.state(), recurrent.nextState()));
        }
        // These name the program's values, so they follow it in the file, but it is complete only after them.
        Encoder ports = new Encoder();
        ports.count(program.value(observation));
        ports.count(memories.size());
        for (Memory memory : memories) {
            ports.count(program.value(memory.next()));
            ports.count(program.value(memory.input()));
        }
        List<PolicyHead> heads = List.of(policy.actionHead());
        ports.flag(policy.actionHead() instanceof PolicyHead.Composite);
        if (policy.actionHead() instanceof PolicyHead.Composite composite) {
            ports.count(program.value(composite.actions()));
            heads = composite.parts();
        }
        ports.count(heads.size());
        for (PolicyHead head : heads) {
            ports.choice(
                    switch (head) {
                        case PolicyHead.Gaussian _ -> HeadKind.GAUSSIAN;
                        case PolicyHead.Squashed _ -> HeadKind.SQUASHED;
                        default -> HeadKind.SCORES;
                    });
            ports.count(program.value(head.outputs().getFirst()));
            ports.count(program.value(head.outputs().getLast()));
        }
        program.writeTo(out);
        out.append(ports);
    }

    private Node preprocess(Node observation) {
        Node value = observation;
        List<Preprocessor<Object, Object>> stages = model.preprocessing().stages();
        for (int i = 0; i < stages.size(); i++) {
            Preprocessor<Object, Object> stage = stages.get(i);
            String id =
                    model.agentConfig().observationSpec().preprocessors().get(i).id();
            if (stage.history() > 1) {
                value = history(value.toFloat().flatten(), stage.history())
                        .reshape(stage.outputSpace().shape().prepend(1));
            } else if (!stage.keepsObservations()) {
                value = stage.asGraph(value)
                        .orElseThrow(
                                () -> new InvalidInputException(
                                        "A .policy file holds all preprocessing, and the preprocessor " + id
                                                + " has no asGraph. Give it one, or export to .onnx, which leaves it to the caller."));
            }
        }
        return value;
    }

    /** The latest frames side by side. An episode's first stands in for those before it. */
    private Node history(Node frame, int length) {
        int size = frame.dim(1);
        Node earlier = Node.input("frames", 1, (length - 1) * size);
        Node started = Node.input("started");
        Node stack = started.broadcast(earlier.shape())
                .select(earlier, frame.repeatRows(length - 1).reshape(earlier.shape()))
                .concat(frame);
        memories.add(new Memory(earlier, stack.slice(size, length * size)));
        memories.add(new Memory(started, Node.scalar(1)));
        return stack;
    }

    private void space(Space<?> space) {
        switch (space) {
            case Discrete(int count) -> {
                out.choice(SpaceKind.DISCRETE);
                out.count(count);
            }
            case Box box -> {
                shaped(SpaceKind.BOX, box.shape());
                out.floats(box.shape().size(), box::low);
                out.floats(box.shape().size(), box::high);
            }
            case Bytes bytes -> shaped(SpaceKind.BYTES, bytes.shape());
            case RecordSpace<?> record -> fields(record.fields());
        }
    }

    private void fields(List<Field> fields) {
        out.choice(SpaceKind.RECORD);
        out.count(fields.size());
        fields.forEach(this::field);
    }

    private void field(Field field) {
        out.text(field.name());
        switch (field) {
            case Field.Numbers numbers -> {
                shaped(SpaceKind.NUMBERS, numbers.shape());
                out.flag(numbers.whole());
                out.doubleValue(numbers.min());
                out.doubleValue(numbers.max());
            }
            case Field.Category category -> {
                out.choice(SpaceKind.CATEGORY);
                out.count(category.labels().size());
                category.labels().forEach(out::text);
            }
            case Field.Index index -> {
                out.choice(SpaceKind.PICK);
                out.text(index.list());
            }
            case Field.Image image -> shaped(SpaceKind.BYTES, image.shape());
            case Field.Group group -> fields(group.fields());
            case Field.Items items -> {
                out.choice(SpaceKind.LIST);
                out.count(items.max());
                field(items.element());
            }
        }
    }

    private void shaped(SpaceKind kind, Shape shape) {
        out.choice(kind);
        out.ints(shape.dims());
    }
}
