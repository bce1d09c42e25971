package dev.bellman.env.remote;

import dev.bellman.api.env.Benchmarked;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Vectorized;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes the plain {@link Environment} that stands for one in a worker. */
final class RemoteEnvironments {
    private RemoteEnvironments() {}

    /** Starts a worker. The result has the optional interfaces that the environment there has, which only a proxy can choose at run time. */
    static Environment<?, ?> open(WorkerSpec spec) {
        WorkerPool pool = new WorkerPool(spec);
        RemoteEnvironment first = new RemoteEnvironment(pool, 1);
        Deque<RemoteEnvironment> made = new ArrayDeque<>(List.of(first));
        Environment<?, ?> plain = Vectorized.of(rows -> made.isEmpty() ? new RemoteEnvironment(pool, rows) : made.remove());
        List<Class<?>> extras = pool.description().stepsPerSecond().isPresent()
                ? List.of(Benchmarked.class, Rendered.class)
                : List.of(Benchmarked.class);
        Class<?>[] interfaces = Stream.concat(
                        Stream.<Class<?>>iterate(plain.getClass(), Objects::nonNull, Class::getSuperclass)
                                .flatMap(type -> Stream.of(type.getInterfaces())),
                        extras.stream())
                .distinct()
                .toArray(Class<?>[]::new);
        return (Environment<?, ?>) Proxy.newProxyInstance(Environment.class.getClassLoader(), interfaces, (proxy, method, arguments) -> {
            if (method.getName().equals("equals")) {
                return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
            }
            try {
                return method.invoke(extras.contains(method.getDeclaringClass()) ? first.questions(0) : plain, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
