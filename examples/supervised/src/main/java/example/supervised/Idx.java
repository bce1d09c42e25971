package example.supervised;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Reads IDX files of bytes: a magic number, the extents, then the elements. */
final class Idx {
    private static final int UNSIGNED_BYTES = 0x800;

    private Idx() {}

    /** Finds the file under the names that MNIST's mirrors give it, compressed or not. */
    static Tensor read(Path folder, String stem, int rank) {
        String suffix = "idx" + rank + "-ubyte";
        Path file = Stream.of("-" + suffix, "." + suffix, "-" + suffix + ".gz")
                .map(ending -> folder.resolve(stem + ending))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("There is no " + stem + "-" + suffix + " in " + folder));
        try (InputStream raw = Files.newInputStream(file);
                DataInputStream in =
                        new DataInputStream(file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw)) {
            if (in.readInt() != UNSIGNED_BYTES + rank) {
                throw new InvalidInputException(file + " is not an IDX file of bytes with " + rank + " axes");
            }
            int[] dims = new int[rank];
            for (int axis = 0; axis < rank; axis++) {
                dims[axis] = in.readInt();
            }
            Shape shape = Shape.of(dims);
            byte[] elements = in.readNBytes(shape.size());
            if (elements.length < shape.size()) {
                throw new EOFException();
            }
            return Tensor.ofBytes(shape, elements);
        } catch (EOFException e) {
            throw new InvalidInputException(file + " is cut short", e);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }
}
