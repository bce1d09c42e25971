package dev.bellman.api.game;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import java.awt.image.BufferedImage;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Game} as an environment, which is how a provider or a pipeline hands it to Bellman. Training takes the game out, and learns
 * from all its agents. Evaluation and {@code rl check} use the environment itself: one agent's view of a whole game, with opponents in
 * the other seats. Until it is {@link #seat seated}, the seed picks the agent and the others play at random.
 *
 * <p>In a game of several teams, its metrics {@link #WIN}, {@link #DRAW} and {@link #LOSS} say how that agent's team did.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public class GameEnvironment<O, A> implements Environment<O, A>, Measured, Baselines<O, A> {
    public static final String WIN = "win";
    public static final String DRAW = "draw";
    public static final String LOSS = "loss";

    private final Game<O, A> game;
    private final GameTraits traits;
    private final Match<A> match;
    private final Opponent<A> atRandom;
    private @Nullable IntFunction<Opponent<A>> others;
    private int seat;
    private long seed;

    private GameEnvironment(Game<O, A> game) {
        this.game = game;
        traits = GameTraits.of(game);
        match = new Match<>(game, game.stepLimit().orElse(Integer.MAX_VALUE));
        atRandom = Opponent.random(game);
    }

    /** The environment of this copy of a game. Closing it closes the game. */
    public static <O, A> GameEnvironment<O, A> of(Game<O, A> game) {
        // Bellman knows what an environment can do by the interfaces that it implements.
        class Drawn extends GameEnvironment<O, A> implements Rendered {
            Drawn() {
                super(game);
            }
        }
        class WithMasks extends GameEnvironment<O, A> implements Masked {
            WithMasks() {
                super(game);
            }
        }
        class DrawnWithMasks extends WithMasks implements Rendered {}
        class WithConstraints extends GameEnvironment<O, A> implements Constrained<A> {
            WithConstraints() {
                super(game);
            }
        }
        class DrawnWithConstraints extends WithConstraints implements Rendered {}

        boolean drawn = game instanceof Rendered;
        if (game.actionSpace() instanceof Discrete) {
            return drawn ? new DrawnWithMasks() : new WithMasks();
        }
        if (game.actionSpace() instanceof RecordSpace<?> record
                && new ActionParts(game.observationSpace(), record).maskWidth() > 0) {
            return drawn ? new DrawnWithConstraints() : new WithConstraints();
        }
        return drawn ? new Drawn() : new GameEnvironment<>(game);
    }

    public Game<O, A> game() {
        return game;
    }

    public GameTraits traits() {
        return traits;
    }

    /** From the next reset on, this is {@code agent}'s view, and each reset asks {@code opponents} who plays each other agent. */
    public void seat(int agent, IntFunction<Opponent<A>> opponents) {
        seat = agent;
        others = opponents;
    }

    @Override
    public Space<O> observationSpace() {
        return game.observationSpace();
    }

    @Override
    public ActionSpace<A> actionSpace() {
        return game.actionSpace();
    }

    /** A game that ends before this agent's first turn still counts: its episode is one step, whose action is ignored. */
    @Override
    public O reset(long gameSeed) {
        IntFunction<Opponent<A>> seating = others;
        seed = gameSeed;
        if (seating == null) {
            seat = new Rng(Rng.derive(seed, "seat")).nextInt(traits.agents());
        }
        match.start(seed, agent -> agent == seat ? null : seating == null ? atRandom : seating.apply(agent));
        playOthers();
        return game.observe(seat);
    }

    /** An agent that leaves the game loses a life. */
    @Override
    public Step<O> step(A action) {
        boolean left = false;
        if (!match.hasEnded()) {
            match.choose(seat, action);
            match.playTurn();
            left = match.hasLeft(seat);
            left |= playOthers();
        }
        boolean over = game.isOver();
        return new Step<>(game.observe(seat), match.takeReward(seat), over, !over && match.hasEnded(), left);
    }

    /** As {@link Constrained#isLegal}. */
    public boolean isLegal(A action) {
        return match.hasEnded() || game.isLegal(seat, action);
    }

    /** As {@link Masked#isLegal}. */
    @SuppressWarnings("unchecked") // Only discrete actions have masks.
    public boolean isLegal(int action) {
        return isLegal((A) Integer.valueOf(action));
    }

    /** As {@link Rendered#render}, if the game is. */
    public BufferedImage render() {
        return ((Rendered) game).render();
    }

    /** As {@link Rendered#stepsPerSecond}, likewise. */
    public int stepsPerSecond() {
        return ((Rendered) game).stepsPerSecond();
    }

    @Override
    public Map<String, Double> metrics() {
        Map<String, Double> metrics = new HashMap<>(game instanceof Measured own ? own.metrics() : Map.of());
        if (traits.isCompetitive()) {
            int outcome = match.outcome(seat);
            metrics.put(WIN, outcome > 0 ? 1.0 : 0.0);
            metrics.put(DRAW, outcome == 0 ? 1.0 : 0.0);
            metrics.put(LOSS, outcome < 0 ? 1.0 : 0.0);
        }
        return metrics;
    }

    /** The hand-written players of a cooperative task. */
    @Override
    public Map<String, Function<O, A>> baselines() {
        Map<String, Function<O, A>> rules = new TreeMap<>();
        if (!traits.isCompetitive()) {
            Rng random = new Rng(Rng.derive(seed, "baseline"));
            game.opponents()
                    .forEach((name, player) -> rules.put(
                            name,
                            observation -> match.hasEnded() ? actionSpace().sample(random) : player.act(seat, random)));
        }
        return rules;
    }

    @Override
    public OptionalInt stepLimit() {
        return game.stepLimit();
    }

    @Override
    public void close() {
        game.close();
    }

    /** Plays on to this agent's next turn, and returns whether it left on the way. */
    private boolean playOthers() {
        boolean left = false;
        while (!match.hasEnded() && !match.awaits(seat)) {
            match.playTurn();
            left |= match.hasLeft(seat);
        }
        return left;
    }
}
