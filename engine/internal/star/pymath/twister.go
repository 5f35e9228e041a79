package pymath

import (
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"

	"go.starlark.net/starlark"
)

// A twister is the generator MT19937, so that a seed gives the numbers that it
// does in Python. Until it has a seed, Go's generator stands in.
type twister struct {
	mu    sync.Mutex
	state *[624]uint32
	next  int
}

func (t *twister) seed(n *big.Int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state, t.next = nil, 0; n == nil {
		return
	}
	data := n.FillBytes(make([]byte, 4*max(1, (n.BitLen()+31)/32)))
	slices.Reverse(data)
	s, words := &[624]uint32{19650218}, len(data)/4
	scrambled := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	for i := 1; i < len(s); i++ {
		s[i] = 1812433253*scrambled(i) + uint32(i)
	}
	i := 1
	mix := func(factor, offset uint32) {
		s[i] = (s[i] ^ scrambled(i)*factor) + offset
		if i++; i == len(s) {
			s[0], i = s[i-1], 1
		}
	}
	for k := range max(len(s), words) {
		mix(1664525, binary.LittleEndian.Uint32(data[k%words*4:])+uint32(k%words))
	}
	for range len(s) - 1 {
		mix(1566083941, -uint32(i))
	}
	s[0], t.state = 1<<31, s
}

func (t *twister) word() uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	s, i := t.state, t.next
	if s == nil {
		return rand.Uint32()
	}
	t.next = (i + 1) % len(s)
	y := s[i]&(1<<31) | s[t.next]&^(1<<31)
	y = s[(i+397)%len(s)] ^ y>>1 ^ y&1*0x9908b0df
	s[i] = y
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

func (t *twister) float() float64 {
	return float64(uint64(t.word()>>5)<<26|uint64(t.word()>>6)) / (1 << 53)
}

func (t *twister) bits(count int) starlark.Int {
	if count > 0 && count <= 32 {
		return starlark.MakeUint(uint(t.word() >> (32 - count)))
	}
	var data []byte
	for ; count > 0; count -= 32 {
		data = binary.LittleEndian.AppendUint32(data, t.word()>>max(0, 32-count))
	}
	slices.Reverse(data)
	return starlark.MakeBigInt(new(big.Int).SetBytes(data))
}

func (t *twister) below(limit starlark.Int) starlark.Int {
	for size := limit.BigInt().BitLen(); ; {
		if n := t.bits(size); n.Sub(limit).Sign() < 0 {
			return n
		}
	}
}

func (t *twister) index(length int) int {
	i, _ := t.below(starlark.MakeInt(length)).Int64()
	return int(i)
}
