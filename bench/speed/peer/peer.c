// Runs one kernel on the active OpenCL platform, and prints its best time in seconds.
// usage: peer SOURCE REPEATS GRID_X GRID_Y BLOCK_X BLOCK_Y ARGUMENT...
// An argument is a word in hexadecimal, or @FILE for a buffer, or =FILE for the output, which is written back.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(status) \
    if (status) return fprintf(stderr, "line %d of the peer failed\n", __LINE__), 1

static char *slurp(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    fseek(file, 0, SEEK_END);
    *size = ftell(file);
    rewind(file);
    char *data = calloc(*size + 1, 1);
    *size = fread(data, 1, *size, file);
    fclose(file);
    return data;
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    size_t size, output_size = 0;
    const char *text = slurp(argv[1], &size), *output_path = NULL;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "bench", NULL);

    cl_mem output = NULL;
    for (int i = 7; i < argc; i++) {
        if (argv[i][0] != '@' && argv[i][0] != '=') {
            cl_uint word = strtoul(argv[i], NULL, 16);
            CHECK(clSetKernelArg(kernel, i - 7, sizeof word, &word));
            continue;
        }
        char *data = slurp(argv[i] + 1, &size);
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, NULL);
        CHECK(clSetKernelArg(kernel, i - 7, sizeof buffer, &buffer));
        if (argv[i][0] == '=') output = buffer, output_size = size, output_path = argv[i] + 1;
        free(data);
    }

    size_t block[2] = {atoi(argv[5]), atoi(argv[6])}, threads[2] = {atoi(argv[3]) * block[0], atoi(argv[4]) * block[1]};
    double best = 1e9;
    for (int left = atoi(argv[2]); left > 0; left--) {
        double start = seconds();
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, threads, block, 0, NULL, NULL) || clFinish(queue));
        double took = seconds() - start;
        if (took < best) best = took;
    }
    char *result = malloc(output_size);
    CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, output_size, result, 0, NULL, NULL));
    FILE *file = fopen(output_path, "wb");
    CHECK(fwrite(result, 1, output_size, file) != output_size || fclose(file));
    printf("%g\n", best);
}
