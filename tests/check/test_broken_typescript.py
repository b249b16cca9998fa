"""What a change breaks in TypeScript, JavaScript, Vue and Svelte.

A program is written once. `[[old ~ new]]` is what the change replaces, and `// broken` marks each line that it breaks.
"""

import re

import pytest

from support import files_in

_EDIT = re.compile(r"\[\[(.*?) ~ (.*?)\]\]")

BREAKS = {
    "named_and_type_imports": """
        --- cart.ts
        export function [[total ~ sum]](id = "") { return { id } }
        export interface [[Item ~ Line]] { id: string }
        [[export ~ ]] const LIMIT = 1
        --- pay.ts
        import { total } from "./cart" // broken
        import type { Item } from "./cart" // broken
        import {
          LIMIT as limit, // broken
        } from "./cart.js"
        """,
    "default_import": """
        --- cart.ts
        export [[default ~ ]] function total() {}
        --- pay.ts
        import total from "./cart" // broken
        """,
    "namespace_import": """
        --- cart.ts
        export function [[total ~ sum]]() {}
        export type [[Id ~ Key]] = string
        --- pay.ts
        import * as cart from "./cart"
        cart.total() // broken
        let id: cart.Id // broken
        """,
    "barrels": """
        --- cart.ts
        export function [[total ~ sum]]() {}
        --- named.ts
        export { total } from "./cart" // broken
        --- all.ts
        export * from "./cart"
        --- pay.ts
        import { total } from "./all" // broken
        """,
    "line_taken_from_a_barrel": """
        --- cart.ts
        export function total() {}
        --- index.ts
        [[export * from "./cart" ~ export {}]]
        --- pay.ts
        import { total } from "." // broken
        """,
    "moved_file": """
        --- tsconfig.json
        { "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
        --- src/[[cart ~ basket]].ts
        export function total() {}
        --- src/pay.ts
        import { total } from "./cart" // broken
        --- src/ship.ts
        import { total } from "@/cart" // broken
        --- src/index.ts
        export * from "./cart" // broken
        """,
    "relative_import_in_a_moved_file": """
        --- cart.ts
        export function total() {}
        --- [[pay ~ till/pay]].ts
        import { total } from "./cart" // broken
        """,
    "workspace_package": """
        --- package.json
        { "workspaces": ["packages/*"] }
        --- packages/cart/package.json
        { "name": "cart", "main": "src/index.ts" }
        --- packages/cart/src/index.ts
        export function [[total ~ sum]]() {}
        --- packages/pay/index.ts
        import { total } from "cart" // broken
        """,
    "use_in_the_same_file": """
        --- cart.ts
        function [[total ~ sum]]() {}
        type [[Id ~ Key]] = string
        export const due = total() // broken
        export let id: Id // broken
        """,
    "import_taken_away": """
        --- cart.ts
        export function total() {}
        --- pay.ts
        [[import { total } from "./cart" ~ ]]
        export const due = total() // broken
        """,
    "members": """
        --- cart.ts
        export class Cart {
          [[items ~ lines]] = 0
          [[total ~ sum]]() {}
          static [[empty ~ blank]]() {}
          size() { return this.items } // broken
        }
        export interface Item { [[id ~ key]]: string }
        export type Price = { [[cents ~ amount]]: number }
        export enum State { [[Open ~ Active]], Closed }
        export namespace Taxes { export const [[rate ~ share]] = 1 }
        --- pay.ts
        import { Cart, type Item, type Price, State, Taxes } from "./cart"
        export function pay(cart: Cart, item: Item, price: Price) {
          cart.total() // broken
          cart.items = 1 // broken
          Cart.empty() // broken
          const { id } = item // broken
          price.cents // broken
          State.Open // broken
          Taxes.rate // broken
        }
        """,
    "assigned_field_of_a_class_with_an_outside_interface": """
        --- cart.ts
        import type { Countable } from "outside"
        export class Cart implements Countable {
          [[size: number ~ ]]
          constructor() { this.size = 0 } // broken
        }
        """,
    "file_with_a_type_that_the_grammar_rejects": """
        --- cart.ts
        export function [[total ~ sum]]() {}
        declare const hook: { inject: (any) => void }
        --- pay.ts
        import { total } from "./cart" // broken
        declare const hook: { inject: (any) => void }
        """,
    "key_of_an_object_with_a_declared_type": """
        --- cart.ts
        export interface Options { [[limit ~ most]]?: number }
        export function open(options: Options) {}
        --- pay.ts
        import { open } from "./cart"
        open({ limit: 1 }) // broken
        """,
    "arguments": """
        --- cart.ts
        export function add(id: string[[ ~ , count: number]]) {}
        export const drop = (id: string[[, count?: number ~ ]]) => {}
        export class Cart {
          constructor([[ ~ owner: string]]) {}
          total([[taxed: boolean ~ ]]) {}
        }
        export interface Store { save: (id: string[[ ~ , force: boolean]]) => void }
        --- pay.ts
        import { add, drop, Cart, type Store } from "./cart"
        add("a") // broken
        drop("a", 1) // broken
        drop("a")
        new Cart() // broken
        export class Gift extends Cart {
          constructor(store: Store) {
            super() // broken
            this.total(true) // broken
            store.save("a") // broken
          }
        }
        """,
    "argument_that_goes_to_another_sort_of_parameter": """
        --- ids.ts
        export type Id = string
        export interface Cart { size: number }
        --- cart.ts
        import type { Cart, Id } from "./ids"
        export function send([[to: Id, ~ ]] tries = 1) {}
        export function save([[cart: Cart, ~ ]] id?: Id, force?: boolean) {}
        export class Till { constructor([[ ~ open: boolean,]] rows: string[] = []) {} }
        --- pay.ts
        import { send, save, Till } from "./cart"
        import type { Cart, Id } from "./ids"
        export function pay(cart: Cart, id: Id, loose: any, untyped) {
          send("ann") // broken
          send(id) // broken
          save(cart) // broken
          new Till([]) // broken
          send(loose)
          send(untyped)
          send(id as any)
          send(id + loose.more as never)
          save({ ...loose })
          save(undefined!)
        }
        """,
    "calls_of_a_value_that_holds_a_function": """
        --- cart.ts
        export function add([[ ~ count: number]]) {}
        export interface Api { add: typeof add }
        export const plus = add
        export const loose: (...all: any[]) => void = add
        export const bound = add.bind(null, 1)
        --- pay.ts
        import { type Api, plus, loose, bound } from "./cart"
        declare const api: Api
        api.add() // broken
        plus() // broken
        loose()
        bound()
        """,
    "members_of_a_base_that_is_gone": """
        --- limits.ts
        [[export interface Limits { most?: number } ~ export {}]]
        --- options.ts
        import type { Limits } from "./limits" // broken
        import type { Outside } from "outside"
        [[type Own = { tries?: number; signal?: AbortSignal } ~ ]]
        export interface Options extends Own, Omit<RequestInit, "headers"> {} // broken
        export interface Page extends Limits { size: number } // broken
        export interface Wide extends Limits, Outside {} // broken
        export function open(options: Options) {}
        --- pay.ts
        import { open, type Options, type Page, type Wide } from "./options"
        open({ tries: 1 }) // broken
        export const most = (page: Page) => page.most // broken
        export const others = (options: Options, wide: Wide) => [options.signal, wide.most]
        """,
    "calls_through_a_function_type": """
        --- hooks.ts
        export type Hook = (id: string[[ ~ , count: number]]) => void
        export type Other = (id: string) => void
        export interface Options { hooks: Hook[]; last?: Hook }
        --- pay.ts
        import type { Hook, Options, Other } from "./hooks"
        export function pay(options: Options, first: Hook, other: Other, loose: Hook | any, both: Hook & Other) {
          first("a") // broken
          options.last?.("a") // broken
          for (const hook of options.hooks) hook("a") // broken
          other("a")
          loose("a")
          both("a")
        }
        """,
    "overloads": """
        --- cart.ts
        export function find(id: string): void
        [[export function find(id: string, all: boolean): void ~ ]]
        export function find(id: string, all?: boolean) {}
        --- pay.ts
        import { find } from "./cart"
        find("a")
        find("a", true) // broken
        """,
    "implementations": """
        --- store.ts
        export interface Store { load(): void[[ ~ ; save(): void]] }
        export abstract class Job { [[ ~ abstract run(): void]] }
        export class Base { [[close ~ stop]]() {} }
        --- disk.ts
        import { type Store, Job, Base } from "./store"
        export class Disk implements Store { load() {} } // broken
        export class Clean extends Job {} // broken
        export class Pipe extends Base {
          override close() {} // broken
        }
        """,
    "invented_names": """
        --- cart.ts
        export class Cart { total() {} }
        --- pay.ts
        import { Cart } from "./cart"
        [[ ~ import { Basket } from "./cart"]] // broken
        [[ ~ import { tax } from "./taxes"]] // broken
        [[ ~ new Cart().sum()]] // broken
        [[ ~ new Cart().total(1)]] // broken
        """,
    "javascript_modules": """
        --- cart.js
        export function [[total ~ sum]]() {}
        export class Cart { [[clear ~ empty]]() {} }
        --- pay.js
        import { total } from "./cart.js" // broken
        import { Cart } from "./cart.js"
        new Cart().clear() // broken
        --- [[tax ~ duty]].cjs
        exports.rate = 1
        --- ship.cjs
        const tax = require("./tax.cjs") // broken
        """,
    "components": """
        --- cart.ts
        export function [[total ~ sum]]() {}
        export function add(id: string[[ ~ , count: number]]) {}
        --- [[Row ~ Line]].vue
        <template><p /></template>
        --- Pay.vue
        <script setup lang="ts">
        import { total } from "./cart" // broken
        import Row from "./Row.vue" // broken
        import { add } from "./cart"
        add("a") // broken
        </script>
        --- Ship.svelte
        <script>
        import { total } from "./cart" // broken
        </script>
        """,
}

HARMLESS = {
    "arguments_that_still_fit": """
        --- cart.ts
        export function add(id: string[[ ~ , count = 1, note?: string, ...more: string[] ]]) {}
        export function wait([[ ~ nothing: void]]) {}
        export function done<T>([[ ~ value: T]]) {}
        export function bind([[ ~ this: unknown]]) {}
        export function pair(a: number[[ ~ , b: number]]) {}
        export function tag(parts: unknown[[ ~ , value: number]]) {}
        export function one([[ ~ a: number]]) {}
        --- pay.ts
        import { add, wait, done, bind, pair, tag, one } from "./cart"
        declare const both: any
        add("a")
        wait()
        bind()
        pair(...(both as [number, number] & any))
        tag`${1}`
        [[ ~ one.call(null, 1); one.apply(null, [1]); one.bind(null, 1)()]]
        """,
    "parameters_that_may_be_void": """
        --- types.ts
        export type Nothing = void
        export type Maybe = string | Nothing
        export type Or<T> = T | string
        export interface Events { close: void }
        --- cart.ts
        import type { Events, Maybe as Perhaps, Nothing, Or } from "./types"
        import type * as types from "./types"
        export function a([[ ~ value: Nothing]]) {}
        export function b([[ ~ value: Perhaps]]) {}
        export function c([[ ~ value: types.Nothing]]) {}
        export function d([[ ~ value: Or<void>]]) {}
        export function e([[ ~ value: Events["close"] ]]) {}
        export function f([[ ~ value: ReturnType<typeof a>]]) {}
        export type Listener<T> = ([[ ~ value: T]]) => void
        --- pay.ts
        import { a, b, c, d, e, f, type Listener } from "./cart"
        declare const listen: Listener<void>
        a(); b(); c(); d(); e(); f(); listen()
        """,
    "new_member_of_a_global_interface": """
        --- pay.ts
        export interface Options extends RequestInit { tries: number }
        export const other = (own: Own) => own.addedByALibrary
        interface Own { addedByALibrary: boolean }
        [[ ~ export const added = (options: Options) => options.addedByALibrary]]
        """,
    "values_named_like_predefined_types": """
        --- patterns.ts
        [[export const bigint = 1, string = 2, symbol = 3, never = 4, unknown = 5, object = 6 ~ export {}]]
        export let big: bigint
        export type All = [bigint, string, symbol, never, unknown, object, bigint[], Set<bigint>]
        [[const label = "" ~ ]]
        export type Echo = (label: string) => typeof label
        export const isBig = (value: unknown): value is bigint => true
        """,
    "parameters_of_another_type_that_still_fit": """
        --- cart.ts
        export interface Cart { size: number }
        export enum State { Open }
        export function a(value: [[string ~ { length: number }]]) {}
        export function b(value: [[State ~ number]]) {}
        export function c(value: [[Cart | boolean ~ boolean]]) {}
        export function d(value: [[unknown ~ string]]) {}
        export function e(value: [[string ~ number]]) {}
        export function f(value: [[{ length: number } ~ string]]) {}
        --- pay.ts
        import { a, b, c, d, e, f, type Cart, State } from "./cart"
        export function pay(state: State, either: Cart | boolean, some: {}, id: [[string ~ number]]) {
          a("a")
          b(state)
          if (either === true) c(either)
          if (typeof some === "string") d(some)
          e(id)
          e(
            [["1" ~ 1]],
          )
          f("a")
        }
        """,
    "counts_in_javascript": """
        --- cart.js
        export function add(id[[ ~ , count]]) {}
        --- tax.ts
        export function tax([[rate: number ~ ]]) {}
        --- pay.js
        import { add } from "./cart.js"
        import { tax } from "./tax"
        add(1)
        tax(1)
        --- ship.ts
        import { add } from "./cart.js"
        add(1)
        --- Pay.vue
        <script setup>
        import { tax } from "./tax"
        tax(1)
        </script>
        """,
    "any_and_casts": """
        --- cart.ts
        export class Cart { [[total ~ sum]]() {} }
        --- pay.ts
        import { Cart } from "./cart"
        import type { Outside } from "outside"
        const loose: any = new Cart()
        loose.total()
        [[ ~ export const spread: { a?: 1 } = { ...loose, b: 2 }]]
        [[ ~ export const both = (cart: Cart, till: Till) => (cart as any).cart ?? till.cart]]
        [[ ~ declare function wrap<T>(value: T): T; export const wrapped: { a?: 1 } = wrap({ a: 1, b: 2 })]]
        ;(new Cart() as any).total()
        function make(): any { return new Cart() }
        make().total()
        class Till { cart: any = new Cart(); pay() { this.cart.total() } }
        export function pay(cart: Cart & Outside, either: Cart | any, extra: Cart & Record<string, any>) {
          const local: any = new Cart()
          local.total()
          cart.total()
          either.total()
          extra.total()
        }
        """,
    "types_that_are_not_written": """
        --- pay.ts
        export class Cart {}
        interface Empty {}
        let late
        export function open() { late = new Cart() }
        [[ ~ export const read = () => late.anything]]
        [[ ~ export function pay(cart) { return (cart ?? new Cart()).anything }]]
        [[ ~ export class Till { cart = null; pay() { this.cart = new Cart(); return () => this.cart.anything } }]]
        [[ ~ export const empty: Empty = { id: 1 }]]
        [[ ~ export const rows = [{}, {}, {}, {}, {}, {}, {}, {}, { id: 1 }].map((row) => row.id)]]
        """,
    "index_signatures_and_mapped_types": """
        --- cart.ts
        export interface Bag { [[size: number; ~ ]] [key: string]: unknown }
        export interface Sack extends Bag {}
        export type Flags = { [K in "a" | "b"]: boolean }
        --- pay.ts
        import type { Bag, Sack, Flags } from "./cart"
        [[ ~ export const named = (key: "a"): { a?: number } => ({ [key]: 1 })]]
        export const sizes = (bag: Bag, sack: Sack, flags: Flags) => [bag.size, sack.size[[ ~ , flags.a]] ]
        """,
    "merged_declarations": """
        --- cart.ts
        export interface Item { [[id: string ~ ]] }
        export interface Item { [[ ~ id: string]] }
        export class Cart { [[total() {} ~ ]] }
        export interface Cart { [[ ~ total(): void]] }
        export enum State { Open }
        export namespace State { [[ ~ export const all = 1]] }
        export interface Context { [[user: string ~ ]] }
        --- user.ts
        export {}
        [[ ~ declare module "./cart" { interface Context { user: string }; const added: number }]]
        --- pay.ts
        import { Cart, State, type Item, type Context } from "./cart"
        [[ ~ import { added } from "./cart"]]
        export const pay = (item: Item, c: Context) => [item.id, new Cart().total(), c.user[[ ~ , State.all]] ]
        """,
    "rarer_forms": """
        --- cart.ts
        export class Cart { total() {} }
        export namespace Taxes { export const rate = 1 }
        export import rate = Taxes.rate
        type Nothing = void
        export function wait(value: Nothing) {}
        --- pay.ts
        import { Cart, wait } from "./cart"
        const cart = new Cart()
        declare function lock(): { release(): void }
        [[ ~ import { rate } from "./cart"]]
        [[ ~ wait()]]
        enum State { Open = "open" }
        [[ ~ const shout = (state: State) => state.toUpperCase()]]
        interface Open { (cart: Cart): void; (cart: Cart, all: boolean): void }
        [[ ~ const open: Open = (first) => first.anything]]
        [[ ~ type Total = typeof Cart.prototype.total]]
        [[ ~ function pay() { using cart = lock(); cart.release() }]]
        [[ ~ const size = (id: `a${string}` & { brand: 1 }) => id.length]]
        [[ ~ Object.assign(cart, { a: 1 }, { b: 2 }).b; Object.create(cart).anything]]
        """,
    "wildcard_from_outside": """
        --- cart.ts
        [[export function total() {} ~ export * from "outside"]]
        --- index.ts
        export * from "./cart"
        --- pay.ts
        import { total } from "./index"
        """,
    "commonjs": """
        --- cart.js
        [[exports.total = () => 1 ~ for (const name of ["total"]) exports[name] = () => 1]]
        --- tax.js
        [[exports.rate = 1 ~ Object.assign(module.exports, require("outside"))]]
        --- pay.js
        const { total } = require("./cart")
        require("./tax").rate
        --- ship.ts
        import cart, { total } from "./cart"
        """,
    "silenced_errors": """
        --- cart.ts
        export function [[total ~ sum]]() {}
        export function add([[ ~ id: string]]) {}
        --- pay.ts
        // @ts-ignore
        import { total } from "./cart"
        import { add } from "./cart"
        // @ts-expect-error: it has no id
        // and this comment is passed over
        add()
        /* @ts-expect-error */ /* why */
        add()
        --- ship.ts
        // @ts-nocheck
        import { add } from "./cart"
        add()
        """,
    "expected_and_guarded_failures": """
        --- cart.js
        export class Cart { [[total() {} ~ ]] }
        --- [[tax ~ duty]].js
        export const rate = 1
        --- cart.test.js
        import { Cart } from "./cart.js"
        expect(() => new Cart().total()).toThrow()
        assert.throws(() => {
          new Cart().total()
        })
        expect(new Cart().total).toBeUndefined()
        new Cart().total?.()
        const cart = new Cart()
        if (cart.total) cart.total()
        try { require("./tax.js") } catch {}
        if (process.env.TAXED) require("./tax.js")
        import("./tax.js").catch(() => {})
        """,
    "narrowing": """
        --- cart.ts
        export class Item { id = "" }
        export class Gift extends Item { note = "" }
        export function assertGift(item: Item): asserts item is Gift {}
        export function isKind(item: Item, kind: string): item is Gift { return true }
        --- pay.ts
        import { Item, Gift, assertGift, isKind } from "./cart"
        [[ ~ export function a(item: Item) { if ("note" in item) return item.note }]]
        [[ ~ export function b(item: Item) { assertGift(item); return item.note }]]
        [[ ~ export function c(item: Item) { return isKind(item, "") && item.note }]]
        [[ ~ export function d(all: Item[]) { return all.filter((x): x is Gift => true).map((x) => x.note) }]]
        [[ ~ export function e(item: Item) { const is = item instanceof Gift; return is && item.note }]]
        """,
    "generated_files_and_assets": """
        --- .gitignore
        dist
        *.gen.ts
        --- tsconfig.json
        { "compilerOptions": { "paths": { "@/*": ["./*"] } } }
        --- pay.ts
        [[ ~ import { a } from "./dist/cart"]]
        [[ ~ import { b } from "./routes.gen"]]
        [[ ~ import logo from "./logo.svg"]]
        [[ ~ import type { Page } from "./$types"]]
        [[ ~ import type { Route } from "./+types/home"]]
        [[ ~ import text from "./cart.ts?raw"]]
        [[ ~ import { c } from "virtual:pages"]]
        [[ ~ import { d } from "#imports"]]
        [[ ~ import { e } from "../outside/the/project"]]
        [[ ~ import { name } from "./tsconfig.json"]]
        --- cart.ts
        export const total = 1
        """,
    "members_of_every_object": """
        --- cart.ts
        export class Cart {}
        export class Failure extends Error {}
        export interface Make { (): void }
        --- pay.ts
        import { Cart, Failure, type Make } from "./cart"
        declare const make: Make
        [[ ~ new Cart().toString(); new Cart().hasOwnProperty("a"); Cart.name; Cart.call]]
        [[ ~ new Failure("why").stack; make.bind(null)]]
        """,
    "implementations_that_still_fit": """
        --- store.ts
        export interface Store { load([[ ~ id: string]]): void[[ ~ ; save?(): void; size: number]] }
        export class Base { size = 0; [[close ~ stop]]() {} }
        --- disk.ts
        import { type Store, Base } from "./store"
        export class Disk extends Base implements Store { load() {} close() {} }
        """,
    "globals_and_automatic_imports": """
        --- cart.ts
        export function [[fetch ~ get]]() {}
        export function total() {}
        --- pay.ts
        [[import { fetch } from "./cart" ~ export {}]]
        fetch()
        --- package.json
        { "devDependencies": { "nuxt": "4" } }
        --- Pay.vue
        <script setup lang="ts">
        [[import { total } from "./cart" ~ ]]
        total()
        </script>
        """,
}


def broken_by_change(repo, program):
    """Commit the program as it was, make the change, and return where `check` fails for a broken use."""
    repo.write(_EDIT.sub(r"\1", program))
    repo.commit()
    repo.git("rm", "-rq", ".")
    findings = repo.write(_EDIT.sub(r"\2", program)).check(limit=1000).findings
    return {(each.path, each.line) for each in findings if each.kind == "broken_use" and each.fails}


@pytest.mark.parametrize("name", BREAKS)
def test_a_change_breaks_the_marked_lines(repo, name):
    marked = {
        (path, number)
        for path, text in files_in(_EDIT.sub(r"\2", BREAKS[name])).items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith("// broken")
    }
    assert broken_by_change(repo, BREAKS[name]) == marked


@pytest.mark.parametrize("name", HARMLESS)
def test_no_finding_without_certainty(repo, name):
    assert broken_by_change(repo, HARMLESS[name]) == set()
