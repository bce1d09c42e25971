package dev.bellman.store.log;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;

/** The table {@code metrics.arrow}: a row for each value of each tag. */
public final class Metrics {
    /** Receives values in the order in which they were logged. */
    @FunctionalInterface
    public interface Visitor {
        void metric(long step, double seconds, String tag, double value);
    }

    static final String FILE = "metrics.arrow";

    private Metrics() {}

    /** Not a constant, so that reading a log does not start Arrow. */
    static List<Field> columns() {
        return List.of(
                Field.notNullable("step", MinorType.BIGINT.getType()),
                Field.notNullable("seconds", MinorType.FLOAT8.getType()),
                Field.notNullable("tag", MinorType.VARCHAR.getType()),
                Field.notNullable("value", MinorType.FLOAT8.getType()));
    }

    /** Visits every value that a run has logged, whether it is finished, running or was killed. */
    public static void read(Path runFolder, Visitor visitor) {
        ArrowLog.read(runFolder.resolve(FILE), (rows, buffers) -> {
            ByteBuffer offsets = buffers.get(2);
            int start = offsets.getInt();
            for (int row = 0; row < rows; row++) {
                int end = offsets.getInt();
                String tag = StandardCharsets.UTF_8
                        .decode(buffers.get(3).slice(start, end - start))
                        .toString();
                visitor.metric(
                        buffers.get(0).getLong(),
                        buffers.get(1).getDouble(),
                        tag,
                        buffers.get(4).getDouble());
                start = end;
            }
        });
    }

    /** The last step that a run has logged. It is -1 if there is none, as in a run that died before it made its logs. */
    public static long lastStep(Path runFolder) {
        long[] last = {-1};
        if (runFolder.resolve(FILE).toFile().length() > 0) {
            read(runFolder, (step, _, _, _) -> last[0] = Math.max(last[0], step));
        }
        return last[0];
    }

    static List<ByteBuffer> buffers(long step, double seconds, Map<String, Double> byTag) {
        int rows = byTag.size();
        ByteBuffer steps = ArrowLog.allocate(rows * Long.BYTES);
        ByteBuffer times = ArrowLog.allocate(rows * Double.BYTES);
        ByteBuffer offsets = ArrowLog.allocate((rows + 1) * Integer.BYTES).putInt(0);
        ByteArrayOutputStream tags = new ByteArrayOutputStream();
        ByteBuffer values = ArrowLog.allocate(rows * Double.BYTES);
        for (Map.Entry<String, Double> entry : byTag.entrySet()) {
            steps.putLong(step);
            times.putDouble(seconds);
            tags.writeBytes(entry.getKey().getBytes(StandardCharsets.UTF_8));
            offsets.putInt(tags.size());
            values.putDouble(entry.getValue());
        }
        return List.of(steps.flip(), times.flip(), offsets.flip(), ByteBuffer.wrap(tags.toByteArray()), values.flip());
    }
}
