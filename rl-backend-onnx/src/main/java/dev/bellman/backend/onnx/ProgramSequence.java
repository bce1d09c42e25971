package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Programs that run in turn: on a GPU, as one CUDA graph. */
final class ProgramSequence implements AutoCloseable {
    private final List<Program> programs = new ArrayList<>();
    private final Device.Replay replay;

    /** Making it leaves the {@code variables} that the programs write as they are. */
    ProgramSequence(Device device, List<Supplier<Program>> makers, List<Buffer> variables) {
        try {
            makers.forEach(maker -> programs.add(maker.get()));
            replay = device.prepare(() -> programs.forEach(Program::run), variables);
        } catch (RuntimeException e) {
            programs.forEach(Program::close);
            throw failure(e);
        }
    }

    void launch() {
        try {
            replay.launch();
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        replay.close();
        programs.forEach(Program::close);
    }

    private static BellmanException failure(RuntimeException cause) {
        return new BellmanException("ONNX Runtime failed: " + cause.getMessage(), cause);
    }
}
