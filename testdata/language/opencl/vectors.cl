// Vector literals, swizzles, operators and conversions.
#define PUT(x) *out++ = (x)
int digits(int4 v) { return ((v.x * 100 + v.y) * 100 + v.z) * 100 + v.w; }
float4 axpy(float a, float4 x, float4 y) { return a * x + y; }

kernel void test(global int* out) {
    int id = get_global_id(0);
    out += 16 * id;
    int4 a = (int4)(1, 2, 3, id), b = (int4)(7), c = (int4)(a.zw, 5, 6);
    PUT(digits(a + b * c - 1));
    a.xz = b.yy + (int2)(1, 2);
    a.hi += c.lo;
    a.w++;
    PUT(digits(a.wzyx));
    int8 wide = (int8)(a, c);
    wide.s17 = wide.s70;
    PUT(digits(wide.even ^ wide.odd) + wide.hi.lo.y);
    PUT(digits(a > c) + digits(!a) + digits(a && (c - 5)));
    PUT(digits(a < 9 ? a << 1 : -c));
    PUT(digits(select(a, c, (int4)(0, -1, 0, -id))) + any(a == 8) + 2 * all(a > 3));
    float4 f = axpy(0.5f, convert_float4(a), (float4)(0.25f, -9.5f, 1, 2));
    PUT(digits(convert_int4(f)) + digits(convert_int4_rte(f)));
    PUT(as_int(dot(f, f.wzyx)));
    float3 n = cross(f.xyz, (float3)(0, 1, 2));
    PUT(as_int(n.x + n.y * 4 + n.z * 16));
    uchar4 pixel = convert_uchar4_sat(a * 20 - 50);
    pixel += (uchar)200;
    PUT(as_int(pixel));
    PUT(as_int(as_short2(pixel) >> 3));
    PUT(digits(clamp(c, 4, 9)) + digits(min(a, c) % 3));
    vstore2((int2)(id, ~id), 0, out);
    int2 back = vload2(0, out);
    out += 2;
    global int2* pair = (global int2*)out;
    *pair = back.yx * 3;
    pair->x |= 64;
}
