package dev.bellman.backend.onnx;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NativesTest {
    @Test
    void anOldGlibcIsNamedWhereverTheLinkersWordsLie() {
        LinkageError failure = new UnsatisfiedLinkError("no jnionnxruntime in java.library.path");
        assertThat(Natives.explain(failure)).contains("java.library.path", "build it on this one");

        failure.initCause(
                new UnsatisfiedLinkError("libonnxruntime.so: /lib64/libc.so.6: version `GLIBC_2.34' not found"));
        assertThat(Natives.explain(failure)).contains("this system lacks GLIBC_2.34)", "--backend cpu");
    }
}
