// Stand-ins for the CUDA runtime, cuBLAS and cuDNN. They compute nothing, and write a line for each call that matters
// to the file that STAND_IN_LOG names:
//   launch NAME        a kernel, a copy or a library call is put on a stream
//   wait NAME          the host waits for the GPU
//   captured ID NAME   a launch becomes part of a graph
//   replay ID          a graph is launched
//   illegal NAME       a call that a capture does not allow, or that could not be replayed
// cuda_stand_ins.py adds the functions that need no more than a default. STAND_IN_CAPABILITY sets the GPU's compute
// capability, in tenths.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned x, y, z;
} Extent;

// The start of CUDA 13's cudaDeviceProp.
typedef struct {
    char name[256], identifiers[28];
    size_t memory, shared_memory;
    int registers, warp;
    size_t pitch;
    int threads, block[3], grid[3];
    size_t constant_memory;
    int major, minor;
    size_t texture_alignments[2];
    int processors, others[54], threads_per_processor;
} Properties;

enum { PROPERTIES_BYTES = 1008, HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2, MOST_KERNELS = 1 << 16 };
enum { MAJOR = 75, MINOR = 76 };
enum { TYPE_INT64 = 3, TYPE_DESCRIPTOR = 15, TYPE_INT32 = 23, KNOB_CHOICES = 302, KNOB_INFO = 1302 };

static const size_t MEMORY = (size_t)80 << 30;
static FILE *log_file;
static void *capturing;
static intptr_t graphs;
static struct {
    const void *function;
    const char *name;
} kernels[MOST_KERNELS];
static int kernel_count;
static __thread void *configured_stream;

static int capability(void) {
    const char *tenths = getenv("STAND_IN_CAPABILITY");
    return tenths ? atoi(tenths) : 90;
}

__attribute__((constructor)) static void open_log(void) {
    const char *path = getenv("STAND_IN_LOG");
    log_file = fopen(path ? path : "/dev/null", "w");
}

static int note(const char *kind, const char *name) {
    fprintf(log_file, "%s %s\n", kind, name);
    return 0;
}

int stand_in_outside_capture(const char *name) { return capturing ? note("illegal", name) : 0; }

int stand_in_wait(const char *name) { return note(capturing ? "illegal" : "wait", name); }

int stand_in_launch(const char *name, void *stream) {
    if (capturing && stream == capturing) {
        fprintf(log_file, "captured %ld %s\n", graphs, name);
        return 0;
    }
    return note(capturing ? "illegal" : "launch", name);
}

// A stream, a descriptor or a library's handle. A handle holds the stream that it was given.
int stand_in_create(void **made) {
    *made = calloc(1, sizeof(void *));
    return 0;
}

int stand_in_zero(size_t *result) {
    *result = 0;
    return 0;
}

// The runtime

int cudaGetDeviceCount(int *count) {
    *count = 1;
    return 0;
}

int cudaGetDevice(int *device) { return *device = 0; }

int cudaGetDeviceProperties(Properties *properties, int device) {
    int tenths = capability();
    memset(properties, 0, PROPERTIES_BYTES);
    *properties = (Properties){.name = "stand-in", .memory = MEMORY, .shared_memory = 48 << 10, .warp = 32,
                               .threads = 1024, .block = {1024, 1024, 64}, .grid = {INT32_MAX, 65535, 65535},
                               .major = tenths / 10, .minor = tenths % 10, .processors = 132,
                               .threads_per_processor = 2048};
    return 0;
}

int cudaDeviceGetAttribute(int *value, int attribute, int device) {
    int tenths = capability();
    *value = attribute == MAJOR ? tenths / 10 : attribute == MINOR ? tenths % 10 : 1024;
    return 0;
}

int cudaRuntimeGetVersion(int *version) {
    *version = 13000;
    return 0;
}

int cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }

const char *cudaGetErrorString(int status) { return "an error of the stand-in"; }

int cudaMemGetInfo(size_t *available, size_t *total) {
    *available = *total = MEMORY;
    return 0;
}

// Never freed, which keeps the alignment simple.
int cudaMalloc(void **memory, size_t bytes) {
    *memory = (void *)(((uintptr_t)calloc(1, bytes + 256) + 255) & ~(uintptr_t)255);
    return stand_in_outside_capture(__func__);
}

int cudaMallocHost(void **memory, size_t bytes) { return cudaMalloc(memory, bytes); }

int cudaHostAlloc(void **memory, size_t bytes, unsigned flags) { return cudaMalloc(memory, bytes); }

int cudaMemcpy(void *to, const void *from, size_t bytes, int direction) {
    memmove(to, from, bytes);
    return stand_in_wait(__func__);
}

int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int direction, void *stream) {
    if (capturing && (direction == HOST_TO_DEVICE || direction == DEVICE_TO_HOST)) {
        return note("illegal", "cudaMemcpyAsync with host memory");
    }
    if (!capturing) {
        memmove(to, from, bytes);
    }
    return stand_in_launch(__func__, stream);
}

int cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                      int direction, void *stream) {
    return stand_in_launch(__func__, stream);
}

int cudaMemsetAsync(void *memory, int value, size_t bytes, void *stream) { return stand_in_launch(__func__, stream); }

int cudaLaunchHostFunc(void *stream, void (*function)(void *), void *argument) {
    function(argument);
    return stand_in_outside_capture(__func__);
}

int cudaStreamBeginCapture(void *stream, int mode) {
    stand_in_outside_capture(__func__);
    capturing = stream;
    graphs++;
    return 0;
}

int cudaStreamEndCapture(void *stream, intptr_t *graph) {
    capturing = NULL;
    *graph = graphs;
    return 0;
}

int cudaGraphInstantiate(intptr_t *executable, intptr_t graph, unsigned long long flags) {
    *executable = graph;
    return 0;
}

int cudaGraphLaunch(intptr_t executable, void *stream) {
    fprintf(log_file, "replay %ld\n", executable);
    return stand_in_outside_capture(__func__);
}

// What the compiler emits for a kernel

void **__cudaRegisterFatBinary(void *binary) { return calloc(1, sizeof(void *)); }

void __cudaRegisterFunction(void **binary, const void *function, char *device_function, const char *name) {
    if (kernel_count < MOST_KERNELS) {
        kernels[kernel_count].function = function;
        kernels[kernel_count++].name = name;
    }
}

int __cudaGetKernel(const char **kernel, const void *function) {
    *kernel = "kernel";
    for (int i = 0; i < kernel_count; i++) {
        if (kernels[i].function == function) {
            *kernel = kernels[i].name;
        }
    }
    return 0;
}

int __cudaPushCallConfiguration(Extent grid, Extent block, size_t shared_memory, void *stream) {
    configured_stream = stream;
    return 0;
}

int __cudaPopCallConfiguration(Extent *grid, Extent *block, size_t *shared_memory, void **stream) {
    *stream = configured_stream;
    return 0;
}

int __cudaLaunchKernel(const char *kernel, Extent grid, Extent block, void **arguments, size_t shared_memory,
                       void *stream) {
    return stand_in_launch(kernel, stream);
}

// cuBLAS and cuDNN

int cublasSetStream_v2(void **handle, void *stream) {
    *handle = stream;
    return 0;
}

int cublasGetMathMode(void *handle, int *mode) { return *mode = 0; }

int cudnnSetStream(void **handle, void *stream) { return cublasSetStream_v2(handle, stream); }

int cudnnGetStream(void **handle, void **stream) { return cublasSetStream_v2(stream, *handle); }

size_t cudnnGetVersion(void) { return 91900; }

size_t cudnnGetCudartVersion(void) { return 13000; }

const char *cudnnGetErrorString(int status) { return cudaGetErrorString(status); }

int cudnnBackendCreateDescriptor(int type, void **made) { return stand_in_create(made); }

// One engine serves every convolution, with no notes, no knobs and no workspace.
int cudnnBackendGetAttribute(void *descriptor, int name, int type, int64_t room, int64_t *count, void *values) {
    int is_number = type == TYPE_INT64 || type == TYPE_INT32;
    if (count) {
        *count = is_number || (type == TYPE_DESCRIPTOR && name != KNOB_CHOICES && name != KNOB_INFO);
    }
    if (is_number && values) {
        memset(values, 0, type == TYPE_INT64 ? sizeof(int64_t) : sizeof(int32_t));
    }
    return 0;
}

int cudnnFindConvolutionForwardAlgorithmEx(void *handle, void *x_shape, void *x, void *w_shape, void *w,
                                           void *convolution, void *y_shape, void *y, int room, int *count,
                                           int64_t best[6]) {
    *count = 1;
    memset(best, 0, 6 * sizeof *best);
    return stand_in_wait(__func__);
}

int cudnnGetConvolutionForwardWorkspaceSize(void *handle, void *x, void *w, void *convolution, void *y, int algorithm,
                                            size_t *bytes) {
    return stand_in_zero(bytes);
}

int cudnnGetReductionWorkspaceSize(void *handle, void *reduction, void *x, void *y, size_t *bytes) {
    return stand_in_zero(bytes);
}

int cudnnGetReductionIndicesSize(void *handle, void *reduction, void *x, void *y, size_t *bytes) {
    return stand_in_zero(bytes);
}
