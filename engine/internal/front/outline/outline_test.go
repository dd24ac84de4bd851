package outline

import "testing"

func TestEachKindOfNameIsListed(t *testing.T) {
	for _, c := range []struct {
		outline    Outline
		name, want string
	}{
		{CUDA(), "threadIdx", "const uint3 threadIdx"},
		{CUDA(), "float4", "struct float4"},
		{CUDA(), "cudaGetDeviceCount", "cudaError_t cudaGetDeviceCount(int* count)"},
		{CUDA(), "cudaMemcpyHostToDevice", "a value of enum cudaMemcpyKind"},
		{CUDA(), "__shared__", "__shared__"},
		{CUDA(), "operator", ""},
		{OpenCL(), "get_global_id", "size_t get_global_id(uint d)"},
		{OpenCL(), "__kernel", "__kernel"},
		{OpenCL(), "__at", ""},
	} {
		if got := c.outline[c.name]; got != c.want {
			t.Errorf("%s is listed as %q, want %q", c.name, got, c.want)
		}
	}
}
