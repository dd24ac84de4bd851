package lir

// Op is an opcode. Below, a, b and c are an instruction's arguments, and an
// address is a + b*Scale + Disp.
type Op uint8

// Operations on scalars, of Size 4 or 8. A result of 4 bytes is zero-extended.
// Where b is missing, Imm stands for it.
const (
	Move Op = iota // also of vectors
	Const
	Add
	Sub
	Mul
	And
	Or
	Xor
	Shl // counts are taken modulo the width
	ShrU
	ShrS
	MulHiS
	MulHiU
	DivS // b must be neither 0 nor -1
	RemS
	DivU // b must not be 0
	RemU
	Pick          // a if a Cond b holds, else b
	Set           // 1 if a Cond b holds, else 0
	Select        // b if a is not zero, else c
	PopCount      // of a
	LeadingZeros  // of a
	TrailingZeros // of a
	ExtendS       // the low Imm bytes of a
	Address
	Load      // Size bytes, zero-extended
	Store     // the low Size bytes of c, or of Imm where c is missing
	Update    // combines c into memory by the operation Imm, which is Add, And, Or or Xor
	Increment // adds Imm to the 8 bytes at an address
	// These two are atomic, give the old value, and take the address a + Disp.
	FetchAdd        // of c
	CompareExchange // b for c
	Fence
	Prefetch // a hint that an address, which need not be valid, will soon be used
)

// Operations on vectors, whose lanes have Size 4 or 8. A mask is a vector of
// which only the sign bits count, but comparisons set whole lanes.
const (
	VAdd Op = iota + Prefetch + 1
	VSub
	VMul      // Size 4
	VMulEvenS // the 8-byte products of the even 4-byte lanes
	VMulEvenU
	VAnd
	VAndNot // b without the bits of a
	VOr
	VXor
	VShl // by b, or by Imm where b is missing; a count past the width loses every bit
	VShrU
	VShrS // Size 4, as are the next five
	VMinS
	VMinU
	VMaxS
	VMaxU
	VAbs
	VEq
	VGt     // signed
	Blend   // b where the mask a holds, else c
	Mix     // the 4-byte lanes of b that Imm has a bit for, and the others of a
	Permute // the 4-byte lanes of b that a names
	Lookup  // the bytes, among each 16 of a, that b names
	// These take turns between a and b, in the low or the high half of each 16 bytes.
	InterleaveLow
	InterleaveHigh

	FAdd
	FSub
	FMul
	FDiv
	FMA
	FSqrt
	FMin // b unless a is less
	FMax // b unless a is greater
	FRound
	FEq
	FNe
	FLt
	FLe
	FUnordered

	IntToFloat // Size 4
	FloatToInt // Size 4, towards zero; what does not fit gives the least integer
	ToHalf     // 4-byte lanes, whose upper halves are zero
	FromHalf
	// These widen half number Imm of a.
	WidenS
	WidenU
	WidenFloat
	IntToDouble
	// These narrow a, then b.
	NarrowLow
	NarrowHigh
	NarrowFloat
	DoubleToInt

	Broadcast     // of a scalar
	First         // lane 0, as a scalar
	Signs         // a scalar with a bit for each lane of a mask
	LongToFloat   // a signed scalar of 8 bytes, in every lane
	FloatToLong   // lane 0 as FloatToInt gives it, but as a scalar of 8 bytes
	VLoad         // Size 1 and 2 are zero-extended to lanes of 4
	VStore        // of c; Size 1 and 2 narrow lanes of 4, which must fit
	LoadBroadcast // one element into every lane
	LoadQuad      // c, if there is one, with 16 bytes put at the place Imm
	StoreQuad     // the 16 bytes at the place Imm of c
	StoreFirst    // lane 0 of c
	StoreMasked   // c at a + Disp, where the mask b holds
	Gather        // 4-byte lanes, where b is a vector of indices that are not negative; Imm asks for short code
	Scatter       // likewise, the lanes of c in rising order
)

// Control, and marks that make no code.
const (
	Bind      Op = iota + Scatter + 1
	Jump         // makes its moves, all at once, on the way
	Branch       // if a Cond b holds
	Burn         // takes Imm from the fuel, and branches if that ends it
	Countdown    // takes one from the 8 bytes at an address, and branches unless they are then negative
	Exit         // returns to Go as site Imm, and may be resumed with every register intact
	Switch       // suspends this frame, and resumes the one at address a
	Call         // Label, or the address a, in a frame above this one, which learns the site Imm
	Enter        // begins a function that is called
	Return
	Keep   // a must be readable until here
	Define // Dst, which a loop carries, begins anew here

	NumOps
)

// Cond is a comparison of scalars. Flipping its low bit negates it.
type Cond uint8

// The comparisons. Two values meet if they share a bit.
const (
	Eq Cond = iota
	Ne
	LtS
	GeS
	LeS
	GtS
	LtU
	GeU
	LeU
	GtU
	Meets
	Misses
)

// Not returns the opposite of c.
func (c Cond) Not() Cond { return c ^ 1 }

// givesVector reports whether the result of op, which is not Move, is a vector.
func (op Op) givesVector() bool {
	switch op {
	case First, Signs, FloatToLong:
		return false
	}
	return op >= VAdd && op <= Gather
}

// clobbers reports whether no register survives op.
func (op Op) clobbers() bool { return op == Switch || op == Call }
