package dev.bellman.sweep;

import dev.bellman.api.Rng;
import dev.bellman.core.settings.Numerals;
import dev.bellman.core.settings.Problems;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** How a random search draws the value of one key. */
record SearchDistribution(String key, Function<Rng, Value> draw) {
    /** Enough to tell draws apart, and few enough to read. */
    private static final MathContext DIGITS = new MathContext(4);

    private static final String FORMS =
            "expected a list to choose from, or {uniform: [LOW, HIGH]}, {log_uniform: [LOW, HIGH]} or {integer: [LOW, HIGH]}";

    /** The distributions that {@code space} describes; those that are wrong go to {@code problems}. */
    static List<SearchDistribution> all(Layer space, String prefix, Problems problems) {
        Map<String, SearchDistribution> byKey = new LinkedHashMap<>();
        space.values().forEach((key, value) -> {
            try {
                SearchDistribution distribution = of(key, value);
                require(byKey.putIfAbsent(distribution.key, distribution) == null, "a key has one distribution");
            } catch (IllegalArgumentException e) {
                problems.add(prefix + "." + key, value.origin(), String.valueOf(e.getMessage()));
            }
        });
        return List.copyOf(byKey.values());
    }

    private static SearchDistribution of(String written, Value value) {
        List<Value> items = value instanceof Value.Items list ? list.items() : List.of();
        require(!items.isEmpty(), FORMS);
        int dot = written.lastIndexOf('.');
        String form = written.substring(dot + 1);
        if (dot < 0 || !List.of("uniform", "log_uniform", "integer").contains(form)) {
            return new SearchDistribution(written, random -> items.get(random.nextInt(items.size())));
        }
        require(items.size() == 2, FORMS);
        double low = bound(items.getFirst(), form);
        double high = bound(items.getLast(), form);
        require(low < high && Double.isFinite(high - low), "the first bound must be below the second");
        Function<Rng, BigDecimal> number =
                switch (form) {
                    case "uniform" -> random -> rounded(random.nextDouble(low, high), low, high);
                    case "log_uniform" -> {
                        require(low > 0, "the bounds must be above 0");
                        yield random -> rounded(
                                StrictMath.exp(random.nextDouble(StrictMath.log(low), StrictMath.log(high))),
                                low,
                                high);
                    }
                    default -> {
                        require(
                                low == Math.rint(low) && high == Math.rint(high) && Math.max(-low, high) < 1e15,
                                "the bounds must be whole numbers below 1e15");
                        yield random -> BigDecimal.valueOf((long) low + random.nextLong((long) (high - low) + 1));
                    }
                };
        return new SearchDistribution(
                written.substring(0, dot),
                random -> new Value.Text(number.apply(random).toPlainString(), value.origin()));
    }

    /** To four digits of the value or of the range, whichever is finer. */
    private static BigDecimal rounded(double value, double low, double high) {
        int scale = new BigDecimal(Math.min(Math.abs(value), high - low), DIGITS).scale();
        return new BigDecimal(value)
                .setScale(scale, RoundingMode.HALF_EVEN)
                .max(BigDecimal.valueOf(low))
                .min(BigDecimal.valueOf(high))
                .stripTrailingZeros();
    }

    private static double bound(Value value, String form) {
        String text = String.valueOf(value.plain());
        return (form.equals("integer") ? Numerals.readUnambiguous(text) : Numerals.read(text)).doubleValue();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
