package dev.bellman.env.frozenlake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.GridWorld;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MapsTest {
    private static final Lake CLEAN = new Lake("SFH" + "FFG", 3);

    @TempDir
    Path folder;

    private String save(String text) throws IOException {
        return Files.writeString(folder.resolve("lake.txt"), text).toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SFH\nFFG\n",
                "SFH\nFFG",
                "SFH\r\nFFG\r\n",
                "SFH\rFFG",
                "\uFEFFSFH\nFFG",
                "\n\nSFH\n \nFFG\n\n",
                "SFH  \n\tFFG\u00a0",
                "sfh\nffg",
                "S F H\nF F G",
                "S,F,H\nF,F,G\n,,",
                ",,S,F,H,,\n,,F,\tF,G,,",
                "\"S\",\"F\",\"H\",\"\"\n\"F\",\"F\",\"G\",\"\"",
                "'SFH',\n'FFG',",
                "SFH, FFG"
            })
    void aMapAsPeopleSaveOrTypeItIsTheCleanOne(String text) throws IOException {
        assertThat(Maps.read(save(text))).isEqualTo(CLEAN);
        assertThat(Maps.read(text)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "SFH//FG | , line 3: this row has 2 cells, but the first has 3",
                "SFH/F0G | , line 2: '0' is not S (start), F (frozen), H (hole) or G (goal)",
                "S,,F,H/F,F,,G | , line 1: a cell is empty; write F for frozen ground",
                "S;F;H/F; ;G | , line 2: a cell is empty; write F for frozen ground",
                "S\t\tH/H\t\tG | , line 1: a cell is empty; write F for frozen ground",
                "FFH/FFG | : the map has no start, S",
                "SFH/FFF | : the map has no goal, G",
                "/ | : the map has no start, S"
            })
    void aFaultIsRefusedWithItsPlace(String text, String message) throws IOException {
        String file = save(text.replace('/', '\n'));
        assertThatThrownBy(() -> Maps.read(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessage(file + message);
    }

    @Test
    void anotherEncodingOrAMissingFileIsNamedAsTheCause() throws IOException {
        Path file = Files.writeString(folder.resolve("wide.txt"), "SFG", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> Maps.read(file.toString())).hasMessageContaining("line 1: a map is plain UTF-8 text");
        assertThatThrownBy(() -> Maps.read("5x5")).hasMessageContaining("'5x5' is not 4x4, 8x8");
    }

    @Test
    void mapsPastTheLimitsAreRefused() throws IOException {
        assertThatThrownBy(() -> Maps.read("SG" + "F".repeat(Maps.MAX_CELLS)))
                .hasMessageContaining("at most 2000000 cells");
        String file = save(" ".repeat(Maps.MAX_FILE_BYTES + 1));
        assertThatThrownBy(() -> Maps.read(file)).hasMessageContaining("at most 8000000 bytes");
    }

    @Test
    void resolvedSettingsOutliveTheFileOfAMillionCells() throws IOException {
        String file = save("S" + ("F".repeat(999) + "\nF").repeat(999) + "F".repeat(998) + "G");
        FrozenLakeProvider provider = new FrozenLakeProvider();
        FrozenLakeSettings resolved = provider.resolve(new FrozenLakeSettings(file, true));
        Files.delete(Path.of(file));
        FrozenLake lake = provider.create(resolved);
        assertThat(List.of(lake.rows(), lake.columns(), lake.render().getWidth()))
                .containsExactly(1000, 1000, 320);
        assertThat(lake.cell(999_999)).isEqualTo(GridWorld.Cell.GOAL);
    }

    @Property(seed = "1", tries = 2000)
    void anyTextIsRefusedOrReadsBackTheSame(
            @ForAll @Chars({'S', 'f', 'H', 'g', ' ', ',', '\n', '\r'}) @StringLength(max = 8) String text) {
        Lake lake;
        try {
            lake = Maps.read(text);
        } catch (InvalidInputException refused) {
            assertThat(refused).hasMessageStartingWith("env.map");
            return;
        }
        assertThat(Maps.read(lake.toString())).isEqualTo(lake);
    }
}
