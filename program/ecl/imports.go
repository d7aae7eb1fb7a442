package ecl

import (
	"path"
	"strings"

	"github.com/editgo/edit-go/program"
)

// A folder is "$" or a path from it. A name in it is a file's EXPORT or, with no such file, another folder.
type folder struct {
	path string
	// missing is why the path is no file.
	missing error
}

// imports holds the files that a program has named. They are all read during
// Compile, so that it stays the same whatever happens to its folder.
type imports map[string]imported

type imported struct {
	// file is nil if it has a syntax error.
	file *file
	err  error
}

// open returns the file that a path from the main file stands for. Its name may also be in small letters.
func (u unit) open(name string, reporter *program.Reporter) imported {
	found, ok := u.imports[upper(name)]
	if ok {
		return found
	}
	source, err := u.main.source.Refer(name + ".ecl")
	if err != nil {
		source, _ = u.main.source.Refer(strings.ToLower(name) + ".ecl") // the first error is the one to tell
	}
	if found.err = err; source != nil {
		if found = (imported{file: parse(source, reporter)}); found.file != nil {
			found.file.folder = path.Dir(name)
		}
	}
	u.imports[upper(name)] = found
	return found
}

func (l *lowering) inFolder(f folder, name token) value {
	inner := path.Join(f.path, name.Text)
	found := l.open(inner, l.Reporter)
	switch {
	case found.err != nil && f.missing != nil:
		return folder{inner, f.missing}
	case found.err != nil:
		return folder{inner, found.err}
	case found.file == nil:
		panic(abandoned{})
	}
	if l.files[found.file] == nil {
		l.files[found.file] = l.declare(found.file.statements, &scope{file: found.file})
	}
	for _, b := range l.files[found.file].bindings {
		if b.exported && strings.EqualFold(b.name.Text, name.Text) {
			return l.force(b)
		}
	}
	l.fail(name.Span, "%s has no EXPORT %s", found.file.source.Name, name.Text)
	return nil
}

// needFile fails if v is a path that has led to no file.
func (l *lowering) needFile(e expr, v value) {
	if f, ok := v.(folder); ok && f.missing != nil {
		l.fail(e.span(), "%v", f.missing)
	}
}

// #IFDEFINED(folder.name, other)
func (l *lowering) ifDefined(e *callExpr, in *scope) value {
	v := l.eval(e.args[0], in)
	if f, ok := v.(folder); ok && f.missing != nil {
		return l.eval(e.args[1], in)
	}
	return v
}
