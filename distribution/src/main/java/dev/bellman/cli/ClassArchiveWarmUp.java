package dev.bellman.cli;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;

/** Runs the usual commands briefly in a scratch folder, so that the launcher learns which classes to archive. */
final class ClassArchiveWarmUp {
    private ClassArchiveWarmUp() {}

    static void main(String[] args) {
        String folder = args[0];
        String brief = " --set=eval.final_episodes=1 --set=eval.episodes=1 --set=eval.every_steps=200 --out=";
        for (String command : List.of(
                "--help",
                "list",
                "describe dqn",
                "train dqn cartpole --steps=300 --set=algorithm.warmup_steps=290 --set=algorithm.batch_size=2 --json"
                        + brief + "@/dqn",
                "train ppo pendulum --steps=16 --set=copies=2 --set=algorithm.rollout_steps=8 --set=algorithm.epochs=1"
                        + brief + "@/ppo",
                "train q-learning frozenlake --steps=100" + brief + "@/table",
                "resume @/table --steps=200",
                "eval @/table")) {
            PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
            Main.run(
                    nowhere,
                    new PrintWriter(System.err, true, System.err.charset()),
                    Stream.of(command.split(" "))
                            .map(word -> word.replace("@", folder))
                            .toArray(String[]::new));
        }
    }
}
