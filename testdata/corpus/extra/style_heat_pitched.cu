// A heat solver from an engineering course: pitched and 3-D memory, files and a class that manages itself.
#include <bits/stdc++.h>
#include <sys/stat.h>
#include <unistd.h>
using namespace std;

#ifdef USE_DOUBLE
typedef double Real;
#else
typedef float Real;
#endif
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line, bool abort=true) {
   if (code != cudaSuccess) { fprintf(stderr,"GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line); if (abort) exit(code); }
}

class Managed {
public:
  void *operator new(size_t len) { void *ptr; cudaMallocManaged(&ptr, len); return ptr; }
  void operator delete(void *ptr) { cudaDeviceSynchronize(); cudaFree(ptr); }
};
struct Params : public Managed { int nx = 20, ny = 12; Real alpha = 0.2; unsigned long long updates = 0; static int instances; Params() { ++instances; } };
int Params::instances = 0;

struct GpuTimer {
  cudaEvent_t start, stop;
  GpuTimer() { cudaEventCreate(&start); cudaEventCreate(&stop); }
  ~GpuTimer() { cudaEventDestroy(start); cudaEventDestroy(stop); }
  void Start() { cudaEventRecord(start, 0); }
  float Elapsed() { float ms; cudaEventRecord(stop, 0); cudaEventSynchronize(stop); cudaEventElapsedTime(&ms, start, stop); return ms; }
};

__device__ __host__ static inline Real& at(Real* base, size_t pitch, int x, int y) { return *((Real*)((char*)base + y * pitch) + x); }
__global__ void step(Real*, Real*, size_t, Params&);
__device__ static float atomicMax(float* address, float val) {
  int* as_int = (int*) address;
  int old = 0, assumed;
  do { assumed = old; old = ::atomicCAS(as_int, assumed, __float_as_int(::fmaxf(val, __int_as_float(assumed)))); } while (assumed != old);
  return __int_as_float(old);
}
__device__ float hottest;
__global__ void fill3d(cudaPitchedPtr p) { at((Real*)((char*)p.ptr + threadIdx.z * p.pitch * p.ysize), p.pitch, threadIdx.x, threadIdx.y) = threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z; }

int main(int argc, char* argv[]) {
  Params* p = new Params;
  for (int opt; (opt = getopt(argc, argv, "a:")) != -1;) if (opt == 'a') p->alpha = atof(optarg);
  const int nx = p->nx, ny = p->ny;
  Real** plate = new Real*[ny];
  plate[0] = new Real[nx * ny]();
  for (int y = 1; y < ny; y++) plate[y] = plate[y - 1] + nx;
  fill_n(plate[0], nx, 100);
  Real *a, *b; size_t pitch;
  for (Real** d : {&a, &b}) {
    gpuErrchk(cudaMallocPitch((void**)d, &pitch, nx * sizeof(Real), ny));
    gpuErrchk(cudaMemcpy2D(*d, pitch, plate[0], nx * sizeof(Real), nx * sizeof(Real), ny, cudaMemcpyHostToDevice));
  }
  GpuTimer timer;
  timer.Start();
  dim3 block(8, 8), grid;
  grid.x = ceil(nx / (float)block.x); grid.y = (int)ceil(1.0 * ny / block.y);
  for (int t = 0; t < 10; ++t, swap(a, b)) step<<<grid, block>>>(a, b, pitch, *p);
  gpuErrchk(cudaPeekAtLastError());
  cout << "timed: " << (timer.Elapsed() > 0) << ", pitch " << pitch << ", " << p->updates << " updates, " << Params::instances << endl;
  cudaMemcpy2D(*plate, nx * sizeof(Real), a, pitch, nx * sizeof(Real), ny, cudaMemcpyDeviceToHost);

  const string name = "plate" + to_string(random_device()()) + ".bin";
  const char* path = name.c_str();
  { ofstream out(path, ios::binary); out << "P " << nx << ' ' << ny << '\n'; out.write(reinterpret_cast<char*>(plate[0]), nx * ny * sizeof(Real)); }
  struct stat info;
  cout << stat(path, &info) << ' ' << info.st_size << endl;
  ifstream in(path, ifstream::in | ifstream::binary);
  string magic; int w, h;
  (in >> magic >> w >> h).ignore();
  vector<Real> back(w * h);
  in.read((char*)&back[0], w * h * sizeof(Real));
  unlink(path);
  float top;
  cudaMemcpyFromSymbol(&top, hottest, sizeof top);
  cout << fixed << setprecision(3) << back[2 * w + 10] << ' ' << accumulate(begin(back), end(back), 0.0) << ' ' << top << ' ' << max(1.5f, top) << ' ' << abs(-2.5) << endl;

  Real cube[2][3][4];
  cudaMemcpy3DParms copy = {0};
  copy.extent = make_cudaExtent(4 * sizeof(Real), 3, 2);
  cudaMalloc3D(&copy.srcPtr, copy.extent);
  fill3d<<<1, dim3(4, 3, 2)>>>(copy.srcPtr);
  copy.dstPtr = make_cudaPitchedPtr(cube, 4 * sizeof(Real), 4, 3);
  copy.kind = cudaMemcpyDeviceToHost;
  gpuErrchk(cudaMemcpy3D(&copy));
  cout << cube[1][2][3] << endl;
  delete p;
}

__global__ void step(Real* in, Real* out, size_t pitch, Params& p) {
  const uint x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x > p.nx - 2 || y > p.ny - 2) return;
  auto u = [&](int dx, int dy) { return at(in, pitch, x + dx, y + dy); };
  atomicMax(&hottest, at(out, pitch, x, y) = u(0, 0) + p.alpha * (u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1) - 4 * u(0, 0)));
  atomicAdd(&p.updates, 1);
}
