/* Ray tracing in the manner of books from 2010: C with structs, macros and constant memory. */
#include <stdio.h>
#include <sys/time.h>
#include "cuda.h"
#include "cuda_runtime.h"
#include "device_launch_parameters.h"

static void HandleError( cudaError_t err, const char *file, int line ) {
    if (err != cudaSuccess) {
        printf( "%s in %s at line %d\n", cudaGetErrorString( err ), file, line );
        exit( EXIT_FAILURE );
    }
}
#define HANDLE_ERROR( err ) (HandleError( err, __FILE__, __LINE__ ))
#define rnd( x ) (x * rand() / RAND_MAX)
#define imin(a,b) (a<b?a:b)
#define INF 2e10f
#define DIM 48
#define BALLS 6

struct Ball {
    float r, radius, x, y, z;
    __device__ float hit( float ox, float oy, float *n ) {
        float dx = ox - x, dy = oy - y;
        if (dx*dx + dy*dy < radius*radius) {
            float dz = sqrtf( radius*radius - dx*dx - dy*dy );
            *n = dz / radius;
            return dz + z;
        }
        return -INF;
    }
};
__constant__ Ball s[BALLS];

struct Lock {
    int *mutex;
    Lock( void ) {
        HANDLE_ERROR( cudaMalloc( (void**)&mutex, sizeof(int) ) );
        HANDLE_ERROR( cudaMemset( mutex, 0, sizeof(int) ) );
    }
    __device__ void lock( void ) { while( atomicCAS( mutex, 0, 1 ) != 0 ); __threadfence(); }
    __device__ void unlock( void ) { __threadfence(); atomicExch( mutex, 0 ); }
};

typedef struct { int width; int height; unsigned char* elements; } Image;

extern "C" __global__ void kernel( const Image image, Lock lock, volatile long *lit ) {
    int x = threadIdx.x + __mul24( blockIdx.x, blockDim.x );
    int y = threadIdx.y + blockIdx.y * blockDim.y;
    float r = 0, maxz = -INF;
    for (int i=0; i<BALLS; i++) {
        float n, t = s[i].hit( x - DIM/2, y - DIM/2, &n );
        if (t > maxz) r = s[i].r * n, maxz = t;
    }
    image.elements[x + y * image.width] = (int)(r * 255);
    int count = __syncthreads_count( r > 0 );
    if (!threadIdx.x && !threadIdx.y) { lock.lock(); *lit += count; lock.unlock(); }
}

double wallTime() {
    struct timeval tp;
    struct timezone tzp;
    gettimeofday(&tp, &tzp);
    return ((double)tp.tv_sec + (double)tp.tv_usec * 1.e-6);
}

int main( void ) {
    double began = wallTime();
    const int most = imin( 32, (DIM+15) / 16 );
    Ball *temp = (Ball*)malloc( sizeof(Ball) * BALLS );
    for (int i=0; i<BALLS; i++) {
        temp[i].r = rnd( 0.5f ) + .5f;
        temp[i].x = rnd( 40.0f ) - 20;
        temp[i].y = rnd( 40.0f ) - 20;
        temp[i].z = rnd( 40.0f ) - 20;
        temp[i].radius = rnd( 8.0f ) + 5;
    }
    HANDLE_ERROR( cudaMemcpyToSymbol( s, temp, sizeof(Ball) * BALLS ) );
    Image image = { .width = DIM, .height = DIM };
    long *lit, total;
    HANDLE_ERROR( cudaMalloc( (void**)&image.elements, DIM * DIM ) );
    HANDLE_ERROR( cudaMalloc( (void**)&lit, sizeof( long ) ) );
    cudaMemset( lit, 0, sizeof *lit );
    Lock lock;
    kernel<<< dim3(most,most), dim3(16,16) >>>( image, lock, lit );
    int rows = image.height;
    unsigned char pixels[rows][DIM];
    HANDLE_ERROR( cudaMemcpy( pixels, image.elements, sizeof(pixels), cudaMemcpyDeviceToHost ) );
    cudaMemcpy( &total, lit, sizeof( long ), cudaMemcpyDeviceToHost );
    for (int y = 0; y < rows; y += 4, putchar('\n'))
        for (int x = 0; x < DIM; x += 2) putchar("_.:-=+*#"[pixels[y][x] >> 5]);
    char *label = "lit";
    printf( "%ld %s, clock %s\n", total, label, wallTime() >= began ? "ok" : "broken" );
}
