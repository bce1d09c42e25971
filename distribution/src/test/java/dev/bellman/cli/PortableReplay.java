package dev.bellman.cli;

import dev.bellman.runtime.PortableActor;
import dev.bellman.runtime.PortablePolicy;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Plays stored observations to portable policies. It runs as a source file on Java 17, with rl-runtime's jar alone. */
public final class PortableReplay {
    static final int EPISODE_STEPS = 37;
    static final long SEED = 5;

    private PortableReplay() {}

    /** Each argument names a NAME.policy and its NAME.in, and gets a NAME.out. */
    @SuppressWarnings("unchecked")
    public static void main(String[] names) throws IOException, ClassNotFoundException {
        for (String name : names) {
            try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(Path.of(name + ".in"))));
                    var out = new ObjectOutputStream(
                            new BufferedOutputStream(Files.newOutputStream(Path.of(name + ".out"))))) {
                Class<Object> observationType = (Class<Object>) in.readObject();
                Class<?> actionType = (Class<?>) in.readObject();
                boolean masked = in.readBoolean();
                PortableActor<Object, Object> actor = PortablePolicy.load(
                                Path.of(name + ".policy"), observationType, (Class<Object>) actionType)
                        .newActor(SEED);
                List<Object> actions = new ArrayList<>();
                for (Object observation : (List<?>) in.readObject()) {
                    int step = actions.size();
                    if (step % EPISODE_STEPS == 0) {
                        actor.reset();
                    }
                    if (!masked) {
                        actions.add(kept(actor.act(observation)));
                    } else if (actionType == Integer.class) {
                        actions.add(actor.act(observation, action -> isLegal(step, action)));
                    } else {
                        actions.add(actor.actWithin(observation, action -> isLegal(step, action)));
                    }
                }
                out.writeObject(actions);
            }
        }
    }

    /** Allows about two actions in three, and always one that starts with 0. */
    static boolean isLegal(int step, Object action) {
        Object first = action instanceof Map<?, ?> map ? map.values().iterator().next() : action;
        return first.equals(0) || (step + action.hashCode()) % 3 != 0;
    }

    static Object kept(Object action) {
        return action instanceof float[] reused ? reused.clone() : action;
    }
}
