package dev.bellman.env.cartpole;

import dev.bellman.api.plugin.Setting;

/** The keys under {@code env} for {@link CartPole}. */
public record CartPoleSettings(
        @Setting(
                value = "v1",
                doc = "Gymnasium's version: v1 lasts 500 steps and passes at 475, v0 lasts 200 and passes at 195.")
        Version version) {

    /** Gymnasium's versions, which share their physics. */
    public enum Version {
        V0(200, 195),
        V1(500, 475);

        final int stepLimit;
        final double passMark;

        Version(int stepLimit, double passMark) {
            this.stepLimit = stepLimit;
            this.passMark = passMark;
        }
    }
}
