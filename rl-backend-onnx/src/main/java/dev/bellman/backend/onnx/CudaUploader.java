package dev.bellman.backend.onnx;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Uploads a routine's inputs while its earlier runs are still queued. Each run has a slot of its own, in pinned memory
 * and on the GPU, so the host hands over several updates for one wait, and their uploads overlap the arithmetic.
 */
final class CudaUploader implements Device.Uploader {
    private record Slot(Block pinned, MemorySegment onDevice) {}

    /** The slots form two groups of this many. The host fills one while the GPU works through the other. */
    static final int RUNS_PER_WAIT = 4;

    private final Device device;
    private final Block inputs;
    private final CudaStream computing;
    private final CudaStream uploading;
    private final MemorySegment uploaded;
    private final List<MemorySegment> groupTaken;
    private final List<Slot> slots = new ArrayList<>();
    /** The runs since the GPU was last known to be idle, and how often it had been so by then. */
    private long queued;

    private long drains;

    CudaUploader(Device device, Block inputs, CudaStream computing, CudaStream uploading) {
        this.device = device;
        this.inputs = inputs;
        this.computing = computing;
        this.uploading = uploading;
        uploaded = uploading.newEvent();
        groupTaken = List.of(computing.newEvent(), computing.newEvent());
    }

    @Override
    public void upload(Consumer<Block> filler) {
        if (drains != computing.drains()) {
            queued = 0;
        }
        int position = (int) (queued % (2 * RUNS_PER_WAIT));
        MemorySegment taken = groupTaken.get(position / RUNS_PER_WAIT);
        if (queued > position && position % RUNS_PER_WAIT == 0) {
            device.run(() -> computing.await(taken));
        }
        if (position == slots.size()) {
            long bytes = inputs.memory().byteSize();
            slots.add(new Slot(inputs.in(device.allocateStaging(bytes)), device.allocate(bytes)));
        }
        Slot slot = slots.get(position);
        filler.accept(slot.pinned());
        device.run(() -> {
            if (queued == 0) {
                computing.copy(slot.pinned().memory(), inputs.memory());
            } else {
                uploading.copy(slot.pinned().memory(), slot.onDevice());
                uploading.signal(uploaded);
                computing.follow(uploaded);
                computing.copy(slot.onDevice(), inputs.memory());
            }
            if (position % RUNS_PER_WAIT == RUNS_PER_WAIT - 1) {
                computing.signal(taken);
            }
        });
        queued++;
        drains = computing.drains();
    }
}
