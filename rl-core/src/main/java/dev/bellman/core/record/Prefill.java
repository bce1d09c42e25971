package dev.bellman.core.record;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.LearnerState;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Fills a replay memory from a log. */
public final class Prefill {
    private Prefill() {}

    /** Adds the rows of the log that the setting {@code prefill} names, if it names one. */
    public static void apply(AgentConfig agentConfig, LearnerState learning) {
        agentConfig.run().prefill().ifPresent(file -> {
            ReplayMemory memory = learning.memory()
                    .orElseThrow(() -> new InvalidInputException("prefill needs a replay memory to fill, and "
                            + agentConfig.algorithm().id() + " uses none with these settings"));
            fill(
                    file,
                    agentConfig.run().data(),
                    agentConfig.spaces(),
                    learning.model().preprocessing(),
                    learning.task(),
                    step -> {
                        ((Agent) learning.learner()).observeRecorded(step);
                        memory.add(step, 0);
                    });
        });
    }

    /** Leaves out the rows of which the log does not say what followed. */
    static void fill(
            Path file,
            DataSettings settings,
            Spaces spaces,
            Preprocessing preprocessing,
            Task task,
            Consumer<Transitions> sink) {
        Recording recording = new Recording(file, settings, spaces);
        RowReader.Contents contents = recording.contents();
        if (!contents.rewards()) {
            throw new InvalidInputException(file + " has no column reward. Name the right one with data.reward.");
        }
        if (spaces.maskWidth() > 0 && !contents.masks() && !contents.nextMasks()) {
            throw new InvalidInputException(
                    file + " has no column action_mask or next_action_mask, and the environment has masks."
                            + " Name the right ones with data.action_mask.");
        }
        RowPlayer player = new RowPlayer(spaces, preprocessing, task, (step, _, _) -> sink.accept(step));
        recording.read(row -> player.accept(row.known() ? row : null), () -> false);
        player.accept(null);
    }
}
