package dev.bellman.backend.cpu;

import dev.bellman.testkit.BackendContract;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.plugin.NoSettings;
class CpuBackendTest extends BackendContract {
    @Override
    protected NetworkBackend create() {
        return new CpuBackendProvider().create(new NoSettings(), 2);
    }
}
