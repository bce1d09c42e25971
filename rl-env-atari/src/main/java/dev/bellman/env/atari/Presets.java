package dev.bellman.env.atari;

import dev.bellman.api.plugin.Preset;
import java.util.List;

/** Recommended settings for learning from pixels. */
final class Presets {
    private static final String PIXELS = """
            preprocessors: [grey, {id: resize, height: 84, width: 84}, {id: history, length: 4}, clip-reward]
            """;
    private static final String NETWORK = """
            algorithm.network: {filters: [32, 64, 64], kernels: [8, 4, 3], strides: [4, 2, 1], hidden: [512], activation: relu}
            algorithm.scale_rewards: false
            """;

    private static final String QUICK = """
            preprocessors: [grey, {id: resize, height: 84, width: 84}, background, {id: history, length: 4}, clip-reward]
            algorithm.network: {filters: [16, 32, 32], kernels: [8, 4, 3], strides: [4, 2, 1], hidden: [256], pixels: centred}
            """;

    private static final String ZOO_A2C = NETWORK + """
            copies: 16
            algorithm:
              gamma: 0.99
              gae_lambda: 1
              rollout_steps: 5
              entropy_weight: 0.01
              value_weight: 0.25
              shared_trunk: true
              optimizer: {method: rmsprop, learning_rate: 0.0007, decay: 0.99, epsilon: 1.0e-5, epsilon_inside_root: true, max_gradient_norm: 0.5}
            """;

    static final List<Preset> ATARI = List.of(
            // A policy that always takes its likeliest action can wait for ever to be served a ball.
            Preset.common(PIXELS + """
                    budget_steps: 10_000_000
                    eval: {every_steps: 150_000, episodes: 10, final_episodes: 30, sample: true}
                    """),
            Preset.of("ppo", QUICK + """
                    copies: 16
                    algorithm:
                      gamma: 0.99
                      gae_lambda: 0.9
                      rollout_steps: 64
                      batch_size: 128
                      epochs: 3
                      max_growth: 8
                      standardize_values: true
                      clip_range: 0.2
                      target_kl: 0.03 to 0.005 over 10000000 steps
                      entropy_weight: 0.01
                      shared_trunk: true
                      optimizer: {learning_rate: 0.001 to 0.0001 over 10000000 steps, epsilon: 1.0e-5, max_gradient_norm: 0.5}
                    """),
            Preset.of("pqn", QUICK + """
                    copies: 32
                    eval.epsilon: 0.001
                    algorithm:
                      gamma: 0.99
                      lambda: 0.65
                      epsilon: 1 to 0.005 over 250000 steps
                      exploration_hold_steps: 1
                      rollout_steps: 32
                      batch_size: 128
                      epochs: 2
                      offset_rate: 0
                      scale_rewards: false
                      optimizer.learning_rate: 0.0005 to 0.0001 over 10000000 steps
                    """),
            Preset.of("dqn", QUICK + """
                    copies: 16
                    memory.capacity_steps: 300_000
                    eval.epsilon: 0.001
                    algorithm:
                      gamma: 0.99
                      epsilon: 1 to 0.01 over 100000 steps
                      exploration_hold_steps: 1
                      warmup_steps: 10_000
                      batch_size: 64
                      train_every_steps: 16
                      target_every_steps: 2000
                      return_steps: 3
                      double_q: false
                      offset_rate: 0
                      scale_rewards: false
                      network.initialization: orthogonal
                      optimizer: {learning_rate: 0.0003 to 0.00005 over 10000000 steps, epsilon: 1.0e-5, max_gradient_norm: 10}
                    """),
            Preset.of("a2c", ZOO_A2C),
            // Mnih et al. (2015). Their optimizer's epsilon of 0.01 is for a loss summed over 32 steps; this is for the
            // mean.
            new Preset("nature", "dqn", NETWORK + """
                    budget_steps: 50_000_000
                    copies: 1
                    memory: {id: uniform, capacity_steps: 1_000_000}
                    eval: {episodes: 30, epsilon: 0.05, step_limit: 4500}
                    algorithm:
                      gamma: 0.99
                      epsilon: 1 to 0.1 over 1000000 steps
                      warmup_steps: 50_000
                      batch_size: 32
                      train_every_steps: 4
                      updates_per_round: 1
                      target_every_steps: 10_000
                      target_mix: 1
                      return_steps: 1
                      double_q: false
                      dueling: false
                      loss: huber
                      exploration_hold_steps: 1
                      offset_rate: 0
                      network.initialization: uniform
                      optimizer:
                        method: centered-rmsprop
                        learning_rate: 0.00025
                        decay: 0.95
                        epsilon: 9.765625e-6
                        epsilon_inside_root: true
                        max_gradient_norm: 0
                    """),
            // The settings of the RL Baselines3 Zoo.
            new Preset("zoo", "ppo", NETWORK + """
                    copies: 8
                    stagger: false
                    algorithm:
                      gamma: 0.99
                      gae_lambda: 0.95
                      rollout_steps: 128
                      batch_size: 256
                      epochs: 4
                      max_growth: 1
                      target_kl: 0
                      clip_range: 0.1 to 0 over 10000000 steps
                      entropy_weight: 0.01
                      value_weight: 0.5
                      shared_trunk: true
                      optimizer: {method: adam, learning_rate: 0.00025 to 0 over 10000000 steps, epsilon: 1.0e-5, max_gradient_norm: 0.5}
                    """),
            new Preset("zoo", "dqn", NETWORK + """
                    copies: 4
                    memory: {id: uniform, capacity_steps: 100_000}
                    eval.epsilon: 0.01
                    algorithm:
                      gamma: 0.99
                      epsilon: 1 to 0.01 over 1000000 steps
                      exploration_hold_steps: 1
                      warmup_steps: 100_000
                      batch_size: 32
                      train_every_steps: 4
                      target_every_steps: 1000
                      return_steps: 1
                      double_q: false
                      dueling: false
                      loss: huber
                      offset_rate: 0
                      optimizer: {method: adam, learning_rate: 0.0001, epsilon: 1.0e-8, max_gradient_norm: 10}
                    """),
            new Preset("zoo", "a2c", ZOO_A2C));

    // A ball falls in 11 steps and the next owes it little, so a short horizon loses nothing and learns far sooner.
    static final List<Preset> PADDLE = List.of(
            Preset.common(PIXELS + """
                    budget_steps: 300_000
                    eval: {every_steps: 8000, episodes: 10, final_episodes: 100}
                    """),
            Preset.of("dqn", NETWORK + """
                    copies: 8
                    memory.capacity_steps: 50_000
                    algorithm:
                      gamma: 0.9
                      epsilon: 1 to 0.05 over 10000 steps
                      warmup_steps: 2000
                      batch_size: 32
                      train_every_steps: 8
                      target_every_steps: 500
                      return_steps: 3
                      double_q: false
                      network.initialization: orthogonal
                      optimizer.learning_rate: 0.0005 to 0.0001 over 50000 steps
                    """),
            Preset.of("ppo", NETWORK + """
                    copies: 16
                    algorithm:
                      gamma: 0.9
                      gae_lambda: 0.8
                      rollout_steps: 32
                      batch_size: 64
                      epochs: 3
                      clip_range: 0.2
                      optimizer.learning_rate: 0.0005 to 0.0001 over 50000 steps
                    """),
            Preset.of("a2c", NETWORK + """
                    copies: 16
                    algorithm: {gamma: 0.9, gae_lambda: 0.8, rollout_steps: 5, optimizer.learning_rate: 0.0005}
                    """));

    private Presets() {}
}
