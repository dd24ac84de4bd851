#include "textflag.h"

// Generated code may change every register but SP, and uses two words below it.
// The frame makes the assembler save BP, and Go's wrapper restores R14 and X15.
TEXT ·enter(SB), NOSPLIT, $16-16
	MOVQ code+0(FP), AX
	MOVQ context+8(FP), R14
	MOVQ BP, 0(SP)
	CALL AX
	MOVQ 0(SP), BP
	RET
