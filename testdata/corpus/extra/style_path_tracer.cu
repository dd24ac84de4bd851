// A scene of polymorphic objects that a kernel builds on the device heap.
#include <float.h>
#include <iostream>
#include <curand_kernel.h>

#define checkCudaErrors(val) check_cuda((val), #val, __FILE__, __LINE__)
void check_cuda(cudaError_t result, char const *const func, const char *const file, int const line) {
    if (result) {
        std::cerr << "CUDA error = " << static_cast<unsigned int>(result) << " at " << file << ":" << line << " '" << func << "' \n";
        cudaDeviceReset();
        exit(99);
    }
}

class vec3 {
public:
    __host__ __device__ vec3() {}
    __host__ __device__ vec3(float a, float b, float c) : e{a, b, c} {}
    __host__ __device__ inline float operator[](int i) const { return e[i]; }
    __host__ __device__ inline float& operator[](int i) { return e[i]; };
    __host__ __device__ inline vec3 operator-() const { return vec3(-e[0], -e[1], -e[2]); }
    __host__ __device__ inline vec3& operator+=(const vec3 &v);
    __host__ __device__ float length() const { return sqrt(dot(*this, *this)); }
    __host__ __device__ friend float dot(const vec3 &a, const vec3 &b) { return a.e[0] * b.e[0] + a.e[1] * b.e[1] + a.e[2] * b.e[2]; }
    float e[3];
};
using color = vec3;
__host__ __device__ inline vec3& vec3::operator+=(const vec3 &v) { for (int i = 0; i < 3; i++) e[i] += v[i]; return *this; }
__host__ __device__ inline vec3 operator+(vec3 a, const vec3 &b) { return a += b; }
__host__ __device__ inline vec3 operator-(const vec3 &a, const vec3 &b) { return a + -b; }
__host__ __device__ inline vec3 operator*(float t, const vec3 &v) { return {t * v[0], t * v[1], t * v[2]}; }
inline std::ostream& operator<<(std::ostream &os, const vec3 &t) { return os << int(20 * t[0]) << " " << int(20 * t[1]) << " " << int(20 * t[2]); }

struct ray { vec3 origin, direction; __device__ vec3 at(float t) const { return origin + t * direction; } };
class material;
struct hit_record { float t; vec3 normal; material *surface; };

class material {
public:
    __device__ virtual ~material() {}
    __device__ virtual color shade(const hit_record& rec) const = 0;
};
class flat : public material {
    color albedo;
public:
    __device__ flat(const color& a) : albedo(a) {}
    __device__ virtual color shade(const hit_record& rec) const { return fmaxf(0.2f, rec.normal[1]) * albedo; }
};
class hittable {
public:
    __device__ virtual ~hittable() {}
    __device__ virtual bool hit(const ray& r, float t_max, hit_record& rec) const = 0;
};
class sphere : public hittable {
public:
    __device__ sphere(vec3 c, float r, material *m) : center(c), radius(r), surface(m) {};
    __device__ ~sphere() { delete surface; }
    __device__ virtual bool hit(const ray& r, float t_max, hit_record& rec) const;
protected:
    vec3 center; float radius; material *surface;
};
__device__ bool sphere::hit(const ray& r, float t_max, hit_record& rec) const {
    vec3 oc = r.origin - center;
    float a = dot(r.direction, r.direction), b = dot(oc, r.direction), d = b * b - a * (dot(oc, oc) - pow(radius, 2.0f));
    if (d <= 0) return false;
    float t = (-b - sqrt(d)) / a;
    if (t < 0 or t > t_max) return false;
    rec = {t, (1 / radius) * (r.at(t) - center), surface};
    return true;
}
struct group : hittable {
    hittable **list; int count;
    __device__ group(int n) : list(new hittable*[n]), count(n) {}
    __device__ ~group() { while (count--) delete list[count]; delete[] list; }
    __device__ bool hit(const ray& r, float t_max, hit_record& rec) const override {
        bool any = false;
        for (int i = 0; i < count; i++) if (list[i]->hit(r, t_max, rec)) { any = true; t_max = rec.t; }
        return any;
    }
};

__global__ void create_world(hittable **world) {
    group *g = new group(2);
    g->list[0] = new sphere(vec3(0, 0, -1), 0.5, new flat(vec3(0.8, 0.3, 0.3)));
    g->list[1] = new sphere(vec3(0, -100.5, -1), 100, new flat(vec3(0.3, 0.8, 0.0)));
    *world = g;
}
__global__ void free_world(hittable **world) { delete *world; }
__global__ void render(color *fb, int side, hittable **world) {
    int i = threadIdx.x, j = threadIdx.y;
    curandState state;
    curand_init(1984 + j * side + i, 0, 0, &state);
    float u = (i + curand_uniform(&state)) / side, v = (j + curand_uniform(&state)) / side;
    hit_record rec;
    ray r{{0, 0, 0}, {2 * u - 1, 2 * v - 1, -1}};
    fb[j * side + i] = (*world)->hit(r, FLT_MAX, rec) ? rec.surface->shade(rec) : color(0.52, 0.72, 0.99);
}

int main() {
    constexpr int side = 6;
    color *fb;
    hittable **world;
    checkCudaErrors(cudaMallocManaged((void **)&fb, side * side * sizeof(color)));
    checkCudaErrors(cudaMalloc((void **)&world, sizeof(hittable *)));
    create_world<<<1, 1>>>(world);
    render<<<1, {side, side}>>>(fb, side, world);
    free_world<<<1, 1>>>(world);
    checkCudaErrors(cudaDeviceSynchronize());
    for (int j = side - 1; j >= 0; j--)
        for (int i = 0; i < side; i++) std::cout << fb[j * side + i] << (i + 1 < side ? ", " : "\n");
}
