"""Which method a call reaches, by the type of its receiver."""

PETS = """
    --- pets.ts
    export class Cat { speak() {} static adopt() { return new Cat() } }
    export class Dog { speak() {} }
"""


def test_this_and_super_go_through_the_bases(repo):
    repo.check("""
        --- a.ts
        class Base { greet() {} leave() {} static make() {} }
        class Middle extends Base { greet() {} }
        class Leaf extends Middle {
          constructor() { super() }  // -> Middle
          greet() {
            super.greet()  // -> Middle.greet
            this.leave()  // -> Base.leave
            this.#own()  // -> Leaf.#own
            setTimeout(() => this.greet())  // -> Leaf.greet
            setTimeout(function () { this.greet() })  // -> none
          }
          #own() {}
          static build() { this.make() }  // -> Base.make
        }
    """)


def test_static_and_instance_members_are_apart(repo):
    repo.check("""
        --- a.ts
        class Path { static join() {} join() {} static parse() {} }
        declare const path: Path
        Path.join()  // -> Path.join
        path.join()  // -> Path.join#2
        path.parse()  // -> none
    """)


def test_inherits_and_overrides_edges(repo):
    repo.write("""
        --- a.ts
        interface Named { name(): string }
        interface Pet extends Named { feed(): void }
        abstract class Animal { abstract move(): void; rest() {} }
        class Cat extends Animal implements Pet { move() {} name() { return "" } feed = () => {}; purr() {} }
        class Lookalike { move() {} }
    """)
    assert repo.edges("inherits") == {
        ("a.ts::Pet", "a.ts::Named"),
        ("a.ts::Cat", "a.ts::Animal"),
        ("a.ts::Cat", "a.ts::Pet"),
    }
    assert repo.edges("overrides") == {
        ("a.ts::Cat.move", "a.ts::Animal.move"),
        ("a.ts::Cat.name", "a.ts::Named.name"),
        ("a.ts::Cat.feed", "a.ts::Pet.feed"),
    }


def test_a_class_overrides_the_methods_of_a_type_alias(repo):
    repo.write("""
        --- a.ts
        type Closable = { close(): void }
        class Door implements Closable { close() {} }
    """)
    assert repo.edges("inherits") == {("a.ts::Door", "a.ts::Closable")}
    assert repo.edges("overrides") == {("a.ts::Door.close", "a.ts::Closable.close")}


def test_receivers_typed_by_annotation_field_and_return(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        class Home {
          guard = new Dog()
          guest?: Cat
          constructor(private readonly cat: Cat) {}
          get oldest() { return this.guard }
          async find(): Promise<Dog | undefined> { return null }
          async wake(given: unknown) {
            this.cat.speak()  // -> pets.ts::Cat.speak
            this.guest?.speak()  // -> pets.ts::Cat.speak
            this.oldest.speak()  // -> pets.ts::Dog.speak
            ;(await this.find())!.speak()  // -> Home.find, pets.ts::Dog.speak
            this.find().speak()  // -> Home.find
            ;(given as Dog).speak()  // -> pets.ts::Dog.speak
            Cat.adopt().speak()  // -> pets.ts::Cat.adopt, pets.ts::Cat.speak
          }
        }
    """)


def test_a_call_goes_to_the_declared_type(repo):
    repo.check("""
        --- a.ts
        interface Store { save(): void }
        type Cache = Readonly<{ clear(): void; size: () => number }>
        class Disk implements Store { save() {} }
        function f(cache: Cache) {
          const store: Store = new Disk()
          store.save()  // -> Store.save
          cache.clear()  // -> Cache.clear
          cache.size()  // -> Cache.size
        }
    """)


def test_containers_pass_their_elements_on(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        function f(cats: Cat[], dogs: Map<string, Dog>, pair: [Cat, Dog], named: Record<string, Cat>) {
          cats.filter(Boolean).forEach((cat) => cat.speak())  // -> pets.ts::Cat.speak
          for (const [, dog] of dogs) dog.speak()  // -> pets.ts::Dog.speak
          pair[1].speak()  // -> pets.ts::Dog.speak
          named[cats[0].name].speak()  // -> pets.ts::Cat.speak
          Object.values(named)[0].speak()  // -> pets.ts::Cat.speak
          cats.speak()  // -> none
        }
    """)


def test_type_arguments_are_given_inferred_and_inherited(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        class Box<T> { constructor(public item: T) {} self(): this { return this } }
        class Kennel extends Box<Dog> { lock() {} }
        declare function same<T>(value: T): T
        declare function make<T>(kind: new () => T): T
        function f<T extends Cat>(cat: Cat, bounded: T, kennel: Kennel) {
          bounded.speak()  // -> pets.ts::Cat.speak
          kennel.item.speak()  // -> pets.ts::Dog.speak
          kennel.self().lock()  // -> Box.self, Kennel.lock
          same(cat).speak()  // -> same, pets.ts::Cat.speak
          same<Dog>(null).speak()  // -> same, pets.ts::Dog.speak
          make(Dog).speak()  // -> make, pets.ts::Dog.speak
          new Box(cat).item.speak()  // -> Box, pets.ts::Cat.speak
        }
    """)


def test_a_callback_takes_its_types_from_where_it_goes(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        type Visitor<T> = (pet: T) => void
        declare function visit(options: { each: Visitor<Dog> }): void
        interface Wrapped<T> { run: Visitor<T> }
        declare function wrap<T>(visitor: Visitor<T>): Wrapped<T>
        const typed: Visitor<Cat> = (pet) => pet.speak()  // -> pets.ts::Cat.speak
        visit({ each: (pet) => pet.speak() })  // -> visit, pets.ts::Dog.speak
        const wrapped: Wrapped<Cat> = wrap((pet) => pet.speak())  // -> wrap, pets.ts::Cat.speak
        wrap<Dog>((pet) => pet.speak())  // -> wrap, pets.ts::Dog.speak
        wrap((pet) => pet.speak())  // -> wrap
    """)


def test_tests_narrow_a_union(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        declare function isDog(pet: unknown): pet is Dog
        function byClass(pet: Cat | Dog) {
          if (pet instanceof Cat) return pet.speak()  // -> pets.ts::Cat.speak
          pet.speak()  // -> pets.ts::Dog.speak
        }
        function byGuard(pet: unknown) {
          isDog(pet) && pet.speak()  // -> isDog, pets.ts::Dog.speak
          pet.speak()  // -> none
        }
    """)


def test_a_reassigned_variable_follows_its_latest_value(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        function f(other) {
          let pet = new Cat()
          pet = new Dog()
          pet.speak()  // -> pets.ts::Dog.speak
          pet = other
          pet.speak()  // -> none
        }
    """)


def test_overloads_are_chosen_by_the_number_of_arguments(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        function pick(): Cat
        function pick(name: string): Dog
        function pick(name?: string) { return null }
        pick().speak()  // -> pick, pets.ts::Cat.speak
        pick("rex").speak()  // -> pick, pets.ts::Dog.speak
    """)


def test_a_tuple_of_rest_parameters_types_each_argument(repo):
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Cat, Dog } from "./pets"
        declare function both(...visitors: [(cat: Cat) => void, (dog: Dog) => void]): void
        both(null, (pet) => pet.speak())  // -> both, pets.ts::Dog.speak
    """)


def test_a_mixin_brings_its_methods(repo):
    repo.check("""
        --- a.ts
        class Base { save() {} }
        function Timed<T extends new () => object>(Parent: T) {
          return class Clock extends Parent { tick() {} }
        }
        class Job extends Timed(Base) {
          run() { this.tick() }  // -> Timed.Clock.tick
        }
    """)


def test_components_are_called_and_give_types_to_their_props(repo):
    repo.check("""
        --- ui.tsx
        import { memo } from "react"
        export class Row { open() {} }
        export function List(props: { onPick: (row: Row) => void }) { return <ul /> }
        export const Badge = memo(() => <b />)
        export const Menu = { Item: () => <li /> }
        export function div() {}
        --- page.tsx
        import { List, Badge, Menu, div } from "./ui"
        export const Page = () => (
          <div  // -> none
          >
            <List  // -> ui.tsx::List
              onPick={(row) => row.open()}  // -> ui.tsx::Row.open
            />
            <Badge  // -> ui.tsx::Badge
            />
            <Menu.Item  // -> ui.tsx::Menu.Item
            ></Menu.Item>
          </div>
        )
    """)


def test_a_long_list_of_overloads_still_types_a_callback(repo):
    overloads = "".join(f"  ({'path: string, ' * count}handler: (cat: Cat) => void): void\n" for count in range(20))
    repo.write({"route.ts": f"import {{ Cat }} from './pets'\nexport interface Route {{\n{overloads}}}\n"})
    repo.write(PETS)
    repo.check("""
        --- a.ts
        import { Route } from "./route"
        const add = (get: Route) => get("/", (cat) => cat.speak())  // -> pets.ts::Cat.speak
    """)


def test_the_methods_of_a_literal_override_those_of_its_type(repo):
    repo.write("""
        --- a.ts
        interface Plugin { start(): void }
        declare function use(plugin: Plugin): void
        const typed: Plugin = { start() {}, extra() {} }
        const checked = { start: () => {} } satisfies Plugin
        const loose = { start() {} }
        function setup() { use({ start() {} }) }
    """)
    assert repo.edges("overrides") == {
        (f"a.ts::{owner}.start", "a.ts::Plugin.start") for owner in ("typed", "checked", "setup")
    }
