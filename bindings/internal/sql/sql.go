// Package sql is the module sql.
package sql

import (
	"fmt"
	"strconv"

	"github.com/mcpscript/mcpscript/bindings/internal/database"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type module struct{ database, result *builtin.Type }

// Module declares the module.
func Module() *builtin.Module {
	m := &module{}
	m.result = &builtin.Type{
		Name: "sql.Result",
		Doc:  "What exec did.",
		Attrs: []builtin.Attr{
			builtin.Attribute("rows_affected", "int", "how many rows were inserted, updated or deleted", func(n value.Int) value.Value { return n }),
		},
	}
	m.database = &builtin.Type{
		Name: "sql.Database",
		Doc:  "An open database. Calls may share it, and it needs no closing.",
		Methods: []*builtin.Func{
			builtin.Method("query", "list[dict[str, any]]",
				"Runs one statement, and returns its rows with the columns in order. A repeated name becomes name_2, name_3 and so on.", query),
			builtin.Method("exec", "sql.Result", "Runs one statement, or several that have no parameters.", m.exec),
			builtin.Method("transaction", "any",
				"Runs fn in a transaction, and returns its result. Whatever fn does on this database is committed when it returns, "+
					"and rolled back if it fails or the call is stopped. Transactions may nest.", m.transaction),
		},
	}
	return &builtin.Module{
		Name:  "sql",
		Doc:   "SQLite, PostgreSQL, MySQL and MariaDB. Write ? for each parameter on all.",
		Types: []*builtin.Type{m.database, m.result},
		Funcs: []*builtin.Func{
			builtin.Define("open", "sql.Database",
				"Opens a database. A file needs a write grant, or a read grant with read_only; a URL needs a net grant.", m.open),
		},
	}
}

type openArgs struct {
	Database string `arg:"database" doc:"an SQLite file, which is created if missing, or \":memory:\", or a postgres:// or mysql:// URL"`
	ReadOnly bool   `arg:"read_only" default:"false" doc:"have the database refuse every change"`
}

func (m *module) open(c *builtin.Call, args openArgs) (value.Value, error) {
	mode := database.ReadWrite
	if args.ReadOnly {
		mode = database.ReadOnly
	}
	db, err := database.Open(c, args.Database, mode)
	if err != nil {
		return nil, err
	}
	return m.database.New(db), nil
}

type statementArgs struct {
	Text   string        `arg:"text" doc:"SQL, with ? where a parameter goes"`
	Params []value.Value `arg:"params,rest" doc:"a value for each ?"`
}

// run copies the parameters out of the interpreter, and passes them to do.
func (args statementArgs) run(c *builtin.Call, do func(*builtin.Call, string, ...value.Value) (database.Result, error)) (database.Result, error) {
	for i, param := range args.Params {
		var err error
		if args.Params[i], err = plainParam(param); err != nil {
			return database.Result{}, fmt.Errorf("parameter %d: %w", i+1, err)
		}
	}
	return do(c, args.Text, args.Params...)
}

func plainParam(param value.Value) (value.Value, error) {
	if kind := param.Kind(); kind == value.KindList || kind == value.KindDict {
		// A small list can repeat one part so often that copying it would never end.
		if _, err := (value.Format{MaxBytes: limits.QueryResultBytes}).Append(nil, param); err != nil {
			return nil, err
		}
	}
	return value.Plain(param)
}

func query(db *database.DB, c *builtin.Call, args statementArgs) (value.Value, error) {
	result, err := args.run(c, db.Query)
	if err != nil {
		return nil, err
	}
	names := distinct(result.Columns)
	rows := make(value.List, len(result.Rows))
	fields := make([]value.Field, 0, len(names)*len(rows))
	for i, values := range result.Rows {
		for column, v := range values {
			fields = append(fields, value.F(names[column], v))
		}
		rows[i] = value.Dict(fields[i*len(names) : len(fields) : len(fields)])
	}
	return rows, nil
}

// distinct numbers the repeats of a name, passing over names that are in use.
func distinct(names []string) []string {
	uses := make(map[string]int, len(names))
	for _, name := range names {
		uses[name] = 0
	}
	out := make([]string, len(names))
	for i, name := range names {
		out[i] = name
		uses[name]++
		for n, taken := uses[name], uses[name] > 1; taken; n++ {
			out[i] = name + "_" + strconv.Itoa(n)
			_, taken = uses[out[i]]
		}
		uses[out[i]] = max(uses[out[i]], 1)
	}
	return out
}

func (m *module) exec(db *database.DB, c *builtin.Call, args statementArgs) (value.Value, error) {
	result, err := args.run(c, db.Exec)
	if err != nil {
		return nil, err
	}
	return m.result.New(value.Int(result.Affected)), nil
}

type transactionArgs struct {
	Fn builtin.Function `arg:"fn" doc:"takes no argument, or the database"`
}

func (m *module) transaction(db *database.DB, c *builtin.Call, args transactionArgs) (result value.Value, err error) {
	var given []value.Value
	if params := args.Fn.Signature().Params; len(params) > 0 && params[0].Default == nil {
		given = append(given, m.database.New(db))
	}
	err = db.Transaction(c, "", func() (err error) {
		result, err = args.Fn.Call(c, given...)
		return err
	})
	return result, err
}
