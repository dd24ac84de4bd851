package front

import (
	"testing"

	"warpbook/engine/internal/front/token"
)

func BenchmarkPrelude(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		dialect{language: token.CUDA}.parsePrelude()
	}
}
