package gpu

import (
	"fmt"
	"math"

	"github.com/x448/float16"
)

// Half holds the bits of CUDA's __half.
type Half uint16

// ToHalf rounds x to the nearest Half.
func ToHalf(x float32) Half { return Half(float16.Fromfloat32(x)) }

// Float32 returns the value of h.
func (h Half) Float32() float32 { return float16.Float16(h).Float32() }

func (h Half) String() string { return fmt.Sprint(h.Float32()) }

// BFloat16 holds the bits of CUDA's __nv_bfloat16.
type BFloat16 uint16

// ToBFloat16 rounds x to the nearest BFloat16.
func ToBFloat16(x float32) BFloat16 {
	if math.IsNaN(float64(x)) {
		return 0x7fff
	}
	bits := math.Float32bits(x)
	return BFloat16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Float32 returns the value of b.
func (b BFloat16) Float32() float32 { return math.Float32frombits(uint32(b) << 16) }

func (b BFloat16) String() string { return fmt.Sprint(b.Float32()) }
