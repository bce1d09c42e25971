package dev.bellman.core.loop;

import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.game.Contestant;
import dev.bellman.core.game.Exploitability;
import dev.bellman.core.game.FrozenPolicy;
import dev.bellman.core.policy.Model;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Ranks the policies of a game of several teams, where the return against oneself means nothing.
 *
 * <ul>
 *   <li>With hidden information, the return against a fixed opponent rewards being exploitable. So the least exploitable policy is the
 *       best, or the latest where that cannot be computed.
 *   <li>Otherwise it is the one with the highest return against the game's own opponent.
 *   <li>Random play is soon beaten by all. So without such an opponent, each policy plays the best so far, and is rated by the result.
 * </ul>
 */
final class GameScorer {
    static final String RATING = "rating";

    private static final double ELO_PER_DECADE = 400;

    private final Configuration configuration;
    private final Model model;
    private final boolean hidden;
    private final boolean rates;

    GameScorer(Configuration configuration, Model model, String opponent) {
        this.configuration = configuration;
        this.model = model;
        hidden = configuration.agentConfig().spaces().hasHiddenInformation();
        rates = !hidden
                && opponent.equals(BaselineScore.RANDOM)
                && configuration.run().eval().against().isEmpty();
    }

    /** Whether merits are ratings, which hold only beside each other. */
    boolean rates() {
        return rates;
    }

    /**
     * Gives its merit to the policy that the model holds.
     *
     * @param best the best so far, with its merit
     * @param match plays that policy against a contestant, sampling
     */
    PolicyScorer.Scored rank(
            PolicyScorer.Scored scored,
            Optional<PolicySnapshot> best,
            double bestMerit,
            Function<Supplier<Contestant>, Evaluation> match) {
        if (hidden) {
            OptionalDouble exploitability = Exploitability.of(model, configuration.evaluated());
            return exploitability.isPresent()
                    ? scored.ranked(
                            -exploitability.getAsDouble(), Map.of(Exploitability.KEY, exploitability.getAsDouble()))
                    : scored.ranked((double) scored.snapshot().steps(), Map.of());
        }
        if (!rates) {
            return scored;
        }
        // Two policies that take their most likely actions would play the same few games over and over.
        double rating = best.map(kept ->
                        bestMerit + lead(match.apply(() -> FrozenPolicy.of(model, kept.policy(), true))))
                .orElseGet(() -> lead(match.apply(() -> Contestant.named(BaselineScore.RANDOM))));
        return scored.ranked(rating, Map.of(RATING, rating));
    }

    /** A lead in Elo points. Of a positive one only the part counts that lies two standard errors above even, or luck would add up. */
    static double lead(Evaluation match) {
        double wins = match.metrics().getOrDefault(GameEnvironment.WIN, 0.0);
        double losses = match.metrics().getOrDefault(GameEnvironment.LOSS, 0.0);
        double margin = wins - losses;
        double error = Math.sqrt(Math.max(0, wins + losses - margin * margin) / match.episodes());
        double certain =
                (margin > 0 ? Math.max(0, margin - 2 * error) : margin) * match.episodes() / (match.episodes() + 1.0);
        return ELO_PER_DECADE * StrictMath.log10((1 + certain) / (1 - certain));
    }
}
