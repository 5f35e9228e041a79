package builtin

import (
	"reflect"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// DefineParams declares a builtin whose parameters are only known at run time.
// run gets one unconverted value for each, which is nil if it was omitted.
func DefineParams(name, returns, doc string, params []Param, run func(c *Call, args []value.Value) (value.Value, error)) *Func {
	fields := make([]reflect.StructField, len(params))
	for i := range params {
		fields[i] = reflect.StructField{Name: "P" + strconv.Itoa(i), Type: reflect.TypeFor[value.Value]()}
		params[i].field = []int{i}
	}
	f := &Func{Name: name, Returns: returns, Doc: doc, args: reflect.StructOf(fields), params: params}
	f.run = func(c *Call, _ any, given Args) (value.Value, error) {
		unpacked := reflect.New(f.args).Elem()
		if err := f.unpack(unpacked, given); err != nil {
			return nil, err
		}
		args := make([]value.Value, len(params))
		for i := range args {
			args[i], _ = reflect.TypeAssert[value.Value](unpacked.Field(i))
		}
		return run(c, args)
	}
	return f
}

// Store converts v and sets field, which has one of the types of an arguments struct.
func Store(field reflect.Value, v value.Value) error { return store(field, v) }
