// Prints, for each selector and each key of a literal in the current module, the struct field that go/types says it means.
//
// Tests are included, and files that the build leaves out are not. Dependencies are read if they have been downloaded.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// listed is a package as `go list` describes it.
type listed struct {
	Dir, ImportPath string
	GoFiles         []string
	ImportMap       map[string]string
	DepOnly         bool
}

var (
	root    = must(os.Getwd())
	files   = token.NewFileSet()
	checked = map[string]*types.Package{"unsafe": types.Unsafe}
)

func main() {
	list := exec.Command("go", "list", "-e", "-json", "-deps", "-test", "./...")
	list.Env = append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off")
	list.Stderr = os.Stderr
	// Each package comes after those that it imports.
	for packages := json.NewDecoder(bytes.NewReader(must(list.Output()))); packages.More(); {
		var pkg listed
		if err := packages.Decode(&pkg); err != nil {
			log.Fatal(err)
		}
		if pkg.ImportPath != "unsafe" && !strings.HasSuffix(pkg.ImportPath, ".test") {
			check(pkg)
		}
	}
}

func (pkg listed) Import(path string) (*types.Package, error) {
	if mapped, ok := pkg.ImportMap[path]; ok {
		path = mapped
	}
	if checked[path] == nil {
		return nil, fmt.Errorf("%s is missing", path)
	}
	return checked[path], nil
}

func check(pkg listed) {
	var trees []*ast.File
	for _, name := range pkg.GoFiles {
		trees = append(trees, must(parser.ParseFile(files, filepath.Join(pkg.Dir, name), nil, 0)))
	}
	// A type error costs only the sites that it leaves without a type.
	config := types.Config{Importer: pkg, IgnoreFuncBodies: pkg.DepOnly, Error: func(error) {}}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked[pkg.ImportPath], _ = config.Check(strings.Fields(pkg.ImportPath)[0], files, trees, &info)
	for _, tree := range trees {
		for node := range ast.Preorder(tree) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				report(node.Sel, info.Uses[node.Sel])
			case *ast.KeyValueExpr:
				if key, ok := node.Key.(*ast.Ident); ok {
					report(key, info.Uses[key])
				}
			}
		}
	}
}

func report(name *ast.Ident, object types.Object) {
	site, inside := place(name.Pos())
	if !inside || object == nil {
		return
	}
	target, inside := place(object.Pos())
	if variable, ok := object.(*types.Var); !ok || !variable.IsField() || !inside {
		target = "-\t0"
	}
	fmt.Printf("%s\t%s\t%s\n", site, name.Name, target)
}

func place(at token.Pos) (text string, inside bool) {
	position := files.Position(at)
	path, err := filepath.Rel(root, position.Filename)
	return fmt.Sprintf("%s\t%d", filepath.ToSlash(path), position.Line), err == nil && filepath.IsLocal(path)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
