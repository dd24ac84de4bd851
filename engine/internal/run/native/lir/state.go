package lir

// A context begins with the state of the code that is suspended in it. Go sets
// the first three words to start code, and reads the rest after an Exit.
const (
	StateResume = 0
	StateFrame  = 8
	StateFuel   = 16
	StateSite   = 24
	StateSpare  = MaxVectorBytes
	// StateBytes is the size of all that.
	StateBytes = (2 + MaxRegisters) * MaxVectorBytes
)

// MaxVectorBytes bounds the size of a vector register.
const MaxVectorBytes = 64

// StateRegister returns where an Exit saves one of the processor's registers.
func StateRegister(number uint8) int32 { return (2 + int32(number)) * MaxVectorBytes }
