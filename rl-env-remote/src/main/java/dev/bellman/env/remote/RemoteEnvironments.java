package dev.bellman.env.remote;

import dev.bellman.api.env.Benchmarked;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Vectorized;
import dev.bellman.api.game.Dealt;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the plain {@link Environment} that stands for one in a worker. */
final class RemoteEnvironments {
    private RemoteEnvironments() {}

    /** Starts a worker. The result has the optional interfaces that the environment there has. */
    static Environment<?, ?> open(WorkerSpec spec) {
        WorkerPool pool = new WorkerPool(spec);
        RemoteEnvironment first = new RemoteEnvironment(pool, 1);
        Deque<RemoteEnvironment> made = new ArrayDeque<>(List.of(first));
        Environment<?, ?> plain =
                Vectorized.of(rows -> made.isEmpty() ? new RemoteEnvironment(pool, rows) : made.remove());
        Questions questions = first.questions(0);
        Map<Class<?>, Object> extras = new LinkedHashMap<>();
        pool.description().stepsPerSecond().ifPresent(_ -> extras.put(Rendered.class, questions));
        pool.description().published().ifPresent(_ -> extras.put(Benchmarked.class, questions));
        Optional<GameLayout> layout = pool.description().game();
        if (layout.isEmpty()) {
            return (Environment<?, ?>) extend(plain, extras);
        }
        RemoteGame game = new RemoteGame(plain, questions, layout.get());
        if (layout.get().deals() > 0) {
            extras.put(Dealt.class, game.dealer());
        }
        return GameEnvironment.of((Game<?, ?>) extend(game, extras));
    }

    /** An object with the interfaces of {@code base} and those of {@code extras}, which only a proxy can choose at run time. */
    @SuppressWarnings("ReferenceEquality") // A copy equals itself alone.
    private static Object extend(Object base, Map<Class<?>, Object> extras) {
        Class<?>[] interfaces = Stream.concat(
                        Stream.<Class<?>>iterate(base.getClass(), Objects::nonNull, Class::getSuperclass)
                                .flatMap(type -> Stream.of(type.getInterfaces())),
                        extras.keySet().stream())
                .distinct()
                .toArray(Class<?>[]::new);
        return Proxy.newProxyInstance(Environment.class.getClassLoader(), interfaces, (proxy, method, arguments) -> {
            try {
                return method.getName().equals("equals")
                        ? proxy == arguments[0]
                        : method.invoke(extras.getOrDefault(method.getDeclaringClass(), base), arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
