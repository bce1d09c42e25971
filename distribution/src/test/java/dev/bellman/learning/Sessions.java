package dev.bellman.learning;

import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.Actor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Session;

/** Plays stepped environments through the calls that a simulator with its own loop would make. */
final class Sessions {
    private Sessions() {}

    @SuppressWarnings("unchecked") // They are the task's own spaces.
    static Session<Object, Object> open(Pipeline<?, ?> pipeline, Environment<Object, Object> task) {
        Space<Object> observations = task.observationSpace();
        ActionSpace<?> actions = task.actionSpace();
        return (Session<Object, Object>)
                switch (task) {
                    case Masked legal -> (Session<?, ?>) pipeline.session(observations, (Discrete) actions, legal);
                    case Constrained<?> legal ->
                        pipeline.session(observations, (RecordSpace<Object>) actions, (Constrained<Object>) legal);
                    default -> pipeline.session(observations, actions);
                };
    }

    static void play(Session<Object, Object> session, Environment<Object, Object> task, long seed) {
        session.start(task.reset(seed));
        Step<Object> step;
        int length = 0;
        do {
            step = limited(task.step(session.act()), ++length, task);
            session.observe(step);
        } while (!step.ended());
    }

    /** Over 100 episodes that no training has seen. */
    @SuppressWarnings("unchecked")
    static double meanReturn(Policy<Object, Object> policy, Environment<Object, Object> task) {
        double total = 0;
        try (Actor<Object, Object> actor = policy.newActor(0)) {
            for (int episode = 0; episode < 100; episode++) {
                actor.reset();
                Step<Object> step = new Step<>(task.reset(-1 - episode), 0, false);
                for (int length = 1; !step.ended(); length++) {
                    Object action =
                            switch (task) {
                                case Masked legal -> actor.act(step.observation(), legal);
                                case Constrained<?> legal ->
                                    actor.actWithin(step.observation(), (Constrained<Object>) legal);
                                default -> actor.act(step.observation());
                            };
                    step = limited(task.step(action), length, task);
                    total += step.reward();
                }
            }
        }
        return total / 100;
    }

    private static Step<Object> limited(Step<Object> step, int length, Environment<?, ?> task) {
        return length < task.stepLimit().orElse(Integer.MAX_VALUE)
                ? step
                : new Step<>(step.observation(), step.reward(), step.terminated(), true);
    }
}
