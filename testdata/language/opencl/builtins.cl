// The scalar functions whose results are exact.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(x) *out++ = (x)

__kernel void test(__global int* out) {
    uint id = get_global_id(0), u = id * 0x9E3779B9u;
    int s = u;
    float f = (int)id * 0.75f - 5;
    out += 16 * id;
    PUT(clz(u >> id) + 100 * popcount(u));
    PUT(rotate(u, id + 20));
    PUT(mul_hi(s, 12345) ^ mul_hi(u, 54321u));
    PUT(add_sat(s, INT_MAX / 2) ^ sub_sat(u, 0x80000000u));
    PUT(hadd(s, s) ^ rhadd(u, 7u) ^ abs_diff(s, 99) ^ abs(s));
    PUT(mad24((int)id, 1000, 5) + mul24(id, id) + upsample((uchar)id, (uchar)1));
    PUT(bitselect(u, ~0u, 0xFF00u));
    PUT(as_int(floor(f) + ceil(f) * 16 + rint(f) * 256 + round(f) * 4096));
    PUT(as_int(fmin(f, 1.0f) * fmax(f, -1.0f) + fabs(f) + sign(f) + step(0.5f, f)));
    PUT(as_int(mix(f, 8.0f, 0.25f) + clamp(f, -2.0f, 2.0f) + fmod(f, 2.0f)));
    PUT(convert_int_rtp(f) + 100 * convert_int_rtn(f) + 10000 * convert_char_sat(f * 40));
    PUT(isnan(f / f * 0) + 2 * isinf(1 / (f - 1)) + 4 * signbit(f) + 8 * isgreater(f, 2.0f));
    float whole, part = fract(f, &whole);
    PUT((int)(part * 100) + 1000 * (int)whole);
    PUT(as_long(fma((double)f, 1e-3, 1.0)) >> 20);
    ulong big = (ulong)u << 31 | id;
    PUT(big % 1000003 + (big >> 70));
    vstore_half(f, 0, (__global half*)out);
    vstore_half(vload_half(0, (__global half*)out) * 3, 1, (__global half*)out);
}
