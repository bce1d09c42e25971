package example.td3;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import dev.bellman.api.space.Box;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.Trunk;
import java.util.Optional;
import java.util.stream.IntStream;

/** Offers {@code td3}. */
public final class Td3Provider implements AlgorithmProvider<Td3Settings> {
    @Override
    public String id() {
        return "td3";
    }

    @Override
    public String description() {
        return "Twin delayed deep deterministic policy gradient";
    }

    @Override
    public Class<Td3Settings> settings() {
        return Td3Settings.class;
    }

    @Override
    public Optional<String> misfit(Task task) {
        boolean bounded = task.actions() instanceof Box box
                && IntStream.range(0, task.actionCount()).allMatch(i -> Float.isFinite(box.high(i) - box.low(i)));
        return bounded ? Optional.empty() : Optional.of("it needs continuous actions with bounds");
    }

    @Override
    public Algorithm create(Td3Settings settings, Task task) {
        return new Td3(settings, task, new Trunk(task, settings.network()), new ActionScale((Box) task.actions()));
    }
}
