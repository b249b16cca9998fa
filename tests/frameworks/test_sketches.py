"""A project's types, as they pass through TypeScript's common libraries."""

import pytest

from outcrop.frameworks.sketches import SKETCHES, read_sketch
from support import text_of

MODELS = """
    --- models.ts
    export interface User { id: number }
    export interface Cart { id: number; owner: User; body: string }
    export declare function loadCart(): Promise<Cart>
"""


@pytest.fixture
def shop(repo):
    repo.write(MODELS)
    return repo


@pytest.mark.parametrize("package", SKETCHES)
def test_each_sketch_parses(package):
    facts = read_sketch(package)
    assert facts.error_line == 0
    assert facts.definitions[0].members


def test_types_pass_through_a_pipe_of_rxjs(shop):
    shop.check_uses("""
        --- a.ts
        import { Observable, Subject, first, forkJoin, of, switchMap } from "rxjs"
        import { map } from "rxjs/operators"
        import { custom } from "elsewhere"
        import { Cart, User } from "./models"
        function watch(carts: Observable<Cart>, users: Subject<User>) {
          carts
            .pipe(first(), map((cart) => cart.owner)) // uses: Cart.owner
            .subscribe({ next: (user) => user.id }) // uses: User.id
          users.pipe(switchMap(() => carts)).subscribe((cart) => cart.id) // uses: Cart.id
          forkJoin([carts, users]).subscribe(([cart, user]) => user.id) // uses: User.id
          users.next({ id: 1 }) // uses: =User.id
          carts.pipe(custom()).subscribe((unknown) => unknown.id)
        }
    """)


def test_a_request_of_angular_gives_its_body_or_the_response_that_it_observes(shop):
    shop.check_uses("""
        --- a.ts
        import { HttpClient } from "@angular/common/http"
        import { EventEmitter } from "@angular/core"
        import { Cart } from "./models"
        function load(http: HttpClient, saved: EventEmitter<Cart>) {
          http.get<Cart>("/cart").subscribe((cart) => cart.body) // uses: Cart.body
          http.get<Cart>("/cart", { observe: "response" }).subscribe((answer) => answer.body.id) // uses: Cart.id
          http.get<Cart>("/cart", { observe: "events" }).subscribe((event) => event.body)
          saved.emit({ id: 1 }) // uses: =Cart.id
        }
    """)


def test_types_pass_through_angular_s_forms(shop):
    shop.check_uses("""
        --- a.ts
        import { FormControl, FormGroup } from "@angular/forms"
        import { User } from "./models"
        type Fields = { owner: FormControl<User> }
        const form = new FormGroup<Fields>({ owner: new FormControl() }) // uses: =Fields.owner
        form.controls.owner.value.id // uses: Fields.owner, User.id
    """)


def test_types_pass_through_react_s_hooks_and_components(shop):
    shop.check_uses("""
        --- a.tsx
        import React, { FC, createContext, memo, useContext, useState } from "react"
        import { Cart, User } from "./models"
        const Session = createContext<User | null>(null)
        const Badge: FC<User> = ({ id }) => id // uses: User.id
        const Cached = memo(Badge)
        function Page() {
          const [cart, setCart] = useState<Cart>()
          setCart((before) => ({ ...before, body: "" })) // uses: =Cart.body
          const owner = React.useMemo(() => cart.owner, []) // uses: Cart.owner
          owner.id // uses: User.id
          useContext(Session).id // uses: User.id
          return <Cached id={1} /> // uses: =User.id
        }
        class Old extends React.Component<Cart> {
          render() { return this.props.body } // uses: Cart.body
        }
    """)


def test_types_pass_through_queries_stores_and_requests(shop):
    shop.check_uses("""
        --- a.ts
        import { useMutation, useQuery } from "@tanstack/react-query"
        import axios from "axios"
        import { Request } from "express"
        import { create } from "zustand"
        import { Cart, User, loadCart } from "./models"
        const useUser = create<User>()(() => ({ id: 1 })) // uses: =User.id
        async function page(request: Request<User, unknown, Cart>) {
          useQuery({ queryFn: loadCart }).data.id // uses: Cart.id
          useQuery({ queryFn: loadCart, select: (cart: Cart) => cart.owner }).data.id // uses: Cart.owner, User.id
          useMutation({ mutationFn: async (user: User) => {} }).mutate({ id: 1 }) // uses: =User.id
          useUser((user) => user.id) // uses: User.id
          const { data } = await axios.create().get<Cart>("/cart")
          data.id // uses: Cart.id
          request.body.id // uses: Cart.id
        }
    """)


def test_a_request_of_express_has_what_the_project_adds_to_it(shop):
    shop.write("""
        --- a.ts
        import express from "express"
        express().get("/", (request) => request.user.id) // uses: Express.Request.user, User.id
    """).export()
    shop.check_uses("""
        --- express.d.ts
        import { User } from "./models"
        declare global { namespace Express { interface Request { user: User } } }
        --- a.ts
        import express from "express"
        express().get("/", (request) => request.user.id) // uses: Express.Request.user, User.id
    """)


def test_types_pass_through_vue_s_props_and_stores(shop):
    shop.check_uses("""
        --- a.ts
        import { PropType, Ref, defineComponent, ref } from "vue"
        import { defineStore } from "pinia"
        import { Cart, User } from "./models"
        const useUser = defineStore("user", { state: (): User => ({ id: 1 }) }) // uses: =User.id
        export default defineComponent({
          props: { cart: { type: Object as PropType<Cart> }, users: Array as () => User[] },
          setup(props) {
            props.cart.id // uses: Cart.id
            props.users[0].id // uses: User.id
            useUser().id // uses: User.id
            ref<Cart>({ id: 1 }) // uses: =Cart.id
            return (cart: Ref<Cart>) => cart.value.id // uses: Cart.id
          },
        })
    """)


def test_calls_of_a_sketched_library_keep_its_names(repo):
    repo.write("""
        --- a.ts
        import { Subject, map } from "rxjs"
        export function watch(events: Subject<string>) {
          events.next("a")
          events.complete()
          map((event) => event)
        }
    """)
    for name in ("rxjs.Subject.next", "rxjs.Subject.complete", "rxjs.map"):
        assert "watch" in text_of(repo.workspace, "show", target=name)
