// Package store is the module store: values by key, in memory, in an SQLite file
// or in PostgreSQL. All three run the same statements, so they behave alike.
package store

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/bindings/internal/database"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module declares the module.
func Module() *builtin.Module {
	storeType := &builtin.Type{
		Name: "store.Store",
		Doc:  "Values by key. Calls may share it, and it needs no closing.",
		Methods: []*builtin.Func{
			builtin.Method("get", "any", "Returns a copy of the value at a key.", (*store).get),
			builtin.Method("set", "None", "Saves a value. Once this has returned, the value outlasts a crash, unless the store is in memory.", (*store).set),
			builtin.Method("delete", "bool", "Removes a key, and says whether it was there.", (*store).delete),
			builtin.Method("keys", "list[str]", "Lists the keys, in the order of their bytes.", (*store).keys),
			builtin.Method("update", "any",
				"Replaces the value at a key with what fn makes of it, and returns that. fn runs once, while no other call or process "+
					"can change the store. If it fails, nothing is changed.", (*store).update),
		},
	}
	return &builtin.Module{
		Name:  "store",
		Doc:   "Values that last between calls.",
		Types: []*builtin.Type{storeType},
		Funcs: []*builtin.Func{
			builtin.Define("open", "store.Store",
				"Opens a store, and creates it if it is missing. A file needs a write grant, and a URL a net grant. "+
					"A store in memory that the top level opens lasts until the server ends.",
				func(c *builtin.Call, args openArgs) (value.Value, error) {
					s, err := open(c, args.Database)
					return storeType.New(s), err
				}),
		},
	}
}

type store struct {
	db *database.DB
	layout
	updating sync.Map // a set of update
}

// An update is a key whose fn is running. That of a stopped call may still run beside the next.
type update struct {
	call *builtin.Call
	key  string
}

func (s *store) isUpdating(c *builtin.Call, key string) (found bool) {
	s.updating.Range(func(each, _ any) bool {
		u := each.(update)
		found = u.key == key && c.Within(u.call)
		return !found
	})
	return found
}

type openArgs struct {
	Database string `arg:"database" default:"\":memory:\"" doc:"an SQLite file or a postgres:// URL; leave it out for a new store in memory"`
}

// opened has a script's *store for each *database.DB.
type opened struct{ sync.Map }

func open(c *builtin.Call, name string) (*store, error) {
	db, err := database.Open(c, name, database.Serial)
	if err != nil {
		return nil, err
	}
	s := &store{db: db, layout: layoutOf(db.Dialect, name)}
	if err := s.prepare(c); err != nil || name == database.Memory {
		return s, err
	}
	first, _ := builtin.StateOf[opened](c.Script).LoadOrStore(db, s)
	return first.(*store), nil
}

type keyArgs struct {
	Key string `arg:"key" doc:"any string"`
}

func (args keyArgs) check() error {
	if len(args.Key) > limits.StoreKeyBytes {
		return fmt.Errorf("the key is longer than the limit of %d bytes\nuse its crypto.sha256", limits.StoreKeyBytes)
	}
	return nil
}

type getArgs struct {
	keyArgs
	Default value.Value `arg:"default,optional" doc:"the result for a key that is missing or has expired"`
}

func (s *store) get(c *builtin.Call, args getArgs) (value.Value, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	return s.read(c, args.Key, " AND "+s.alive(), args.Default)
}

func (s *store) read(c *builtin.Call, key, condition string, missing value.Value) (value.Value, error) {
	found, err := s.query(c, "SELECT value FROM "+s.table+" WHERE key = ?"+condition, value.Bytes(key))
	if err != nil || len(found.Rows) == 0 {
		return missing, err
	}
	data, _ := found.Rows[0][0].(value.Bytes)
	v, err := decode(string(data))
	if err != nil {
		return nil, fmt.Errorf("the value at %.80q is damaged\nset or delete that key", key)
	}
	return v, nil
}

type setArgs struct {
	keyArgs
	Value value.Value `arg:"value" doc:"any data"`
	TTL   *float64    `arg:"ttl,optional" doc:"seconds until the key expires; without it, never"`
}

func (s *store) set(c *builtin.Call, args setArgs) (value.Value, error) {
	ttl, err := lifetime(args.TTL)
	if err != nil {
		return nil, err
	}
	data, err := encode(args.Value)
	if err != nil {
		return nil, value.AtKey(err, "value")
	}
	return nil, s.change(c, args.keyArgs, func() error { return s.write(c, args.Key, data, ttl, "excluded.expires") })
}

func lifetime(ttl *float64) (value.Value, error) {
	switch {
	case ttl == nil:
		return value.Null{}, nil
	case *ttl > 0:
		return value.Float(*ttl), nil
	}
	return nil, fmt.Errorf("ttl: want more than 0 seconds, got %v", *ttl)
}

// write saves data. expires is the expiry for a key that exists already.
func (s *store) write(c *builtin.Call, key string, data value.Bytes, ttl value.Value, expires string) error {
	_, err := s.db.Exec(c, "INSERT INTO "+s.table+" AS old (key, value, expires) VALUES (?, ?, "+s.now+" + ?) "+
		"ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = "+expires, value.Bytes(key), data, ttl)
	return err
}

// change runs work while nobody else can write, after dropping what has expired.
func (s *store) change(c *builtin.Call, key keyArgs, work func() error) error {
	if err := key.check(); err != nil {
		return err
	}
	begin, began := s.lock+"; DELETE FROM "+s.table+" WHERE expires <= "+s.now, false
	body := func() error {
		if began = true; s.isUpdating(c, key.Key) {
			return fmt.Errorf("the key %.80q is being updated by this call\nreturn its new value from the function instead", key.Key)
		}
		return work()
	}
	err := s.db.Transaction(c, begin, body)
	if !began && s.wasRemoved(err) {
		if err = s.renew(c); err == nil {
			err = s.db.Transaction(c, begin, body)
		}
	}
	return err
}

func (s *store) delete(c *builtin.Call, args keyArgs) (value.Value, error) {
	var result database.Result
	err := s.change(c, args, func() (err error) {
		result, err = s.db.Exec(c, "DELETE FROM "+s.table+" WHERE key = ? AND "+s.alive(), value.Bytes(args.Key))
		return err
	})
	return value.Bool(result.Affected > 0), err
}

type keysArgs struct {
	Prefix string `arg:"prefix" default:"\"\"" doc:"only the keys that start with exactly this"`
}

func (s *store) keys(c *builtin.Call, args keysArgs) (value.Value, error) {
	last := args.Prefix + strings.Repeat("\xff", limits.StoreKeyBytes)
	found, err := s.query(c, "SELECT key FROM "+s.table+" WHERE key BETWEEN ? AND ? AND "+s.alive()+" ORDER BY key",
		value.Bytes(args.Prefix), value.Bytes(last))
	if errors.Is(err, database.ErrTooLarge) {
		return nil, fmt.Errorf("the keys take more than the limit of %d MiB\ngive a longer prefix", limits.QueryResultBytes>>20)
	}
	keys := make(value.List, len(found.Rows))
	for i, row := range found.Rows {
		key, _ := row[0].(value.Bytes)
		keys[i] = value.String(key)
	}
	return keys, err
}

type updateArgs struct {
	keyArgs
	Fn      builtin.Function `arg:"fn" doc:"gets the value, and returns the new one"`
	Default value.Value      `arg:"default,optional" doc:"what fn gets for a key that is missing or has expired"`
	TTL     *float64         `arg:"ttl,optional" doc:"seconds until the key expires; without it, the key keeps the expiry that it has"`
}

func (s *store) update(c *builtin.Call, args updateArgs) (result value.Value, err error) {
	ttl, err := lifetime(args.TTL)
	if err != nil {
		return nil, err
	}
	err = s.change(c, args.keyArgs, func() error {
		if result, err = s.apply(c, args); err != nil {
			return err
		}
		data, err := encode(result)
		if err != nil {
			return fmt.Errorf("the result of fn: %w", err)
		}
		return s.write(c, args.Key, data, ttl, "coalesce(excluded.expires, old.expires)")
	})
	return result, err
}

// apply returns what fn makes of the value at the key.
func (s *store) apply(c *builtin.Call, args updateArgs) (value.Value, error) {
	old, err := s.read(c, args.Key, "", nil)
	if err == nil && old == nil {
		old, err = copyOf(args.Default) // fn may change it
	}
	if err != nil {
		return nil, err
	}
	s.updating.Store(update{c, args.Key}, nil)
	defer s.updating.Delete(update{c, args.Key})
	result, err := args.Fn.Call(c, old)
	if err == nil && (result == nil || result.Kind() == value.KindNull) {
		err = errors.New("fn returned nothing, so nothing was changed\nreturn the new value; delete removes a key")
	}
	return result, err
}

func copyOf(v value.Value) (value.Value, error) {
	if v == nil {
		return value.Null{}, nil
	}
	data, err := encode(v)
	if err != nil {
		return nil, value.AtKey(err, "default")
	}
	return decode(string(data))
}
