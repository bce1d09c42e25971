package dev.bellman.core.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.settings.Settings;
import dev.bellman.store.Python;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One log in many forms, which must give the same transitions or say what is wrong. */
class LogFormatsTest {
    private static final Spaces SPACES = new Spaces(Box.unbounded(2), new Discrete(2), false);
    private static final String COLUMNS = "observation: [stock level, price], episode: shop, terminated: done";
    private static final String CLEAN = """
            shop,stock level,price,action,reward,done
            a,1,0.5,0,1.5,0
            a,2,1.25,1,-2,0
            a,3,1200.5,1,0,1
            b,4,2,0,3,0
            b,5,2,0,4,0
            """;
    private static final List<String> EXPECTED = List.of(
            "[1.0, 0.5] 0 1.5 [2.0, 1.25]",
            "[2.0, 1.25] 1 -2.0 [3.0, 1200.5]",
            "[3.0, 1200.5] 1 0.0 terminated",
            "[4.0, 2.0] 0 3.0 [5.0, 2.0]",
            "[5.0, 2.0] 0 4.0 unknown");

    public enum Kind {
        VAN,
        CAR
    }

    public record Vehicle(double load, Kind kind) {}

    public record Yard(int hour, @Size(max = 2) List<Vehicle> vehicles) {}

    public record Send(@Pick("vehicles") int vehicle) {}

    @TempDir
    Path folder;

    @Test
    void nextObservationsFollowFromTheOrderWithinAnEpisode() throws IOException {
        assertThat(rows(csv(CLEAN), "")).isEqualTo(EXPECTED);
        List<String> lines = CLEAN.lines().toList();
        String interleaved = IntStream.of(0, 1, 4, 2, 5, 3).mapToObj(lines::get).collect(Collectors.joining("\n"));
        assertThat(rows(csv(interleaved), "")).isEqualTo(EXPECTED);
    }

    @Test
    void anEpisodesNameMayComeBackAfterItHasEnded() throws IOException {
        assertThat(rows(csv(CLEAN.replace("b,", "a,")), "")).isEqualTo(EXPECTED);
    }

    @Test
    void aFolderIsReadInTheOrderOfItsNumbers() throws IOException {
        List<String> lines = CLEAN.lines().toList();
        Files.write(folder.resolve("part-2.csv"), lines.subList(0, 3));
        Files.write(
                folder.resolve("part-10.csv"),
                IntStream.of(0, 3, 4, 5).mapToObj(lines::get).toList());
        Files.writeString(folder.resolve("_SUCCESS"), "");
        Files.writeString(folder.resolve("~$part-2.csv"), "locked");
        assertThat(rows(folder, "")).isEqualTo(EXPECTED);
    }

    @Test
    void readsASheetAsItIsSaved() throws IOException {
        String sheet = "\uFEFF" + """
                Decisions, March;;;;;
                ;;;;;
                Shop;Stock_Level ; PRICE;Action;Reward;Done
                a;1;0,5;Hold;1,5;FALSE
                a;2;1,25;order;\u22122;no
                ;;;;;

                a;3;1.200,5;ORDER;0;TRUE
                Shop;Stock_Level ; PRICE;Action;Reward;Done
                b;4;2;hold;3;FALSE
                b;5;2;"hold";4;FALSE;
                """.replace("\n", "\r\n");
        assertThat(rows(csv(sheet), ", action_labels: [hold, order]")).isEqualTo(EXPECTED);
        assertThat(InferredSpaces.of(csv(sheet), settings("")))
                .isEqualTo(new InferredSpaces(SPACES, List.of("Hold", "order")));
        Path wide = Files.writeString(
                folder.resolve("wide.txt"), "\uFEFF" + CLEAN.replace(',', '\t'), StandardCharsets.UTF_16LE);
        assertThat(rows(wide, "")).isEqualTo(EXPECTED);
    }

    @Test
    void aLabelThatIsANumberIsMatchedByItsValueAndNeverTakenForAnIndex() throws IOException {
        assertThat(rows(csv(CLEAN), ", action_labels: [1.0, 0.0]"))
                .extracting(row -> row.charAt(row.indexOf(']') + 2))
                .containsExactly('1', '0', '0', '1', '1');
        assertThatThrownBy(() -> rows(csv(CLEAN), ", action_labels: [1, 2]"))
                .hasMessageContaining("row 2: the column action holds '0', not one of 1, 2");
        assertThatThrownBy(() -> rows(csv(CLEAN.replace("0.5,0", "0.5,no")), ", action_labels: [hold, order]"))
                .hasMessageContaining("holds 'no', not one of hold, order");
        assertThatThrownBy(() -> settings(", action_labels: [hold, Hold]")).hasMessageContaining("a word twice");
    }

    @Test
    void aRecordsWholeRowHoldsIndexesEvenWhereItsLabelsAreNumbers() throws IOException {
        Spaces gears = new Spaces(Space.of(List.of(Field.category("gear", "-1", "0", "1"))), new Discrete(2), false);
        for (String text : List.of("observation,action\n[0],1", "gear,action\n-1,1")) {
            List<Object> read = new ArrayList<>();
            new Recording(csv(text), DataSettings.NONE, gears).read(row -> read.add(row.observation()), () -> false);
            assertThat(read).containsExactly(Map.of("gear", "-1"));
        }
    }

    @Test
    void anEpisodeEndsAtItsLastRowThoughTheNextStartsWhereItStopped() throws IOException {
        List<Boolean> ends = new ArrayList<>();
        new Recording(
                        csv("episode,observation,action,next_observation\na,0,0,1\na,1,0,0\nb,0,0,1"),
                        DataSettings.NONE,
                        new Spaces(new Discrete(2), new Discrete(2), false))
                .read(row -> ends.add(row.step().truncated()), () -> false);
        assertThat(ends).containsExactly(false, true, true);
    }

    @Test
    void theActionIsRefusedAsPartOfTheObservation() throws IOException {
        DataSettings leaking = Settings.of(DataSettings.class, "{observation: [price, action]}");
        assertThatThrownBy(() -> new Recording(csv(CLEAN), leaking, SPACES))
                .hasMessageContaining("the column action holds the action");
    }

    @Test
    void aNumberThatReadsInTwoWaysNeedsTheSetting() throws IOException {
        Path file = csv("shop;stock level;price;action;reward;done\na;1;1.250;0;1;1");
        assertThatThrownBy(() -> rows(file, "")).hasMessageContainingAll("row 2", "price", "'1.250'", "data.decimal");
        assertThat(rows(file, ", decimal: comma")).containsExactly("[1.0, 1250.0] 0 1.0 terminated");
        assertThat(rows(file, ", decimal: point")).containsExactly("[1.0, 1.25] 0 1.0 terminated");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.25,1   | ,1        | row 3: the column price has a missing value
            1.25,1   | n/a,1     | row 3: the column price holds 'n/a', not a number
            1.25,1   | 1,25,1    | row 3: it has 7 values where the header has 6
            1.25,1   | "1,25",1  | row 3: the column price holds '1,25', though its decimal mark is '.'
            1.25,1   | 1.25,2    | row 3: the column action holds 2, not a whole number from 0 to 1
            1.25,1   | 1.25,buy  | row 3: the column action holds 'buy', not a number. For actions that are words
            -2,0     | -2,maybe  | row 3: the column done holds 'maybe', not true or false
            b,4      | ,4        | row 5: the column shop has a missing value
            price    | cost      | has no column price. Its columns are shop, stock level, cost
            reward   | price     | there are two columns called price
            """)
    void namesTheRowTheColumnAndTheCause(String from, String to, String message) throws IOException {
        Path file = csv(CLEAN.replace(from, to));
        assertThatThrownBy(() -> rows(file, ""))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(file.toString(), message);
    }

    @Test
    void infersSpacesFromWhatTheColumnsHold() throws IOException {
        Path file = csv("cell,zone,torque,shift,action\n0,north,-1.987,-1,2\n7,South,1.993,1,0\n");
        assertThat(infer(file, "observation: [cell]")).isEqualTo(new Spaces(new Discrete(8), new Discrete(3), false));
        assertThat(infer(file, "observation: [cell, zone], action: [torque]"))
                .isEqualTo(new Spaces(
                        Space.of(List.of(Field.number("cell"), Field.category("zone", "north", "South"))),
                        Box.of(-2, 2, 1),
                        false));
        assertThat(infer(file, "observation: [torque], action: [shift, zone]").actions())
                .isEqualTo(
                        ActionSpace.of(List.of(Field.whole("shift", -1, 1), Field.category("zone", "north", "South"))));
        assertThat(infer(file, "observation: [torque], continuous: true").actions())
                .isEqualTo(Box.of(0, 2, 1));
        assertThat(infer(csv("observation,action\n0,3000000000\n1,3000000001"), "")
                        .actions())
                .isInstanceOf(Box.class);
        assertThatThrownBy(() -> infer(csv(CLEAN.replace("1.25", "n/a")), COLUMNS))
                .hasMessageContaining("row 3: the column price holds 'n/a', where other rows have numbers");
    }

    @Test
    void readsParquetAndArrowWithTheSameColumnsAndWithRecords() throws Exception {
        Files.writeString(folder.resolve("clean.csv"), CLEAN);
        Python.run("""
                import os, sys
                import pyarrow as pa
                from pyarrow import csv, feather, parquet
                os.chdir(sys.argv[1])
                table = csv.read_csv("clean.csv")
                table = table.set_column(0, "shop", table["shop"].dictionary_encode())
                for codec in ["snappy", "zstd", "gzip", "lz4"]:
                    parquet.write_table(table, codec, compression=codec, row_group_size=2)
                feather.write_feather(table, "feather")
                vehicles = [[{"kind": "car", "load": 1.5}], [{"kind": "van", "load": 2}, {"kind": "car", "load": 0}]]
                nested = pa.table({"vehicles": vehicles, "Hour": pa.array([8, 200], pa.uint8()), "vehicle": [0, 1]})
                parquet.write_table(nested, "nested.parquet")
                feather.write_feather(nested, "nested.arrow")
                parquet.write_table(nested.set_column(2, "vehicle", [[1, 1]]), "beyond.parquet")
                """, folder);
        for (String name : List.of("snappy", "zstd", "gzip", "lz4", "feather")) {
            assertThat(rows(folder.resolve(name), "")).as(name).isEqualTo(EXPECTED);
        }
        Spaces records = new Spaces(Space.of(Yard.class), ActionSpace.of(Send.class), false);
        for (String name : List.of("nested.parquet", "nested.arrow")) {
            List<Object> read = new ArrayList<>();
            new Recording(folder.resolve(name), DataSettings.NONE, records)
                    .read(row -> read.addAll(List.of(row.observation(), row.action())), () -> false);
            assertThat(read)
                    .containsExactly(
                            new Yard(8, List.of(new Vehicle(1.5, Kind.CAR))), new Send(0),
                            new Yard(200, List.of(new Vehicle(2, Kind.VAN), new Vehicle(0, Kind.CAR))), new Send(1));
        }
        assertThatThrownBy(() -> new Recording(folder.resolve("beyond.parquet"), DataSettings.NONE, records)
                        .read(_ -> {}, () -> false))
                .hasMessageContaining("row 0 (counting from 0): the column vehicle picks element 1 of vehicles");
    }

    private Path csv(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "log", ".csv"), text);
    }

    private static DataSettings settings(String more) {
        return Settings.of(DataSettings.class, "{" + COLUMNS + more + "}");
    }

    private static Spaces infer(Path file, String yaml) {
        return InferredSpaces.of(file, Settings.of(DataSettings.class, "{" + yaml + "}"))
                .spaces();
    }

    private static List<String> rows(Path file, String more) {
        List<String> lines = new ArrayList<>();
        new Recording(file, settings(more), SPACES)
                .read(
                        row -> lines.add(Arrays.toString((float[]) row.observation()) + " " + row.action() + " "
                                + row.step().reward() + " "
                                + (row.step().terminated()
                                        ? "terminated"
                                        : row.known()
                                                ? Arrays.toString(
                                                        (float[]) row.step().observation())
                                                : "unknown")),
                        () -> false);
        return lines;
    }
}
