package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Generates {@link VectorTiles} and {@link VectorRows}, and checks that the sources are up to date. They must be written
 * out, because vectors stay in registers only as local variables of one method.
 */
class RegisterTilesTest {
    private static final String WRITE = "bellman.tiles.write";

    @Test
    void theDenseTilesAreAsGenerated() throws IOException {
        check(
                "VectorTiles",
                """
                The innermost loops of a product. They find their offsets first, since the JIT stops inlining once it has met many
                vector operations, and store their rows last to first, so that the true last row overwrites any that lie past it.""",
                dense("wide", 4, 4, false, "Four rows of four vectors."),
                dense("narrowAndTall", 8, 2, false, "Eight rows of two vectors."),
                dense("narrowAndShort", 6, 2, true, """
                        Six rows of two vectors, which fit in 16 registers. So that the bounds checks fit too, it finds the result's offsets
                        after the loop and loads the higher vector first, which is a fifth faster."""));
    }

    @Test
    void theSparseTilesAreAsGenerated() throws IOException {
        check(
                "VectorRows",
                "The innermost loops of a {@link SparseGemm}, over the terms whose bits are set.",
                sparse("wide", 16, "One row of sixteen vectors."),
                sparse("narrow", 8, "One row of eight vectors, which fit in 16 registers."));
    }

    private static String dense(String name, int rows, int vectors, boolean savesRegisters, String doc) {
        String resultOffsets = each(rows, r -> "int r%d = tile.result.at(%s);".formatted(r, row(r)));
        List<Integer> loadOrder = savesRegisters ? range(vectors).reversed() : range(vectors);
        String term = "int at = (bRows[k] + bShift) & Buffers.INDEX_MASK;\n"
                + each(loadOrder, v -> "FloatVector b%d = %s;".formatted(v, load("b", "at", v)))
                + each(
                        rows,
                        r -> "%sx = FloatVector.broadcast(SPECIES, a[%s]);\n"
                                        .formatted(r == 0 ? "FloatVector " : "", plus("aShift + k", r, "Tile.STRIDE"))
                                + each(vectors, v -> "c%1$d%2$d = x.fma(b%2$d, c%1$d%2$d);".formatted(r, v)));
        return javadoc(doc)
                + block(
                        "static void " + name + "(Tile tile, int row)",
                        "int last = tile.rows - 1;\n"
                                + each(rows, r -> "int s%d = tile.start.at(%s);".formatted(r, row(r)))
                                + (savesRegisters ? "" : resultOffsets)
                                + "float[] start = tile.start.data;\n"
                                + each(rows, r -> loadSums("c" + r, "s" + r, vectors))
                                + """
                        float[] a = tile.left;
                        float[] b = tile.right.data;
                        int[] bRows = tile.right.rows;
                        int bShift = tile.right.shift;
                        int aShift = Buffers.FIRST + (tile.leftOffset & Buffers.INDEX_MASK) + row * Tile.STRIDE - tile.right.first;
                        """
                                + block("for (int k = tile.right.first, end = k + tile.depth; k < end; k++)", term)
                                + (savesRegisters ? resultOffsets : "")
                                + "float[] c = tile.result.data;\n"
                                + each(range(rows).reversed(), r -> storeSums("c" + r, "r" + r, vectors)));
    }

    private static String sparse(String name, int vectors, String doc) {
        String term = """
                int k = Integer.numberOfTrailingZeros(left);
                int at = (bFirst + k * bStride) & Buffers.INDEX_MASK;
                FloatVector x = FloatVector.broadcast(SPECIES, a[aFirst + k]);
                """ + each(vectors, v -> "c%1$d = x.fma(%2$s, c%1$d);".formatted(v, load("b", "at", v)));
        return javadoc(doc)
                + block(
                        "static void " + name + "(Tile tile, int row, int terms)",
                        """
                int from = tile.start.at(row);
                int to = tile.result.at(row);
                int aFirst = tile.source.at(row);
                int bFirst = tile.right.at(0);
                int bStride = tile.rightStride;
                float[] start = tile.start.data;
                """
                                + loadSums("c", "from", vectors)
                                + "float[] a = tile.source.data;\nfloat[] b = tile.right.data;\n"
                                + block("for (int left = terms; left != 0; left &= left - 1)", term)
                                + "float[] c = tile.result.data;\n"
                                + storeSums("c", "to", vectors));
    }

    private static void check(String name, String doc, String... methods) throws IOException {
        String source = """
                // Generated by RegisterTilesTest: change that, and run it with -D%s.
                package dev.bellman.backend.cpu;

                import jdk.incubator.vector.FloatVector;
                import jdk.incubator.vector.VectorSpecies;

                """.formatted(WRITE)
                + javadoc(doc)
                + block("final class " + name, """
                private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
                private static final int LANES = SPECIES.length();

                private %s() {}

                """.formatted(name) + String.join("\n", methods));
        Path file = Path.of("src/main/java/dev/bellman/backend/cpu", name + ".java");
        if (Boolean.getBoolean(WRITE)) {
            Files.writeString(file, source);
        }
        assertThat(file).as("run mvn verify -D" + WRITE).hasContent(source);
    }

    private static String loadSums(String sums, String offset, int vectors) {
        return each(vectors, v -> "FloatVector %s%d = %s;".formatted(sums, v, load("start", offset, v)));
    }

    private static String storeSums(String sums, String offset, int vectors) {
        return each(vectors, v -> "%s%d.intoArray(c, %s);".formatted(sums, v, plus(offset, v, "LANES")));
    }

    private static String load(String array, String offset, int vector) {
        return "FloatVector.fromArray(SPECIES, %s, %s)".formatted(array, plus(offset, vector, "LANES"));
    }

    private static String row(int index) {
        return index == 0 ? "row" : "Math.min(row + " + index + ", last)";
    }

    private static String plus(String base, int count, String unit) {
        return count == 0 ? base : base + " + " + (count == 1 ? "" : count + " * ") + unit;
    }

    private static String block(String head, String body) {
        return head + " {\n" + body.replaceAll("(?m)^(?=.)", "    ") + "}\n";
    }

    private static String javadoc(String text) {
        return text.contains("\n") ? "/**\n" + text.replaceAll("(?m)^", " * ") + "\n */\n" : "/** " + text + " */\n";
    }

    private static String each(int count, IntFunction<String> lines) {
        return each(range(count), lines);
    }

    private static String each(List<Integer> indexes, IntFunction<String> lines) {
        return indexes.stream().map(i -> lines.apply(i).stripTrailing() + "\n").collect(Collectors.joining());
    }

    private static List<Integer> range(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
