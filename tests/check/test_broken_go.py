"""What a change breaks in Go. A line's mark lists the edits after which the compiler rejects it."""

import pytest
from check.support import check_change, check_edit

SHOP = """
--- go.mod
module example.com/shop

go 1.22
--- cart/cart.go
package cart

const Limit = 10

type Base struct{ Owner string }

func (b *Base) Reset() {}

type Cart struct {
	Base
	Items []Item
}

type Item struct {
	Name  string
	Price int
}

func New(owner string) *Cart { return nil }

func (c *Cart) Add(item Item) {}

func Log(format string, values ...any) {}

func Pair() (int, int) { return 1, 2 }

func Sum(a, b int) int { return 0 }

func round(n int) int { return n }
--- cart/total.go
package cart

func (c *Cart) Total() int {
	return round(Limit) // breaks: rename_private, rename_constant
}
--- cart/cart_test.go
package cart_test

import "example.com/shop/cart"

var limit = cart.Limit // breaks: rename_constant
--- store/store.go
package store

type Store interface {
	Save(key string) error
}

func Use(s Store) {}

type Holder struct{ Store Store }
--- disk/disk.go
package disk

type Disk struct{}

func (d *Disk) Save(key string) error { return nil }
--- main.go
package main

import (
	"example.com/shop/cart"
	"example.com/shop/disk"
	"example.com/shop/store"
)

var _ store.Store = (*disk.Disk)(nil) // breaks: rename_implementation, grow_interface, reshape_implementation

func open() store.Store {
	return &disk.Disk{} // breaks: rename_implementation, grow_interface, reshape_implementation
}

func wire(d *disk.Disk) {
	store.Use(d) // breaks: rename_implementation, grow_interface, reshape_implementation
	_ = store.Holder{Store: d} // breaks: rename_implementation, grow_interface, reshape_implementation
	var s store.Store
	s = d // breaks: rename_implementation, grow_interface, reshape_implementation
	s.Save("a")
}

func fill(c *cart.Cart) {
	c.Add(cart.Item{Name: "tea"}) // breaks: rename_method, rename_field, drop_parameter
	c.Reset() // breaks: rename_promoted_method
	println(c.Owner) // breaks: rename_promoted_field
	for _, item := range c.Items {
		println(item.Name) // breaks: rename_field
	}
	_ = []cart.Item{{Name: "rice"}} // breaks: rename_field
}

func main() {
	cart.New("ann") // breaks: rename_function, add_parameter
	cart.Log("a") // breaks: add_before_variadic
	cart.Log("a", "b", 1)
	cart.Sum(cart.Pair()) // breaks: third_operand
}
"""
EDITS = {
    "rename_function": ("cart/cart.go", "func New(", "func Make("),
    "rename_private": ("cart/cart.go", "func round(", "func rounded("),
    "rename_constant": ("cart/cart.go", "const Limit", "const Most"),
    "rename_method": ("cart/cart.go", ") Add(", ") Put("),
    "rename_field": ("cart/cart.go", "Name  string", "Title string"),
    "rename_promoted_method": ("cart/cart.go", ") Reset(", ") Clear("),
    "rename_promoted_field": ("cart/cart.go", "Owner string", "User string"),
    "add_parameter": ("cart/cart.go", "New(owner string)", "New(owner string, size int)"),
    "drop_parameter": ("cart/cart.go", "Add(item Item)", "Add()"),
    "add_before_variadic": ("cart/cart.go", "format string,", "format, prefix string,"),
    "third_operand": ("cart/cart.go", "Sum(a, b int)", "Sum(a, b, c int)"),
    "rename_implementation": ("disk/disk.go", ") Save(", ") Write("),
    "reshape_implementation": ("disk/disk.go", "key string", "key string, sync bool"),
    "grow_interface": ("store/store.go", "error\n", "error\n\tClose()\n"),
    "add_variadic": ("cart/cart.go", "New(owner string)", "New(owner string, options ...int)"),
    "promote_method": ("cart/cart.go", "(c *Cart) Add", "(b *Base) Add"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_breaks_the_lines_that_the_compiler_rejects(repo, edit):
    check_edit(repo, SHOP, edit, *EDITS[edit])


MODULE = """
--- go.mod
module example.com/shop
"""


def test_new_code_that_names_what_does_not_exist(repo):
    before = """
--- cart/cart.go
package cart
type Cart struct{ Size int }
func (c *Cart) Add(n int) {}
type Saver interface{ Save() }
"""
    after = """
--- main.go
package main
import "example.com/shop/cart"
import "example.com/shop/carts" // !! broken
import "example.com/other"
func main() {
	c := &cart.Cart{Sise: 1} // !! broken
	c.Append(1) // !! broken
	c.Add(1, 2) // !! broken
	cart.Open() // !! broken
	helper() // !! broken
	var _ cart.Saver = c // !! broken
	(*cart.Cart).Add(c, 1)
	other.Anything()
}
"""
    messages = check_change(repo, MODULE + before, after)
    assert "The nearest name is `Size`" in messages["main.go", 6]
    assert "`Cart` is used as `Saver`, and has no method `Save`" in messages["main.go", 11]


def test_a_moved_package_breaks_its_imports(repo):
    before = """
--- cart/cart.go
package cart
func New() {}
--- main.go
package main
import "example.com/shop/cart" // !! broken
func main() { cart.New() }
"""
    check_change(repo, MODULE + before, "--- core/cart/cart.go\npackage cart\nfunc New() {}\n", ["cart/cart.go"])


def test_a_package_that_becomes_a_required_module_breaks_nothing(repo):
    before = """
--- cart/cart.go
package cart
func New() {}
--- main.go
package main
import "example.com/shop/cart"
func main() { cart.New() }
"""
    check_change(repo, MODULE + before, MODULE + "require example.com/shop/cart v1.0.0\n", ["cart/cart.go"])


def test_the_results_of_a_call_are_counted_as_arguments(repo):
    before = """
--- sum.go
package shop
func show(a int) {}
func log(a int) {}
func one() int { return 1 }
func some() int { return 1 }
--- use.go
package shop
func use(items []int) {
	show(one()) // !! broken
	show(len(items)) // !! broken
	log(some())
}
"""
    after = """
--- sum.go
package shop
func show(a, b int) {}
func log(a, b int) {}
func one() int { return 1 }
func some() (int, int) { return 1, 2 }
"""
    check_change(repo, MODULE + before, after)


def test_files_that_the_usual_build_leaves_out_get_only_warnings(repo):
    use = "package shop\nfunc use() { Old() } // !! warning\n"
    imported = 'package main\nimport "example.com/shop"\nfunc main() { shop.Old() } // !! warning\n'
    before = f"""
--- shop.go
package shop
func Old() {{}}
--- use_windows.go
{use}
--- tagged.go
//go:build extra

{use}
--- _examples/main.go
{imported}
--- testdata/main.go
{imported}
--- released/go.mod
module example.com/released
require example.com/shop v1.0.0
--- released/main.go
{imported}
"""
    check_change(repo, MODULE + before, "--- shop.go\npackage shop\nfunc New() {}\n")


@pytest.mark.parametrize(
    "more",
    [
        "--- .gitignore\n*_templ.go\n",
        "--- half.go\npackage shop\nvar = = ) func page( {{\n",
        "--- page_windows.go\npackage shop\nfunc page() {}\n",
    ],
    ids=["generated", "half-saved", "other platform"],
)
def test_a_name_may_be_in_a_file_that_is_not_read(repo, more):
    check_change(repo, MODULE + more, "--- use.go\npackage shop\nfunc use() { page() }\n")


def test_what_comes_from_outside_is_not_missed(repo):
    after = """
--- use.go
package shop
// int twice(int n) { return 2 * n; }
import "C"
import "example.com/other"
import "gopkg.in/yaml.v3"
type Client struct{ other.Client }
type Names map[string]int
const key = "a"
func use(c Client) {
	c.Fetch()
	C.twice(1)
	yaml.Marshal(Names{key: 1})
}
--- dot.go
package shop
import . "example.com/other"
func dotted() { Anything() }
"""
    check_change(repo, MODULE, after)


def test_standard_interfaces_and_function_types_are_judged(repo):
    before = """
--- mux.go
package shop
import "net/http"
type Mux struct{}
func (m *Mux) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
func (m *Mux) Error() string { return "" }
func New() *Mux { return nil }
func Use(step func(int) int) {}
func double(n int) int { return n }
func show(text string) {}
--- use.go
package shop
import ("fmt"; "net/http")
func use() error {
	http.ListenAndServe("", New()) // !! broken
	Use(double) // !! broken
	show(fmt.Sprint(1)) // !! broken
	fmt.Println(New(), double)
	return New() // !! broken
}
"""
    after = before.partition("--- use.go")[0].replace("ServeHTTP", "Serve").replace("Error()", "Error(long bool)")
    after = after.replace("(n int)", "(n, m int)").replace("(text string)", "(text, more string)")
    check_change(repo, MODULE + before, after)


def test_what_is_given_to_a_router_is_judged_like_any_argument(repo):
    before = """
--- mux.go
package shop
type Mux struct{}
func (m *Mux) Use(steps ...func(int) int) {}
func Logged(next int) int { return next }
func Timed(next int) int { return next }
--- use.go
package shop
import _ "github.com/go-chi/chi/v5"
func use(r *Mux) {
	r.Use(Logged) // !! broken
	r.Use(Timed) // !! broken
}
"""
    after = before.partition("--- use.go")[0].replace("Logged(next", "Logged(level, next").replace("Timed", "Clocked")
    check_change(repo, MODULE + before, after)
