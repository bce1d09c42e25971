package dev.bellman.tools.check;

/** A mistake that {@link Checker} looks for. */
public enum Fault {
    CRASH("It throws, or returns null", "reset and step must work for every seed and every legal action."),
    OBSERVATION_OUTSIDE_SPACE(
            "An observation lies outside its space",
            "Widen observationSpace(), or clip the value. The observation that ends an episode counts too."),
    NOT_FINITE(
            "An observation or a reward is NaN or infinite",
            "Look for a division by zero, the logarithm or root of a negative number, or a state that grows without limit."),
    EMPTY_MASK(
            "The mask allows no action",
            "Keep one action always legal, or end the episode with terminated when none is."),
    ENDLESS("Episodes never end", "Return terminated or truncated from step, or override stepLimit()."),
    SEED_IGNORED(
            "The seed does not decide the episode",
            "Make the random generator anew from the seed in reset, as in new Rng(seed), and use no other source of chance: not "
                    + "Math.random(), the clock, a static counter or the order of a hash set."),
    LEAK_BETWEEN_EPISODES(
            "State leaks from one episode into the next",
            "Set every field that step changes in reset, the random generator included."),
    LEAK_BETWEEN_COPIES(
            "Copies share state", "Remove static fields that change, and make new arrays and objects for each copy."),
    DRAWING(
            "Drawing disturbs the episode, or pictures vary in size",
            "render() must change no field, draw no random number of the episode, and always give the same size."),
    WRONG_MODEL("The transition model disagrees with the steps", "Derive step and model() from one function."),
    WRONG_AGENTS(
            "A game describes its agents wrongly",
            "Only agents that are present may act, teams and the marks of roles must hold throughout, and simultaneous moves are hidden information."),
    WRONG_OPPONENT(
            "A game's own opponent breaks the rules",
            "It must give a legal action, and search on a copy of the position."),
    INCOMPLETE_SYNC(
            "The saved state is incomplete",
            "Pass every field that changes through sync, or drop Stateful and let Bellman replay the episode.");

    private final String title;
    private final String remedy;

    Fault(String title, String remedy) {
        this.title = title;
        this.remedy = remedy;
    }

    String title() {
        return title;
    }

    /** How to mend it. */
    public String remedy() {
        return remedy;
    }
}
