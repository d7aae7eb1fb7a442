package js

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Starting an interpreter takes far longer than most calls. One can serve many calls if all its
// built-in objects are frozen and each call has a new global object, since nothing else outlives a call.
// A script gets such an interpreter only if it would fail where that makes a difference.

// callsBeforeFreezing is about as many calls as take the time that freezing does.
const callsBeforeFreezing = 500

//go:embed freeze.js
var freezeSource string

var freeze = sync.OnceValue(func() *goja.Program { return goja.MustCompile("freeze.js", freezeSource, true) })

// revealing lists the names through which a script can tell that an object is frozen, and go on.
var revealing = []string{
	"Promise", "Reflect", "isExtensible", "isFrozen", "isSealed", "getOwnPropertyDescriptor", "getOwnPropertyDescriptors",
}

// hidesRefusal reports whether a node of a syntax tree may write to an object in silence, or catch the error for that.
func hidesRefusal(node any) bool {
	isVariable := func(target ast.Expression) bool {
		_, ok := target.(*ast.Identifier)
		return ok
	}
	switch node := node.(type) {
	case ast.AssignExpression:
		return !isVariable(node.Left)
	case ast.ForIntoExpression:
		return !isVariable(node.Expression)
	case ast.UnaryExpression:
		return node.Operator == token.DELETE || (node.Operator == token.INCREMENT || node.Operator == token.DECREMENT) && !isVariable(node.Operand)
	case ast.FunctionLiteral:
		return node.Async
	case ast.ArrowFunctionLiteral:
		return node.Async
	case ast.Identifier:
		return slices.Contains(revealing, node.Name.String())
	case ast.TryStatement, ast.WithStatement:
		return true
	}
	return false
}

// isLexical reports whether a statement declares a name that the interpreter holds, and not its global object.
func isLexical(statement ast.Statement) bool {
	switch statement.(type) {
	case *ast.LexicalDeclaration, *ast.ClassDeclaration:
		return true
	}
	return false
}

// A frozen is an interpreter whose built-in objects cannot change.
type frozen struct {
	*interpreter
	builtIns *goja.Object
	// named has those of them that the script names. It may give such a name another value.
	named map[string]goja.Value
}

// takeFrozen returns an interpreter with a new global object, or nil if the call is to have a new one.
func (s *Script) takeFrozen() *frozen {
	if s.needsOwn || s.calls.Add(1) <= callsBeforeFreezing {
		return nil
	}
	f, _ := s.idle.Get().(*frozen)
	if f == nil {
		f = &frozen{interpreter: newInterpreter(s), named: map[string]goja.Value{}}
		f.mustRun(freeze())
		f.builtIns = f.GlobalObject()
		for name := range s.names {
			if object, ok := f.builtIns.Get(name).(*goja.Object); ok {
				f.named[name] = object
			}
		}
	}
	global := f.CreateObject(f.builtIns)
	for name, value := range f.named {
		_ = global.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) // it is new
	}
	f.SetGlobalObject(global)
	return f
}
