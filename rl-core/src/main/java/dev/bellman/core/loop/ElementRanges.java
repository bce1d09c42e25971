package dev.bellman.core.loop;

import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value that each number of a space has had. A list's elements count together. */
final class ElementRanges {
    private final List<Space.Element> elements;
    private final double[] lows;
    private final double[] highs;

    private final List<RecordLayout.ListLayout> lists;
    /** For each element, the list that it lies in. */
    private final RecordLayout.@Nullable ListLayout[] within;

    ElementRanges(Space<?> space, List<Space.Element> elements) {
        lists = space instanceof RecordSpace<?> records ? records.layout().lists() : List.of();
        within = elements.stream()
                .map(element -> lists.stream()
                        .filter(list -> element.index() >= list.offset() && element.index() < list.end())
                        .findAny()
                        .orElse(null))
                .toArray(RecordLayout.ListLayout[]::new);
        this.elements = elements;
        lows = new double[elements.size()];
        highs = new double[elements.size()];
        Arrays.fill(lows, Double.POSITIVE_INFINITY);
        Arrays.fill(highs, Double.NEGATIVE_INFINITY);
    }

    List<Space.Element> elements() {
        return elements;
    }

    void add(Tensor batch, int row) {
        int first = row * batch.rowSize();
        for (int i = 0; i < lows.length; i++) {
            RecordLayout.ListLayout list = within[i];
            int count = list == null ? 1 : (int) batch.get(first + list.countOffset());
            int stride = list == null ? 0 : list.element().width();
            for (int item = 0; item < count; item++) {
                double value = batch.get(first + elements.get(i).index() + item * stride);
                lows[i] = Math.min(lows[i], value);
                highs[i] = Math.max(highs[i], value);
            }
        }
    }

    /**
     * The elements that have had one value only, here and in all of {@code others}, with that value. It leaves out what is constant by
     * design: the length of a list that is not empty, and the padding of an array whose other numbers vary.
     */
    Map<Space.Element, Double> constants(List<ElementRanges> others) {
        Map<Space.Element, Double> constants = new LinkedHashMap<>();
        for (int i = 0; i < lows.length; i++) {
            int element = i;
            int index = elements.get(i).index();
            if (highs[i] > 0 && lists.stream().anyMatch(list -> list.countOffset() == index)) {
                continue;
            }
            if (lows[i] == highs[i]
                    && others.stream()
                            .allMatch(other ->
                                    other.lows[element] == lows[element] && other.highs[element] == lows[element])) {
                constants.put(elements.get(i), lows[i]);
            }
        }
        Set<String> varying = elements.stream()
                .filter(element -> !constants.containsKey(element))
                .map(ElementRanges::field)
                .collect(Collectors.toSet());
        constants.keySet().removeIf(element -> varying.contains(field(element)));
        return constants;
    }

    private static String field(Space.Element element) {
        return element.name().replaceFirst("\\[\\d+]$", "");
    }
}
