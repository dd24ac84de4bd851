/* An image goes to a file, comes back through a parser, and gets an edge filter. */
#include <assert.h>
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TILE 8
#define ARRAY_SIZE(a) (sizeof(a) / sizeof *(a))
typedef struct { unsigned char r, g, b; } Pixel;
typedef struct image { int w, h; Pixel data[]; } image_t;
typedef int (*filter_t)(int[3][3]);

static int number(FILE *in) {
    int c, n;
    while (isspace(c = fgetc(in)) || c == '#') if (c == '#') fscanf(in, "%*[^\n]");
    ungetc(c, in);
    return fscanf(in, "%d", &n) == 1 ? n : -1;
}
static image_t *load(FILE *in) {
    char magic[3];
    if (!fgets(magic, sizeof magic, in) || memcmp(magic, "P6", 2)) return NULL;
    int w = number(in), h = number(in);
    assert(number(in) == 255);
    getc(in);
    image_t *image = (image_t *)malloc(sizeof(image_t) + w * h * sizeof(Pixel));
    image->w = w; image->h = h;
    return fread(image->data, 3 * w, h, in) == (size_t)h ? image : NULL;
}

__device__ int sobel(int p[3][3]) { return abs(p[0][2] + 2 * p[1][2] + p[2][2] - p[0][0] - 2 * p[1][0] - p[2][0]) + abs(p[2][1] - p[0][1]); }
__device__ int median(int p[][3]) {
    int *v = &p[0][0];
    for (int i = 1; i < 9; i++) for (int j = i; j && v[j - 1] > v[j]; j--) v[j] ^= v[j - 1], v[j - 1] ^= v[j], v[j] ^= v[j - 1];
    return v[4];
}
__device__ filter_t filters[] = {sobel, median};

__global__ void apply(const Pixel *in, short *out, int w, int h, filter_t f) {
    __shared__ unsigned char tile[TILE + 2][TILE + 2];
    int x = blockIdx.x * TILE + threadIdx.x - 1, y = blockIdx.y * TILE + threadIdx.y - 1, p[3][3];
    bool inside = (unsigned)x < w && (unsigned)y < h;
    Pixel c = inside ? in[y * w + x] : (Pixel){0, 0, 0};
    tile[threadIdx.y][threadIdx.x] = (77 * c.r + 150 * c.g + 29 * c.b) >> 8;
    __syncthreads();
    if (!inside || threadIdx.x % (TILE + 1) == 0 || threadIdx.y % (TILE + 1) == 0) return;
    for (int k = 0; k < 9; k++) p[k / 3][k % 3] = tile[threadIdx.y + k / 3 - 1][threadIdx.x + k % 3 - 1];
    out[y * w + x] = (*f)(p);
}

int main(void) {
    FILE *file = tmpfile();
    fprintf(file, "P6\n# made here\n%d %d\n255\n", 13, 9);
    for (int i = 0; i < 13 * 9 * 3; i++) putc(i * i % 251, file);
    fseek(file, 0L, SEEK_SET);
    image_t *image = load(file);
    fclose(file);
    size_t n = image->w * image->h;
    Pixel *in; short *out, row[13];
    filter_t table[2];
    cudaMalloc((void **)&in, n * sizeof *in); cudaMalloc((void **)&out, n * sizeof *out);
    cudaMemcpy(in, image->data, n * sizeof *in, cudaMemcpyHostToDevice);
    cudaMemcpyFromSymbol(table, filters, sizeof table);
    for (unsigned f = 0; f < ARRAY_SIZE(table); f++) {
        apply<<<dim3(2, 2), dim3(TILE + 2, TILE + 2)>>>(in, out, image->w, image->h, table[f]);
        cudaMemcpy(row, out + 8 * image->w, sizeof row, cudaMemcpyDeviceToHost);
        for (short *v = row; v < row + ARRAY_SIZE(row); v++) printf("%-*hd", 5, *v);
        puts("");
    }
    free(image);
}
