package pysrc

import "go.starlark.net/syntax"

// The tree is made of the library's nodes wherever they fit, so that plain
// Starlark needs no second tree. These uses go beyond the library's:
//
//   - A BinaryExpr may be **, syntax.IS, IsNot or Walrus.
//   - An AssignStmt may be **=, with the operator syntax.STARSTAR.
//   - A UnaryExpr with * may be in a list or a tuple, and one with ** in a dict.
//   - The ellipsis is an Ident.

// The operators that the library has no token for.
const (
	IsNot syntax.Token = -1 - iota
	Walrus
)

// Ellipsis is the name of the Ident that ... becomes.
const Ellipsis = "..."

// A File is a parsed source.
type File struct {
	Stmts       []syntax.Stmt
	Scope       *Scope
	Functions   map[syntax.Position]*Function // by where def or lambda stands
	LambdaLines map[int]bool                  // the lines that hold a part of a lambda
	Imports     map[string]string             // the dotted name that each imported name stands for
	Templates   map[string]bool               // the names that are somewhere given a string with a %
	Errors      []Error                       // a statement with an error is not in the tree
	// Doubtful are the names in those statements, any of which may be defined there.
	Doubtful map[string]bool
}

// An Error is a fault in a source.
type Error struct {
	Pos           syntax.Position
	Cause, Advice string
}

// A Function is what the library's node does not keep of a def or a lambda.
type Function struct {
	FirstLine, LastLine int // with its decorators
	Scope               *Scope
	Decorators          []syntax.Expr
	Types               []Annotation
}

// An Annotation is the type of a parameter, or of the result if Name is empty.
type Annotation struct {
	Name string
	Type syntax.Expr
}

type (
	// A Set is a set literal. It holds a list, or a list comprehension.
	Set struct{ syntax.Expr }
	// A Generator is a generator expression.
	Generator struct{ *syntax.Comprehension }
	// A Chain is a < b < c. Each link starts with the operand that ends the one before.
	Chain struct {
		syntax.Expr
		Links []*syntax.BinaryExpr
	}
	// An FString is an f-string with at least one field.
	FString struct {
		*syntax.Literal
		Parts []Part
	}
	// A BadType is an annotation that is no expression, which matters only on a tool. Raw has its text.
	BadType struct{ *syntax.Literal }
)

// A Part of an f-string is text, or a field if X is set.
type Part struct {
	Text       string
	Pos        syntax.Position
	X          syntax.Expr
	Conversion byte
	Spec       []Part
}

// A place makes a node a statement, at TokenPos.
type place = syntax.BranchStmt

type (
	// An Assign has several targets, or a type. Only one with a type may lack a value.
	Assign struct {
		place
		Targets     []syntax.Expr
		Type, Value syntax.Expr
	}
	// A LoopElse is a for or a while with an else.
	LoopElse struct {
		syntax.Stmt
		Else []syntax.Stmt
	}
	// A Try has handlers, or a finally, or both.
	Try struct {
		place
		Body, Else, Finally []syntax.Stmt
		Handlers            []Handler
	}
	// A With has one manager. Several nest.
	With struct {
		place
		Manager, Target syntax.Expr // Target may be nil
		Body            []syntax.Stmt
	}
	// A Raise with no Exception raises the current one again.
	Raise struct {
		place
		Exception, Cause syntax.Expr
	}
	// An Assert may lack a message.
	Assert struct {
		place
		Cond, Message syntax.Expr
	}
	// A Del has one target, which may be a tuple of them.
	Del struct {
		place
		Target syntax.Expr
	}
	// An Import binds one name.
	Import struct {
		place
		Module string // dotted
		Member string // of `from module import member`
		Whole  bool   // `import a.b` binds a
		As     *syntax.Ident
	}
	// A Class is a record, an enum or an exception, if its body allows.
	Class struct {
		place
		Name              *syntax.Ident
		Decorators, Bases []syntax.Expr // Bases are as a call's arguments
		Body              []syntax.Stmt
	}
)

// A Handler is an except clause. Class and Name may be nil.
type Handler struct {
	Pos   syntax.Position
	Class syntax.Expr
	Name  *syntax.Ident
	Body  []syntax.Stmt
}
