package backend

// An Input is the Arguments of Evaluate, with the lines so far, and of CompleteName,
// with a dotted name's start.
type Input struct {
	Text string `json:"text"`
}

// An Evaluation is the Result of Evaluate and of CompleteName.
type Evaluation struct {
	Text       string   `json:"text"`                 // the value, or "" for none
	Unfinished bool     `json:"unfinished,omitempty"` // nothing has run, since more lines must follow
	Names      []string `json:"names,omitempty"`
}
