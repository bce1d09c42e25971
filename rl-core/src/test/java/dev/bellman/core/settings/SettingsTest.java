package dev.bellman.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.YamlText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.Scale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    enum Style {
        PLAIN,
        VERY_FANCY
    }

    record Inner(
            @Setting(value = "1", doc = "") int depth,
            @Setting(value = "2", doc = "") int width) {}

    record Sample(
            @Setting(value = "100_000", min = 1, doc = "") long budgetSteps,

            @Setting(value = "0.99", min = 0, max = 1, doc = "")
            double gamma,

            @Setting(value = "false", doc = "") boolean dueling,
            @Setting(value = "[64, 64]", min = 1, doc = "") List<Integer> hidden,
            @Setting(value = "plain", doc = "") Style style,

            @Setting(value = "1 to 0.1 over 1e4 steps", min = 0, doc = "")
            Schedule epsilon,

            @Setting(doc = "") Optional<Path> file,

            @Setting(value = "4x4", doc = "", mayNameFile = true)
            String map,

            @Setting(value = "{width: 5}", doc = "") Inner inner) {
        Sample {
            if (dueling && hidden.isEmpty()) {
                throw new IllegalArgumentException("dueling needs a hidden layer");
            }
        }
    }

    @TempDir
    Path folder;

    @Test
    void defaultsComeFromTheAnnotations() {
        assertThat(Settings.defaults(Sample.class))
                .isEqualTo(new Sample(
                        100_000,
                        0.99,
                        false,
                        List.of(64, 64),
                        Style.PLAIN,
                        new Schedule(1, 0.1, 10_000),
                        Optional.empty(),
                        "4x4",
                        new Inner(1, 5)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "budget_steps: 250000",
                "budget_steps: 2.5e5",
                "budget_steps: 250_000",
                "budget_steps: '250000'",
                "\uFEFFbudget_steps: 250000  \r\n\r\n",
                "# note\n---\nbudget_steps: 0250000.0 # why"
            })
    void aFileAsPeopleSaveItIsAFileLikeAnyOther(String text) throws IOException {
        assertThat(read(text).budgetSteps()).isEqualTo(250_000);
    }

    @Test
    void dottedAndNestedKeysAreTheSame() {
        assertThat(Settings.of(Sample.class, "inner.depth: 3"))
                .isEqualTo(Settings.of(Sample.class, "inner: {depth: 3}"));
    }

    @Test
    void everyProblemComesAtOnceWithItsKeyAndLine() {
        assertThatThrownBy(() -> read(
                        "gama: 0.9\ngamma: 0,99\nhidden: [64, 0]\nstyle: fancy\nbudget_steps: 1.5\ninner: 3\ndueling:"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(
                        "7 problems",
                        "line 1): unknown key. Did you mean gamma?",
                        "line 2): expected a number from 0 to 1, but found '0,99'",
                        "hidden (",
                        "one of plain, very-fancy",
                        "expected a whole number of at least 1, but found '1.5'",
                        "inner.depth, inner.width",
                        "true or false, but found nothing");
    }

    @ParameterizedTest
    @ValueSource(strings = {".nan", "NaN", "Infinity", "1e999", "1e-999999999999", "[0.5]", "0x1", "-0.1"})
    void whatIsNotANumberInRangeIsRefused(String value) {
        assertThatThrownBy(() -> Settings.of(Sample.class, "gamma: " + value))
                .hasMessageContaining("expected a number from 0 to 1");
    }

    @Test
    void aRuleBetweenKeysSpeaksInItsOwnWords() {
        assertThatThrownBy(() -> Settings.of(Sample.class, "{dueling: yes, hidden: []}"))
                .hasMessage("dueling needs a hidden layer");
    }

    @Test
    void aKeyGivenTwiceIsRefusedWithItsLine() {
        assertThatThrownBy(() -> read("gamma: 0.9\n\ngamma: 0.8"))
                .hasMessageEndingWith("line 3: the key 'gamma' is given twice");
        assertThatThrownBy(() -> read("inner: {depth: 1}\ninner.depth: 2"))
                .hasMessageEndingWith("line 2: the key 'inner.depth' is given twice");
    }

    @Test
    void brokenYamlIsRefusedWithItsLine() {
        assertThatThrownBy(() -> read("inner:\n\tdepth: 1"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("line 2", "TAB");
        assertThatThrownBy(() -> read("- a\n- b")).hasMessageContaining("'key: value'");
    }

    @Test
    void aNoBreakSpaceIsNamed() {
        assertThatThrownBy(() -> read("dueling: no\ngamma:\u00a00.9\nmap: 8x8"))
                .hasMessageContaining("Line 2 has a no-break space");
        assertThatThrownBy(() -> read("gamma: 0.9\u00a0")).hasMessageEndingWith("found '0.9<no-break space>'");
        assertThatThrownBy(() -> read("inner:\n\u00a0\u00a0depth: 1"))
                .hasMessageStartingWith("<no-break space><no-break space>depth");
    }

    @Test
    void aThousandsSeparatorDoesNotSplitANumberInAList() throws IOException {
        assertThatThrownBy(() -> read("hidden: [1,024, 64]"))
                .hasMessageContainingAll("line 1", "1,024 is two numbers", "1_024");
        assertThat(read("hidden: [1, 024, 64,128]").hidden()).containsExactly(1, 24, 64, 128);
    }

    @Test
    void aMappingOverridesWhatItMerges() throws IOException {
        assertThat(read("inner: {depth: 3, <<: [{depth: 4, width: 6}, {width: 7}]}")
                        .inner())
                .isEqualTo(new Inner(3, 6));
        assertThatThrownBy(() -> read("inner: &a {<<: *a}")).hasMessageContaining("may nest 20 deep");
        assertThatThrownBy(() -> read("<<: 1")).hasMessageContaining("<< takes a mapping");
    }

    @Test
    void aFileInAnotherEncodingIsReadOrNamed() throws IOException {
        Path file = folder.resolve("run.yaml");
        assertThat(bind(Layer.read(Files.writeString(file, "map: été", StandardCharsets.UTF_16)))
                        .map())
                .isEqualTo("été");
        Files.writeString(file, "map: été", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Layer.read(file)).hasMessageEndingWith("it is not UTF-8 text");
    }

    @Test
    void whatIsTooDeepOrTooLargeIsRefused() {
        assertThatThrownBy(() -> read("a: " + "[".repeat(100_000)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("20");
        assertThatThrownBy(() -> read("a: &a [*a]")).hasMessageContaining("may nest 20 deep");
        String tenfold = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n"
                + IntStream.range(1, 12)
                        .mapToObj(i -> "a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(4)))
                        .collect(Collectors.joining());
        assertThatThrownBy(() -> read(tenfold)).hasMessageContaining("values at most");
        assertThatThrownBy(() -> read("#".repeat(YamlText.MAX_BYTES + 1)))
                .hasMessageContaining("the limit for settings");
    }

    @Test
    void pathsStartFromTheFileThatNamesThem() throws IOException {
        Path map = Files.writeString(folder.resolve("lake.txt"), "SG");
        assertThat(read("file: data.arrow").file()).contains(folder.resolve("data.arrow"));
        assertThat(read("map: lake.txt").map()).isEqualTo(map.toString());
        assertThat(read("map: 8x8").map()).isEqualTo("8x8");
    }

    @Test
    void anAssignmentIsTextUnlessItIsAListOrNull() {
        Origin origin = Origin.of("--set");
        assertThat(bind(Layer.assignment("map=C:\\lakes #1: a=b", origin)).map())
                .isEqualTo("C:\\lakes #1: a=b");
        assertThat(bind(Layer.assignment("hidden=[7, 9]", origin)).hidden()).containsExactly(7, 9);
        assertThatThrownBy(() -> Layer.assignment("gamma", origin)).hasMessage("--set takes KEY=VALUE, not 'gamma'");
    }

    @Property(seed = "1")
    void writtenSettingsReadBackTheSame(
            @ForAll String text, @ForAll @DoubleRange(max = 1) @Scale(17) double gamma, @ForAll Style style) {
        Sample sample = new Sample(
                Long.MAX_VALUE,
                gamma,
                true,
                List.of(3),
                style,
                new Schedule(gamma + 1e-7, 0, 5),
                Optional.empty(),
                text,
                new Inner(-1, 0));
        assertThat(Settings.of(
                        Sample.class, YamlText.write(Schema.of(Sample.class).plain(sample))))
                .isEqualTo(sample);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "~", "", "1e5", "a: b", " x ", "SF\nFG\n", "# no"})
    void textThatLooksLikeYamlStaysText(String text) {
        writtenSettingsReadBackTheSame(text, 0.5, Style.PLAIN);
    }

    private Sample read(String text) throws IOException {
        return bind(Layer.read(Files.writeString(folder.resolve("run.yaml"), text)));
    }

    private static Sample bind(Layer layer) {
        Problems problems = new Problems();
        Optional<Sample> sample = Schema.of(Sample.class).bind(layer, "", List.of(), problems);
        problems.throwIfAny();
        return sample.orElseThrow();
    }
}
