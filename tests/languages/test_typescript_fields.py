"""The fields of TypeScript, JavaScript, Vue and Svelte, and their reads and writes."""


def fields_of(repo):
    return {node.id for node in repo.workspace.export().nodes if node.kind == "field"}


def test_properties_and_enum_members_are_fields(repo):
    repo.write("""
        --- a.ts
        class Cart {
          static limit = 3
          #secret = 1
          handlers = { clear() {} }
          onPay = () => {}
          constructor(private owner: string, plain: number) {}
        }
        interface Order { id: number; address: { city: string }; cancel: () => void }
        type Point = { x: number }
        enum Size { Small, Large = 2 }
        function draw(options: { colour: string }) {}
    """)
    names = "Cart.limit Cart.#secret Cart.handlers Cart.owner Order.id Order.address Order.address.city Point.x"
    assert fields_of(repo) == {f"a.ts::{name}" for name in f"{names} Size.Small Size.Large draw.colour".split()}
    methods = {node.id for node in repo.workspace.export().nodes if node.kind == "method"}
    assert methods == {"a.ts::Cart.clear", "a.ts::Cart.onPay", "a.ts::Cart.constructor", "a.ts::Order.cancel"}


def test_reads_and_writes_of_a_class_s_fields(repo):
    repo.check_uses("""
        --- a.ts
        enum Size { Small }
        class Base { name = "" }
        class Cart extends Base {
          reset() {
            this.name = "x" // uses: =Base.name
            this.#count++ // uses: =Cart.#count
            this.#count += Cart.limit // uses: =Cart.#count, Cart.limit
            this["name"] = this.owner.name; // uses: =Base.name, Cart.owner, Base.name
            [this.name] = ["y"] // uses: =Base.name
            return Size.Small // uses: Size.Small
          }
          #count = 0
          static limit = 3
          constructor(readonly owner: Base) { super() }
        }
        """)


def test_literals_write_and_patterns_read(repo):
    repo.check_uses("""
        --- a.tsx
        interface Line { price: number }
        interface Order { id: number; lines: Line[] }
        function Row({ price }: Line) { return null } // uses: Line.price
        function make(id: number, old?: Order): Order {
          old.lines.push({ price: 1 }) // uses: Order.lines, =Line.price
          const row = <Row price={2} /> // uses: =Line.price
          const untyped = { id, price: 3 }
          return old ?? { id, lines: [{ price: 4 }] } // uses: =Order.id, =Order.lines, =Line.price
        }
        type Id = Order["id"] // uses: Order.id
        """)


def test_a_copy_of_a_field_is_no_use_of_it(repo):
    repo.check_uses("""
        --- a.ts
        interface Line { price: number }
        function f(line: Line) {
          const { price } = line // uses: Line.price
          const copy = { price: line.price } // uses: Line.price
          return price + copy.price
        }
        """)


def test_an_assignment_declares_a_field_in_javascript(repo):
    repo.check_uses("""
        --- a.js
        class Cart {
          count() { return this.items.length } // uses: Cart.items
          constructor() {
            this.items = [] // uses: =Cart.items
            this.count = this.count.bind(this)
          }
        }
        class Gift extends Cart {
          clear() { this.items = [] } // uses: =Gift.items, =Cart.items
        }
        function Point() { this.x = 0 } // uses: =Point.x
        new Point().x // uses: Point.x
        """)
    assert fields_of(repo) == {"a.js::Cart.items", "a.js::Gift.items", "a.js::Point.x"}


def test_calls_go_through_private_members(repo):
    repo.check("""
        --- a.js
        class Store { save() {} }
        class Cart {
          #store
          static #shared = new Store()
          constructor() { this.#store = new Store() }
          #check() {}
          pay() {
            this.#check() // -> Cart.#check
            this.#store.save() // -> Store.save
            Cart.#shared.save() // -> Store.save
          }
        }
    """)


def test_types_pass_through_angular_s_injection_and_signals(repo):
    repo.check_uses("""
        --- a.ts
        import { inject, signal } from "@angular/core"
        class Store { url = "" }
        class Page {
          store = inject(Store)
          chosen = signal<Store>(null)
          open() {
            this.store.url // uses: Page.store, Store.url
            this.chosen().url // uses: Page.chosen, Store.url
            this.chosen.set({ url: "" }) // uses: Page.chosen, =Store.url
          }
        }
        function other(inject) { return inject(Store).url }
        """)


def test_components_use_fields_in_their_markup(repo):
    repo.check_uses("""
        --- line.ts
        export interface Line { price: number }
        --- Row.vue
        <script setup lang="ts">
        import { ref } from "vue"
        import type { Line } from "./line"
        const props = defineProps<Line>()
        const lines = ref<Line[]>([])
        lines.value[0].price = props.price // uses: =Line.price, Line.price
        </script>
        <template>
          <p v-for="line in lines">{{ line.price }}</p> <!-- uses: Line.price -->
        </template>
        --- Row.svelte
        <script lang="ts">
        import type { Line } from "./line"
        export let line: Line
        </script>
        <p>{line.price}</p> <!-- uses: Line.price -->
        """)


def test_a_class_itself_has_no_field_of_its_instances(repo):
    repo.check_uses("""
        --- a.ts
        class Pet { static count = 0 }
        class Cat extends Pet {
          name = ""
          count = 1
          static describe() { return this.name }
        }
        register({ token: Cat.name })
        Cat.count // uses: Pet.count
        Cat.prototype.name // uses: Cat.name
        type Name = Cat["name"] // uses: Cat.name
        """)


def test_calling_a_copy_of_a_field_does_not_read_the_field_again(repo):
    repo.check_uses("""
        --- a.ts
        class Job { task: Function | string = "" }
        function run(job: Job) {
          job.task.call(null) // uses: Job.task
          const task = job.task // uses: Job.task
          task.call(null)
        }
        """)


def test_deleting_a_field_writes_it(repo):
    repo.check_uses("""
        --- a.ts
        interface Cart { owner?: { name?: string } }
        function clear(cart: Cart) {
          delete cart.owner.name // uses: Cart.owner, =Cart.owner.name
          delete cart["owner"] // uses: =Cart.owner
          return !cart.owner // uses: Cart.owner
        }
    """)


def test_a_literal_takes_its_type_from_a_record_a_setter_or_a_container(repo):
    repo.check_uses("""
        --- a.ts
        interface Item { price: number }
        enum Shelf { Top }
        const byShelf: Record<Shelf, Item> = {
          [Shelf.Top]: { price: 1 }, // uses: Shelf.Top, =Item.price
        }
        const byName: { [name: string]: Item[] } = { tea: [{ price: 1 }] } // uses: =Item.price
        class Cart { set first(item: Item) {} }
        function fill(cart: Cart, items: Item[], cheap: boolean): Item {
          cart.first = { price: 1 } // uses: =Item.price
          items.concat({ price: 1 }) // uses: =Item.price
          items.push({ price: 1 } as const) // uses: =Item.price
          new Map<string, Item>([["tea", { price: 1 }]]) // uses: =Item.price
          new Promise<Item>((resolve) => resolve({ price: 1 })) // uses: =Item.price
          return { ...(cheap ? { price: 0 } : items[0]) } // uses: =Item.price
        }
    """)


def test_each_item_of_promise_all_keeps_its_own_type(repo):
    repo.check_uses("""
        --- a.ts
        interface Cart { id: number }
        interface User { id: number }
        async function load(cart: Promise<Cart>, user: User) {
          const [first, second] = await Promise.all([cart, user])
          first.id // uses: Cart.id
          second.id // uses: User.id
        }
    """)


def test_pick_and_omit_hide_the_fields_that_they_leave_out(repo):
    repo.check_uses("""
        --- a.ts
        interface Cart { id: number; total: number }
        type Draft = Omit<Cart, "id"> & { id: string }
        type Summary = Pick<Cart, "id"> & { total: string }
        function show(draft: Partial<Draft>, summary: Summary) {
          draft.id // uses: Draft.id
          draft.total // uses: Cart.total
          summary.id // uses: Cart.id
          summary.total // uses: Summary.total
        }
    """)


def test_generic_aliases_keep_or_hide_fields(repo):
    repo.check_uses("""
        --- a.ts
        interface User { id: number }
        interface Cart { id: number; owner: User }
        type Nullable<T> = { [K in keyof T]?: T[K] | null }
        type Flags<T> = { [K in keyof T]: boolean }
        type New<T> = Omit<T, "id"> & { id: null }
        function show(cart: Nullable<Cart>, flags: Flags<Cart>, draft: New<Cart>) {
          cart.owner.id // uses: Cart.owner, User.id
          flags.owner.id
          draft.id // uses: New.id
        }
    """)


def test_an_interface_has_the_fields_of_an_intersection_that_it_extends(repo):
    repo.check_uses("""
        --- a.ts
        interface Named { name: string }
        type Listed = Named & { price: number }
        interface Item extends Listed {}
        const tea: Item = { name: "tea", price: 1 } // uses: =Named.name, =Listed.price
    """)


SHAPES = """
    --- shapes.ts
    export interface Circle { kind: "circle"; size: number }
    export interface Square { kind: "square" | "tile"; size: number }
    export type Shape = Circle | Square | { kind: "line"; size: number }
"""


def test_a_tag_tells_the_sides_of_a_union_apart(repo):
    repo.write(SHAPES)
    repo.check_uses("""
        --- a.ts
        import { Shape } from "./shapes"
        const round: Shape = { kind: "circle", size: 1 } // uses: =Circle.kind, =Circle.size
        function measure(shape: Shape) {
          switch (shape.kind) { // uses: Circle.kind, Square.kind, Shape.kind
            case "circle":
            case "line":
              return shape.size // uses: Circle.size, Shape.size
            case "tile":
              return shape.size // uses: Square.size
          }
          if (shape.kind !== "square") { // uses: Circle.kind, Square.kind, Shape.kind
            return shape.size // uses: Circle.size, Square.size, Shape.size
          }
          return shape.size // uses: Square.size
        }
    """)


def test_a_use_follows_a_tag_that_changes_in_another_file(repo):
    def targets():
        return {edge.target for edge in repo.workspace.export().edges if edge.kind == "writes"}

    repo.write(SHAPES)
    repo.write("""
        --- a.ts
        import { Shape } from "./shapes"
        const shape: Shape = { kind: "tile", size: 1 }
    """)
    assert targets() == {"shapes.ts::Square.kind", "shapes.ts::Square.size"}
    repo.write(SHAPES.replace('"tile"', '"box"').replace('"circle"', '"tile"'))
    assert targets() == {"shapes.ts::Circle.kind", "shapes.ts::Circle.size"}


def test_a_global_type_needs_no_import(repo):
    repo.write("""
        --- web/a.ts
        export function draw(cart: Cart) {}
    """)
    repo.workspace.export()
    repo.check_uses("""
        --- web/types/cart.d.ts
        interface Cart { owner: User }
        declare type Order = { id: number }
        --- web/types/user.d.ts
        export {}
        interface Private { id: number }
        declare global { interface User { name: string }; interface Window { shop: User } }
        --- admin/cart.d.ts
        interface Cart { other: number; owner: string }
        --- web/b.ts
        import { draw } from "./a"
        draw({ owner: { name: "" } }) // uses: =Cart.owner, =User.name
        function show(order: Order, hidden: Private) {
          order.id // uses: Order.id
          hidden.id
          window.shop.name // uses: Window.shop, User.name
        }
    """)
    written = {edge.target for edge in repo.workspace.export().edges if edge.kind == "writes"}
    assert written == {"web/types/cart.d.ts::Cart.owner", "web/types/user.d.ts::User.name"}
