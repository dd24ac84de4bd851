/*
 * Sequence alignment and clustering in the style of a benchmark suite from 2009.
 */
#define LIMIT -999
#include <stdlib.h>
#include <stdio.h>
#include <string.h>
#include <math.h>
#include <float.h>
#include <cuda.h>
#include <sys/types.h>
#include <unistd.h>
#include <getopt.h>

#ifdef RD_WG_SIZE
  #define BLOCK_SIZE RD_WG_SIZE
#else
  #define BLOCK_SIZE 8
#endif
#define IN_RANGE(x, min, max)   ((x)>=(min) && (x)<=(max))
#define MIN(a, b) ((a)<=(b) ? (a) : (b))
#define malloc2D(name, xDim, yDim, type) do { \
    name = (type **)malloc(xDim * sizeof(type *)); \
    name[0] = (type *)calloc(xDim * yDim, sizeof(type)); \
    for (size_t i = 1; i < xDim; i++) name[i] = name[i-1] + yDim; \
} while (0)

extern char *optarg;
extern int optind;
extern double wtime(void);
static struct option long_options[] = { {"size", 1, NULL, 's'}, {"verify", no_argument, 0, 'v'}, {0,0,0,0} };
typedef struct __stopwatch_t { struct timespec begin, end; } stopwatch;
typedef enum _FUNC_RETURN_CODE { RET_SUCCESS, RET_FAILURE } func_ret_t;
typedef struct latLong { float lat; float lng; } LatLong;
union Cell { struct { short score, from; } s; int whole; };

extern "C" { void runTest(int, char**); }
int blosum[4][4] = { { 4, -1, -2, -2}, {-1,  5,  0, -2}, {-2,  0,  6,  1}, {-2, -2,  1,  6} };

__device__ __host__ int maximum( int a, int b, int c) { int k = a <= b ? b : a; return( k <= c ? c : k ); }

__global__ void needle(int* reference, int* matrix, int cols, int penalty, int i)
{
  int tx = threadIdx.x, bx = blockIdx.x, by = i - 1 - bx;
  if (!IN_RANGE(bx, 0, cols / BLOCK_SIZE - 1) || !IN_RANGE(by, 0, cols / BLOCK_SIZE - 1)) return;
  int corner = cols * BLOCK_SIZE * by + BLOCK_SIZE * bx;
  __shared__ int temp[BLOCK_SIZE+1][BLOCK_SIZE+1];
  if (tx == 0) temp[tx][0] = matrix[corner];
  temp[tx + 1][0] = matrix[corner + cols * (tx + 1)];
  temp[0][tx + 1] = matrix[corner + tx + 1];
  __syncthreads();
  for (int m = 0; m < 2 * BLOCK_SIZE - 1; m++) {
    int x = tx + 1, y = m - tx + 1;
    if (IN_RANGE(y, 1, BLOCK_SIZE))
      matrix[corner + cols * y + x] = temp[y][x] = maximum(temp[y-1][x-1] + reference[corner + cols * y + x], temp[y][x-1] - penalty, temp[y-1][x] - penalty);
    __syncthreads();
  }
}
__global__ static void euclid(LatLong *locations, float *distances, int numRecords, float lat, float lng)
{
  extern __shared__ char sharedMemory[];
  unsigned char *near = (unsigned char *)sharedMemory;
  LatLong *latLong = locations + threadIdx.x;
  distances[threadIdx.x] = (float)sqrt((lat-latLong->lat)*(lat-latLong->lat)+(lng-latLong->lng)*(lng-latLong->lng));
  near[threadIdx.x] = distances[threadIdx.x] < 50;
  __syncthreads();
  for (unsigned int s = blockDim.x / 2; s > 0; s >>= 1) { if (threadIdx.x < s) near[threadIdx.x] += near[threadIdx.x + s]; __syncthreads(); }
  if (threadIdx.x == 0) printf("%u of %i are near\n", near[0], numRecords);
}

int main(int argc, char** argv) { setbuf(stdout, NULL); runTest(argc, argv); return EXIT_SUCCESS; }

void runTest(int argc, char** argv)
{
  int opt, option_index = 0, n = 16;
  while ((opt = getopt_long(argc, argv, "::vs:", long_options, &option_index)) != -1) switch (opt) { case 's': n = atoi(optarg); break; default: exit(-1); }
  stopwatch sw;
  clock_gettime(CLOCK_MONOTONIC, &sw.begin);
  const int cols = n + 1;
  int **score, **reference, *d_ref, *d_mat, a[cols], b[cols];
  malloc2D(score, cols, cols, int);
  malloc2D(reference, cols, cols, int);
  srand ( 7 );
  for (int i = 1; i < cols; i++) { a[i] = rand() % 4; b[i] = random() & 3; score[i][0] = score[0][i] = -i * 2; }
  for (int i = 1; i < cols; i++) for (int j = 1; j < cols; j++) reference[i][j] = blosum[a[i]][b[j]];
  cudaMalloc((void**)& d_ref, sizeof(int)*cols*cols);
  cudaMalloc((void**)& d_mat, sizeof(int)*cols*cols);
  cudaMemcpy(d_ref, *reference, sizeof(int)*cols*cols, cudaMemcpyHostToDevice);
  cudaMemcpy(d_mat, *score, sizeof(int)*cols*cols, cudaMemcpyHostToDevice);
  dim3 dimGrid, dimBlock(BLOCK_SIZE, 1);
  for (int i = 1; i < 2 * n / BLOCK_SIZE; i++) { dimGrid.x = i; needle<<<dimGrid, dimBlock>>>(d_ref, d_mat, cols, 2, i); }
  cudaMemcpy(score[0], d_mat, sizeof(int)*cols*cols, cudaMemcpyDeviceToHost);
  Cell c = {{(short)score[n][n], 1}};
  fprintf(stdout, "score %d %#x\n", c.s.score, c.whole);

  LatLong places[16], *d_places; float *d_far, far[16];
  char line[49];
  for (int i = 0; i < 16; i++) { sprintf(line, "STORM%02d %4.1f %5.1f", i, 7.5 * i, 90 - 3.0 * i); sscanf(line, "%*s %f %f", &places[i].lat, &places[i].lng); }
  cudaMalloc((void **) &d_places, sizeof places); cudaMalloc((void **) &d_far, sizeof far);
  cudaMemcpy(d_places, &places[0], sizeof places, cudaMemcpyHostToDevice);
  euclid<<< 1, 16, 16 >>>(d_places, d_far, 16, 30, 90);
  cudaMemcpy(far, d_far, sizeof far, cudaMemcpyDeviceToHost);
  printf("%s --> Distance=%f\n", line, MIN(far[15], FLT_MAX));
}
