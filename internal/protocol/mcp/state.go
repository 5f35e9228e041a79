package mcp

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// stateFormat starts every requestState.
const stateFormat = "v1."

// state is what a requestState holds.
type state struct {
	Ticket  string
	Expires time.Time
	Answers map[string][]byte `json:",omitempty"`
	Asked   map[string][]byte `json:",omitempty"`
	Partial bool              `json:",omitempty"` // Answers and Asked were left out for their size
}

// sealer encrypts a state, so that a client can neither read nor change it.
type sealer struct{ cipher func() cipher.AEAD }

func newSealer(secret string) sealer {
	return sealer{sync.OnceValue(func() cipher.AEAD {
		key := sha256.Sum256([]byte("mcpscript requestState " + cmp.Or(secret, rand.Text())))
		block, _ := aes.NewCipher(key[:]) // only a wrong key size fails
		aead, _ := cipher.NewGCMWithRandomNonce(block)
		return aead
	})}
}

func (s sealer) seal(st state, binding []byte) string {
	plain, _ := json.Marshal(st) // it has nothing that JSON lacks
	return encodeState(s.cipher().Seal(nil, nil, plain, binding))
}

func encodeState(sealed []byte) string {
	return stateFormat + base64.RawURLEncoding.EncodeToString(sealed)
}

func (s sealer) open(text string, binding []byte) (state, *jsonrpc.Error) {
	var st state
	// Encoding again catches what decoding forgives, as well as what it rejects.
	sealed, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(text, stateFormat))
	plain, err := s.cipher().Open(nil, nil, sealed, binding)
	if err != nil || encodeState(sealed) != text || json.Unmarshal(plain, &st) != nil {
		return st, jsonrpc.InvalidParams(`"requestState" was altered, belongs to another request or caller, or was sealed with another key (replicas and restarts need one MCPSCRIPT_STATE_KEY): call again without it`)
	}
	if !time.Now().Before(st.Expires) {
		return st, jsonrpc.InvalidParams(`"requestState" expired after %v: call again without it`, limits.RequestStateLife)
	}
	return st, nil
}

// bindingOf identifies a request by its caller, method, name and arguments. A
// client may write the arguments again with other spacing, escapes or order.
func bindingOf(job *backend.Request) []byte {
	arguments := map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(job.Arguments))
	decoder.UseNumber()
	_ = decoder.Decode(&arguments) // a checked object, or nothing
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%d %q ", job.Method, job.Name)
	_ = json.NewEncoder(hash).Encode(arguments)
	hash.Write([]byte(job.Caller.Key()))
	return hash.Sum(nil)
}
