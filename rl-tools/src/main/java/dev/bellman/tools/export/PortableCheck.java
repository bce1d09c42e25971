package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.policy.Model;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.runtime.PortableActor;
import dev.bellman.runtime.PortablePolicy;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Compares a portable file's most likely actions with the policy's own, over episodes of random observations and masks. */
final class PortableCheck {
    private static final int EPISODE_STEPS = 20;

    private PortableCheck() {}

    /** Returns the number of observations compared, or throws {@link BellmanException}. */
    static int run(byte[] file, Model model) {
        Spaces spaces = model.agentConfig().spaces();
        Space<Object> observations = Preprocessing.none(spaces.observations()).outputSpace();
        PortableActor<Object, Object> actor = load(file, spaces).greedy().newActor(0);
        Task task = model.agentConfig().task().withCopies(1);
        ActionCheck check = new ActionCheck(task);
        Transitions step = Transitions.allocate(task);
        ObservationStream stream = model.preprocessing().newStream();
        CompiledPolicy policy = model.compile(1);
        Rng random = new Rng(0);
        int count = 1 + ActionCheck.rows(observations.shape());
        for (int i = 0; i < count; i++) {
            if (i % EPISODE_STEPS == 0) {
                actor.reset();
                stream.reset();
                policy.state().reset(0);
            }
            Object observation = ActionCheck.sample(observations, random);
            stream.write(observation, step.observations(), 0);
            check.keepPicksInside(step);
            Object action;
            if (!spaces.masked()) {
                action = actor.act(observation);
            } else if (spaces.actions() instanceof Discrete(int actions)) {
                byte[] mask = Objects.requireNonNull(step.masks()).bytes();
                int kept = random.nextInt(actions);
                IntStream.range(0, actions)
                        .forEach(each -> mask[each] = (byte) (each == kept || random.nextInt(3) > 0 ? 1 : 0));
                action = actor.act(observation, each -> mask[each] != 0);
            } else {
                action = actor.actWithin(observation, _ -> true);
            }
            check.requireSame(policy, step, outputs(task, spaces, action));
        }
        return count;
    }

    @SuppressWarnings("unchecked") // It is given only values of the policy's own spaces.
    private static PortablePolicy<Object, Object> load(byte[] file, Spaces spaces) {
        try {
            return (PortablePolicy<Object, Object>) PortablePolicy.load(
                    new ByteArrayInputStream(file), javaType(spaces.observations()), javaType(spaces.actions()));
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(e.getMessage() + ". Export it to .onnx instead.", e);
        }
    }

    private static Class<?> javaType(Space<?> space) {
        return space instanceof RecordSpace<?> record
                ? record.javaType()
                : space.sample(new Rng(0)).getClass();
    }

    /** The action as a tensor, or as one for each of its parts. */
    private static List<Tensor> outputs(Task task, Spaces spaces, Object action) {
        Tensor whole = spaces.actions().batch(1);
        Preprocessing.none(spaces.actions()).outputSpace().write(action, whole, 0);
        return task.parts()
                .map(actions -> actions.parts().stream()
                        .map(part -> Tensor.ofFloats(Shape.of(1), whole.floats()[part.column()]))
                        .toList())
                .orElse(List.of(whole));
    }
}
