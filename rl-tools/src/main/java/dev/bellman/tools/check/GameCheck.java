package dev.bellman.tools.check;

import dev.bellman.api.Rng;
import dev.bellman.api.game.Dealt;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.game.GameTraits;
import dev.bellman.api.game.Match;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.game.Exploitability;
import java.util.Arrays;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Looks at what one agent's view of a game does not show: every agent at every turn, and the game's own opponents. */
final class GameCheck {
    private static final int GAMES = 20;
    private static final int MOST_TURNS = 200;

    private final Game<Object, Object> game;
    private final GameTraits traits;
    private final Match<Object> match;
    private final BiConsumer<Fault, String> report;
    private final int[] teams;
    private int seed;

    @SuppressWarnings("unchecked") // The game is given only values of its own spaces.
    GameCheck(GameEnvironment<?, ?> environment, BiConsumer<Fault, String> report) {
        this.report = report;
        game = (Game<Object, Object>) environment.game();
        traits = environment.traits();
        match = new Match<>(game, Math.min(MOST_TURNS, game.stepLimit().orElse(MOST_TURNS)));
        teams = agents().map(game::team).toArray();
    }

    void run() {
        Opponent<Object> atRandom = Opponent.random(game);
        for (seed = 0; seed < GAMES; seed++) {
            match.start(seed, _ -> atRandom);
            agents().forEach(this::inspect);
            while (!match.hasEnded()) {
                inspectTurn();
                match.playTurn();
                agents().forEach(this::inspect);
            }
        }
        if (game instanceof Dealt) {
            int actions = (Space<?>) game.actionSpace() instanceof Discrete(int count) ? count : 1;
            Exploitability.of(game, () -> _ -> new double[actions]);
        }
    }

    private void inspect(int agent) {
        Object observation = Objects.requireNonNull(game.observe(agent), "observe returned null");
        if (!game.observationSpace().contains(observation)) {
            found(
                    Fault.OBSERVATION_OUTSIDE_SPACE,
                    "the observation of agent " + agent + " does not fit " + game.observationSpace());
        } else if (traits.roles() > 1 && !marksOneRole((float[]) observation)) {
            found(
                    Fault.WRONG_AGENTS,
                    "the last " + traits.roles() + " numbers that agent " + agent + " sees are not one 1 among zeros");
        }
        if (traits.state().filter(space -> !space.contains(game.state(agent))).isPresent()) {
            found(
                    Fault.OBSERVATION_OUTSIDE_SPACE,
                    "the state for agent " + agent + " does not fit "
                            + traits.state().get());
        }
        if (game.team(agent) != teams[agent]) {
            found(Fault.WRONG_AGENTS, "agent " + agent + " has changed its team");
        }
        if (!game.isOver() && game.isActing(agent) && !game.isPresent(agent)) {
            found(Fault.WRONG_AGENTS, "agent " + agent + " is acting, and is not present");
        }
    }

    private void inspectTurn() {
        int[] acting = agents().filter(match::isActing).toArray();
        if (!traits.hidden() && IntStream.of(acting).map(game::team).distinct().count() > 1) {
            found(Fault.WRONG_AGENTS, "agents of different teams act at once, and hasHiddenInformation is false");
        }
        new TreeMap<>(game.opponents())
                .forEach((name, opponent) ->
                        IntStream.of(acting).limit(2).forEach(agent -> inspect(name, opponent, agent)));
    }

    private void inspect(String name, Opponent<Object> opponent, int agent) {
        int before = digest();
        Object action = opponent.act(agent, new Rng(seed));
        if (action == null || !match.allows(agent, action)) {
            found(
                    Fault.WRONG_OPPONENT,
                    "'" + name + "' chose " + action + " for agent " + agent + ", which is not legal");
        } else if (digest() != before) {
            found(Fault.WRONG_OPPONENT, "'" + name + "' changed the game");
        }
    }

    private int digest() {
        Tensor seen = game.observationSpace().batch(teams.length);
        agents().forEach(agent -> game.observationSpace().write(game.observe(agent), seen, agent));
        return Arrays.hashCode(
                IntStream.range(0, seen.shape().size()).mapToDouble(seen::get).toArray());
    }

    private boolean marksOneRole(float[] observation) {
        float[] marks = Arrays.copyOfRange(observation, observation.length - traits.roles(), observation.length);
        Arrays.sort(marks);
        return marks[0] == 0 && marks[marks.length - 2] == 0 && marks[marks.length - 1] == 1;
    }

    private IntStream agents() {
        return IntStream.range(0, traits.agents());
    }

    private void found(Fault fault, String evidence) {
        report.accept(fault, RandomRollout.place(seed, match.turns()) + ", " + evidence);
    }
}
