"""Where the references in JavaScript, TypeScript and Vue lead."""

from graphs import assert_edges, graph_of, symbol, uses_of


def test_es_modules():
    assert_edges("""
        --- lib/money.ts
        export function add() {}
        export const round = () => 1, other = 2;
        function hidden() {}
        export { hidden as shown };
        export default function format() {}
        --- lib/cart.js
        export default class { total() {} }
        --- lib/index.ts
        export * from "./money.js";
        export * as money from "./money";
        export { default as Basket } from "./cart";
        export { default } from "./money";
        --- app.ts
        import print, { add as plus, shown, money, Basket } from "./lib";
        import * as all from "./lib/money";
        import Cart from "./lib/cart.js";
        import { add } from "decimal";
        print();  // -> lib/money.ts:format
        plus();  // -> lib/money.ts:add
        shown();  // -> lib/money.ts:hidden
        money.round();  // -> lib/money.ts:round
        all.default();  // -> lib/money.ts:format
        all.hidden();  // -> nothing
        new Basket().total();  // -> lib/cart.js:default, lib/cart.js:default.total
        new Cart();  // -> lib/cart.js:default
        add();  // -> nothing
        async function later() {
          const { round } = await import("./lib/money");
          round();  // -> lib/money.ts:round
          import("./lib/money").then((m) => m.add());  // -> lib/money.ts:add
        }
        --- only_stars.ts
        export * from "./lib/money";
        --- star_user.ts
        import nope from "./only_stars";
        nope();  // -> nothing
    """)


def test_commonjs():
    assert_edges("""
        --- util.js
        exports.trim = function () {};
        module.exports.pad = () => {};
        function wrap() {}
        exports.fold = exports.wrap = wrap;
        exports.trim();  // -> util.js:exports.trim
        --- table.js
        function parse() {}
        function print() {}
        module.exports = {
          parse,
          show: print,
          size() {},
          util: require("./util"),
          ...require("./util"),
        };
        --- server/index.js
        exports = module.exports = create;
        function create() {}
        exports.version = function () {};
        --- again.js
        module.exports = require("./server");
        --- app.js
        var app = exports = module.exports = {};
        app.listen = function listen() { this.boot(); };  // -> app.js:app.boot
        app.boot = function () {};
        --- main.js
        const util = require("./util.js"), { parse, show: display } = require("./table");
        const pad = require("./util").pad;
        const start = require("./again");
        util.trim();  // -> util.js:exports.trim
        util.wrap();  // -> util.js:wrap
        util.fold();  // -> util.js:wrap
        pad();  // -> util.js:module.exports.pad
        parse();  // -> table.js:parse
        display();  // -> table.js:print
        require("./table").size();  // -> table.js:module.exports.size
        require("./table").util.wrap();  // -> util.js:wrap
        require("./table").wrap();  // -> util.js:wrap
        start();  // -> server/index.js:create
        start.version();  // -> server/index.js:exports.version
        require("./server")();  // -> server/index.js:create
        require("./app").listen();  // -> app.js:app.listen
        --- modern.mjs
        import make from "./server/index.js";
        import util, { wrap } from "./util.js";
        make();  // -> server/index.js:create
        util.trim(), wrap();  // -> util.js:exports.trim, util.js:wrap
    """)


def test_prototypes():
    assert_edges("""
        --- shape.js
        module.exports = Shape;
        function Shape() { this.pen = new Pen(); }
        Shape.prototype.draw = function () {
          var self = this;
          this.pen.stroke();  // -> shape.js:Pen.prototype.stroke
          [].forEach(function () { self.area(); });  // -> shape.js:Shape.prototype.area
          return this;
        };
        Shape.prototype.area = function () {};
        Shape.area = function () {};
        function Pen() {}
        Pen.prototype = {
          stroke: function () {},
        };
        --- square.js
        const Shape = require("./shape"), util = require("util");
        function Square() {}
        util.inherits(Square, Shape);
        Square.prototype.side = function () {};
        function Disc() {}
        Disc.prototype = Object.create(Shape.prototype);
        Object.assign(Disc.prototype, {
          spin() { this.area(); },  // -> shape.js:Shape.prototype.area
        });
        const square = new Square().draw();  // -> square.js:Square, shape.js:Shape.prototype.draw
        square.side();  // -> square.js:Square.prototype.side
        Shape.area();  // -> shape.js:Shape.area
    """)


def test_classes_and_types():
    assert_edges("""
        --- model.ts
        export class Item { price() {} static price() {} }
        export interface Priced { cost(): number }
        export abstract class Store<T> {
          constructor(protected readonly first: T) {}
          get latest(): T { return this.first; }
          all(): Promise<T[]> { return null!; }
          each(visit: (item: T) => void): this { return this; }
          open() {}
        }
        export type Maybe<T> = T | undefined;
        export namespace Tax { export function rate() {} }
        --- shop.ts
        import { Item, Store, Tax, type Maybe, Priced } from "./model";
        class Shop extends Store<Item> {  // => model.ts:Store, model.ts:Item
          byName = new Map<string, Item>();
          open() { super.open(); }  // -> model.ts:Store.open
          async run(one: Maybe<Item>, priced: Priced, { item }: { item: Item }, any: unknown) {
            this.open();  // -> shop.ts:Shop.open
            this.first.price();  // -> model.ts:Item.price
            this.latest.price();  // -> model.ts:Item.price
            one?.price();  // -> model.ts:Item.price
            item.price();  // -> model.ts:Item.price
            priced.cost();  // -> model.ts:Priced.cost
            this.byName.get("a")!.price();  // -> model.ts:Item.price
            for (const [, each] of this.byName) each.price();  // -> model.ts:Item.price
            const all = await this.all();
            all.map((each) => each).forEach((each) => each.price());  // -> model.ts:Item.price
            this.each((each) => each.price())  // -> model.ts:Store.each, model.ts:Item.price
              .open();  // -> shop.ts:Shop.open
            if (any instanceof Item) any.price();  // -> model.ts:Item.price
            (any as Item).price();  // -> model.ts:Item.price
            Tax.rate();  // -> model.ts:Tax.rate
          }
        }
    """)


def test_type_guards():
    assert_edges("""
        --- a.ts
        class Cat { speak() {} }
        class Dog { speak() {} }
        function isCat(pet: any): pet is Cat { return true; }
        function isOld(pet: any) { return true; }
        function greet(pet: Cat | Dog, other: Dog) {
          if (isCat(pet)) {
            pet.speak();  // -> a.ts:Cat.speak
          }
          if (isOld(other)) {
            other.speak();  // -> a.ts:Dog.speak
          }
          pet.speak();  // -> a.ts:Cat.speak, a.ts:Dog.speak
        }
    """)


def test_jsdoc():
    assert_edges("""
        --- job.js
        export class Job { run() {} }
        export class Other { run() {} }
        --- queue.js
        /** @typedef {import("./job.js").Job} Task */
        /** @import { Other } from "./job.js" */
        export class Queue {
          constructor() {
            /** @type {Array<Task>} */
            this.jobs = [];
          }
          /**
           * @param {?Task} job
           * @param {Other[]} [others]
           * @returns {Promise<Task>}
           */
          async add(job, others) {
            job.run();  // -> job.js:Job.run
            others[0].run();  // -> job.js:Other.run
            this.jobs.pop().run();  // -> job.js:Job.run
            (await this.add()).run();  // -> queue.js:Queue.add, job.js:Job.run
            /** @type {Other} */ (unknown).run();  // -> job.js:Other.run
          }
        }
    """)


def test_what_does_not_resolve():
    assert_edges("""
        --- log.js
        export function write() {}
        export class Log { flushAll() {} info() {} }
        --- main.js
        import { write } from "./log.js";
        import fs from "node:fs";
        import pino from "pino";
        function shadowed(write) { write(); }  // -> nothing
        function hoisted() { write(); var write; }  // -> nothing
        { const write = 1; write(); }  // -> nothing
        try {} catch (write) { write(); }  // -> nothing
        write();  // -> log.js:write
        fs.flushAll();  // -> nothing
        pino().info();  // -> nothing
        "text".flushAll();  // -> nothing
        export const guess = (log) => log.flushAll();  // -> log.js:Log.flushAll?
    """)


def test_tsconfig_and_workspaces():
    assert_edges("""
        --- tsconfig.base.json
        {
          // shared by every package
          "compilerOptions": { "baseUrl": ".", "paths": { "@shared/*": ["none/*", "shared/*"], }, },
        }
        --- package.json
        { "workspaces": ["packages/*"], "dependencies": { "left-pad": "1" } }
        --- shared/text/index.ts
        export function title() {}
        --- packages/core/package.json
        { "name": "@acme/core", "main": "./dist/cjs/index.js",
          "exports": { ".": { "types": "./dist/index.d.ts" }, "./tools/*": "./dist/tools/*.mjs" } }
        --- packages/core/src/index.ts
        export function boot() {}
        --- packages/core/src/tools/clock.ts
        export function tick() {}
        --- packages/web/tsconfig.json
        { "extends": "../../tsconfig.base" /* with no ending */ }
        --- packages/web/package.json
        { "name": "web", "imports": { "#db": { "node": "./src/db.js" } } }
        --- packages/web/src/db.ts
        export function connect() {}
        --- packages/web/src/main.ts
        import { title } from "@shared/text";
        import * as text from "shared/text";
        import { boot } from "@acme/core";
        import { tick } from "@acme/core/tools/clock";
        import { connect } from "#db";
        import * as pad from "left-pad";
        title();  // -> shared/text/index.ts:title
        text.title();  // -> shared/text/index.ts:title
        boot();  // -> packages/core/src/index.ts:boot
        tick();  // -> packages/core/src/tools/clock.ts:tick
        connect();  // -> packages/web/src/db.ts:connect
        pad.title();  // -> nothing
    """)


def test_jsx_and_vue():
    assert_edges("""
        --- Button.tsx
        export class Click { stop() {} }
        export function Button(props: { onPress: (click: Click) => void }) { return <b />; }
        export function b() {}
        --- Page.tsx
        import { Button, b } from "./Button";
        const a = <Button />;  // => Button.tsx:Button
        const c = <b>text</b>;  // => nothing
        const d = <Button onPress={(click) => click.stop()} />;  // -> Button.tsx:Click.stop
        --- Page.vue
        <template>
          <p>{{ b() }}</p>
        </template>
        <script setup lang="ts">
        import { b } from "./Button";
        b();  // -> Button.tsx:b
        </script>
    """)


def test_a_rename_sees_every_spelling_of_an_export():
    graph = graph_of("""
        --- a.js
        function parse() {}
        module.exports = { parse: parse };
        --- b.js
        const { parse } = require("./a");
        parse(JSON.parse("1"), { parse: true });
        const other = (parse) => parse();
        // parse is slow
        plugin.parse();
        const parse$ = stream($parse);
    """)
    assert uses_of(graph, "a.js:parse") == [
        *("a.js:1 definition", "a.js:2 mention", "a.js:2 mention"),
        *("b.js:1 import", "b.js:2 call", "b.js:4 mention?", "b.js:5 call?"),
    ]


def test_a_rename_of_an_interfaces_method_sees_what_fills_it_in():
    graph = graph_of("""
        --- a.ts
        interface Sink { drain(): void }
        class File implements Sink { drain() {} }
        const typed: Sink = { drain() {} };
        const loose = { drain: () => {} };
        new File().drain();
    """)
    assert uses_of(graph, "a.ts:Sink.drain") == [
        *("a.ts:1 definition", "a.ts:2 override", "a.ts:3 mention"),
        *("a.ts:4 mention?", "a.ts:5 call"),
    ]


def test_overloads_are_one_definition():
    graph = graph_of("""
        --- a.ts
        export function pick(a: string): string;
        export function pick(a: number): number;
        export function pick(
          a: any, // either
        ): any {}
    """)
    assert graph.definitions("a.ts") == [symbol(graph, "a.ts:pick")]
    assert symbol(graph, "a.ts:pick")[3:] == ("function", 3, 16, 1, 5, "(a: any): any")
    assert uses_of(graph, "a.ts:pick") == [f"a.ts:{line} definition" for line in (1, 2, 3)]


def test_members_under_symbols():
    assert_edges("""
        --- pool.js
        const kQueue = Symbol("queue");
        class Queue { push() {} }
        class Pool {
          constructor() { this[kQueue] = new Queue(); }
          add() { this[kQueue].push(); }  // -> pool.js:Queue.push
        }
    """)
