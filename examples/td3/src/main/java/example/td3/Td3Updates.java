package example.td3;

import dev.bellman.api.agent.Resources;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.ValueLearning;

/** The graphs that learn from a batch: the critics' step, the actor's step, and the move of their targets. */
record Td3Updates(Optimizer critics, Optimizer actor, Routine moveTargets) {
    /** Also gives the networks their first weights. {@code noise} holds a standard normal draw for each action. */
    static Td3Updates compile(Td3 td3, ReplayBatch batch, Tensor noise, Resources resources) {
        Parameters online = new Parameters("online");
        Parameters target = new Parameters("target");
        Inputs inputs = new Inputs();
        Node seen = td3.trunk().encode(inputs.of("observations", batch.observations()));
        Node next = td3.trunk().encode(inputs.of("next_observations", batch.nextObservations()));
        Node taken = td3.scale().toUnits(inputs.of("actions", batch.actions())).clip(-1, 1);

        Node blur = inputs.of("noise", noise).times(0.2).clip(-0.5, 0.5);
        Node nextActions = td3.actor(target, next).plus(blur).clip(-1, 1);
        Node nextValues = td3.critic(target, 1, next, nextActions).min(td3.critic(target, 2, next, nextActions));
        Node targets = ValueLearning.target(
                inputs.of("returns", batch.returns()), inputs.of("discounts", batch.discounts()), nextValues);
        Node criticLoss = Losses.squaredError(td3.critic(online, 1, seen, taken), targets)
                .plus(Losses.squaredError(td3.critic(online, 2, seen, taken), targets))
                .mean();
        Node actorLoss =
                td3.critic(online, 1, seen, td3.actor(online, seen)).mean().negate();

        NetworkBackend backend = resources.backend();
        online.initialize(backend, resources.random("weights"));
        backend.compile(ValueLearning.follow(target, online, 1)).run();
        OptimizerSettings settings = td3.settings().optimizer();
        return new Td3Updates(
                new Optimizer(settings, Objective.minimize(criticLoss, online.child("critics")), inputs, backend),
                new Optimizer(settings, Objective.minimize(actorLoss, online.child("actor")), inputs, backend),
                backend.compile(
                        ValueLearning.follow(target, online, td3.settings().targetMix())));
    }
}
