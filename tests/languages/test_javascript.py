"""CommonJS, prototypes and the other habits of code without types."""


def test_every_way_to_export_from_commonjs(repo):
    repo.check("""
        --- whole.js
        exports = module.exports = create
        function create() {}
        exports.extra = function () {}
        --- record.js
        function one() {}
        module.exports = { one, two() {}, three: () => {}, ...require("./named") }
        --- named.js
        exports.four = function () { exports.five() }  // -> five
        module.exports.five = () => {}
        --- again.js
        module.exports = require("./whole")
        --- a.js
        const create = require("./again")
        const { one, two: second, three, four } = require("./record")
        create()  // -> whole.js::create
        create.extra()  // -> whole.js::extra
        one()  // -> record.js::one
        second()  // -> record.js::two
        three()  // -> record.js::three
        four()  // -> named.js::four
        require("./named").five()  // -> named.js::five
        --- b.mjs
        import create from "./whole.js"
        create()  // -> whole.js::create
    """)


def test_a_local_named_exports_exports_nothing(repo):
    repo.check("""
        --- lib.js
        function fill(exports) { exports.hidden = function () {} }
        --- a.js
        require("./lib").hidden()  // -> none
    """)


def test_constructor_functions_and_prototypes(repo):
    repo.check("""
        --- a.js
        function Shape() { this.reset() }  // -> Shape.reset
        Shape.prototype.reset = function () {}
        Shape.unit = function () {}
        function Square() { Shape.call(this) }  // -> Shape
        Square.prototype = Object.create(Shape.prototype)
        Square.prototype.grow = function () { this.reset() }  // -> Shape.reset
        new Square().grow()  // -> Square, Square.grow
        Shape.unit()  // -> Shape.unit
    """)


def test_other_ways_to_inherit_from_a_constructor_function(repo):
    repo.check("""
        --- a.js
        const util = require("util")
        function Shape() {}
        Shape.prototype = { reset() {} }
        function Square() {}
        util.inherits(Square, Shape)
        Square.prototype.grow = function () { this.reset() }  // -> Shape.reset
        function Circle() {}
        Object.setPrototypeOf(Circle.prototype, Shape.prototype)
        Circle.prototype.grow = function () { this.reset() }  // -> Shape.reset
    """)
    assert repo.edges("inherits") == {("a.js::Square", "a.js::Shape"), ("a.js::Circle", "a.js::Shape")}


def test_methods_attached_to_an_object(repo):
    repo.check("""
        --- app.js
        var app = exports = module.exports = {}
        app.set = function () {}
        app.init = function () { this.set() }  // -> app.set
        const tools = { cut() {}, trim() { this.cut() } }  // -> tools.cut
        --- a.js
        require("./app").init()  // -> app.js::app.init
    """)


def test_call_and_apply_name_the_function_unless_it_has_such_a_method(repo):
    graph = repo.write("""
        --- a.js
        function work() {}
        class Client { call() {} }
        work.call(null)
        work.apply(null, [])
        work.bind(null)()
        function f(client = new Client()) { client.call() }
    """).export()
    assert [(edge.line, edge.name, edge.target) for edge in graph.edges if edge.kind == "calls"] == [
        (3, "work", "a.js::work"),
        (4, "work", "a.js::work"),
        (6, "Client", "a.js::Client"),
        (6, "call", "a.js::Client.call"),
    ]


def test_a_declaration_file_adds_types_to_the_module_beside_it(repo):
    repo.check("""
        --- server.js
        exports.create = function () { return build() }
        --- server.d.ts
        export interface Server { listen(): void }
        export function create(): Server
        --- a.ts
        import { create, type Server } from "./server"
        create().listen()  // -> server.js::create, server.d.ts::Server.listen
        function start(server: Server) { server.listen() }  // -> server.d.ts::Server.listen
    """)
    assert repo.edges("imports") == {("a.ts", "server.js")}


def test_doc_comments_give_types(repo):
    repo.check("""
        --- pets.js
        export class Cat { speak() {} }
        export class Dog { speak() {} }
        --- a.js
        import { Cat } from "./pets.js"
        /** @typedef {import("./pets.js").Dog} Dog */
        /**
         * @param {Cat[]} cats
         * @param {?Dog} [dog] a guard
         * @param {*} other
         * @returns {Promise<Cat | undefined>}
         */
        export async function find(cats, dog, other) {
          cats[0].speak()  // -> pets.js::Cat.speak
          dog.speak()  // -> pets.js::Dog.speak
          other.speak()  // -> none
          /** @type {Dog} */
          const stray = other
          stray.speak()  // -> pets.js::Dog.speak
          ;(await find()).speak()  // -> find, pets.js::Cat.speak
        }
    """)
