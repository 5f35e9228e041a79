package link

// Leftover is how much work a worker still does that its calls have given up.
type Leftover uint8

// The amounts, least first.
const (
	NoLeftover Leftover = iota
	SomeLeftover
	TooMuchLeftover
)

// EncodeLeftover encodes a Lingering frame.
func EncodeLeftover(l Leftover) Message { return begin(Lingering, 0, 1).number(uint64(l)).end(nil) }

// Leftover decodes a Lingering frame.
func (f Frame) Leftover() Leftover {
	d := decoder(f.body)
	return Leftover(d.number())
}

// EncodeShare encodes a Share frame.
func EncodeShare(bytes int64) Message { return begin(Share, 0, 10).number(uint64(bytes)).end(nil) }

// Share decodes a Share frame.
func (f Frame) Share() int64 {
	d := decoder(f.body)
	return int64(d.number())
}
