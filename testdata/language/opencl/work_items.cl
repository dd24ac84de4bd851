// Work-item functions, address spaces, barriers and atomics.
__constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
typedef struct { int key; float weight; } entry;

int sum_of(__local const int* values, size_t n) {
    int sum = 0;
    for (size_t i = 0; i < n; i++) sum += values[i];
    return sum;
}

static inline void swap(__private int* a, private int* b) { int t = *a; *a = *b; *b = t; }

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void test(__global int* restrict out) {
    __local int tile[8], count, highest;
    local entry entries[8];
    const size_t id = get_local_id(0);
    out += 16 * get_global_id(0);
    *out++ = get_global_id(0) + 100 * get_group_id(0) + 10000 * get_num_groups(0);
    *out++ = get_global_size(0) + 100 * get_local_size(0) + 10000 * get_local_size(1) + get_global_id(2) + get_global_offset(0);
    if (id == 0) count = highest = 0;
    tile[id] = primes[id] << get_group_id(0);
    entries[id] = (entry){.key = id * id, .weight = id / 2.0f};
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&count, tile[7 - id]);
    atomic_max(&highest, tile[id] % 10);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int new = count, class = highest;
    swap(&new, &class);
    *out++ = new;
    *out++ = class;
    *out++ = sum_of(tile, id);
    entry other = entries[(id + 3) % 8];
    *out++ = other.key + (int)(other.weight * 1000);
    *out++ = 1 << (30 + id);
    *out++ = sizeof(long) + 10 * sizeof(float3) + 1000 * sizeof(uchar16);
    __global void* untyped = out;
    __global uchar* bytes = untyped;
    bytes[1] = id;
}
