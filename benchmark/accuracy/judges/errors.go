// Prints every type error of the Go module in the working folder, tests included, as `path:line:column: message`.
//
// `go build` and `go vet` skip each package that imports a broken one. This runs the same checks and goes on.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
	ImportMap               map[string]string
	Module                  *struct{ Main bool }
}

type importFunc func(string) (*types.Package, error)

func (f importFunc) Import(path string) (*types.Package, error) { return f(path) }

// list returns what `go list` prints, each package after those that it imports.
func list(arguments ...string) (packages []listed) {
	command := exec.Command("go", append([]string{"list", "-e", "-json"}, arguments...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		log.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var each listed
		if err := decoder.Decode(&each); err != nil {
			log.Fatal(err)
		}
		packages = append(packages, each)
	}
	return packages
}

func main() {
	var own []listed
	external := []string{"-export", "errors"}
	for _, each := range list("-test", "-deps", "./...") {
		if each.Module != nil && each.Module.Main {
			if !strings.HasSuffix(each.ImportPath, ".test") {
				own = append(own, each)
			}
		} else if !strings.Contains(each.ImportPath, " ") {
			external = append(external, each.ImportPath)
		}
	}
	exports := map[string]string{}
	for _, each := range list(external...) {
		exports[each.ImportPath] = each.Export
	}
	positions := token.NewFileSet()
	compiled := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	checked := map[string]*types.Package{}
	for _, each := range own {
		var files []*ast.File
		for _, name := range each.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(each.Dir, name), nil, 0)
			if err != nil {
				fmt.Println(err)
			}
			files = append(files, file)
		}
		config := types.Config{
			Error: func(err error) { fmt.Println(err) },
			Importer: importFunc(func(path string) (*types.Package, error) {
				if variant := checked[each.ImportMap[path]]; variant != nil {
					return variant, nil
				}
				if plain := checked[path]; plain != nil {
					return plain, nil
				}
				return compiled.Import(path)
			}),
		}
		checked[each.ImportPath], _ = config.Check(strings.Fields(each.ImportPath)[0], positions, files, nil)
	}
}
