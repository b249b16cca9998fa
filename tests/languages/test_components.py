from hypothesis import given
from hypothesis import strategies as st

from outcrop import frameworks
from support import files_in

VUE = """
--- cart.ts
import Page, { title } from './Page.vue'
export class Line { total() { return 1 } }
export function format(n: number) { return n }
export function mount() { return [Page, title()] }  // -> Page.vue::title
--- Row.vue
<template><li>é</li></template>
--- Page.vue
<template>
  <!-- {{ format(1) }} -->  // -> none
  <form @submit.prevent="save" :class="{ big: format(2) > 1 }">  // -> save, cart.ts::format
    <li v-for="(line, save) in lines" :key="line.total()" @click="save()"/>  // -> cart.ts::Line.total
    <Row/>  // -> Row.vue::default
    <my-row #default="{ format }" :a="format(3)">  // -> Row.vue::default, cart.ts::format
      <input>{{ format(4) }}  // -> none
    </my-row>
    <template v-if="lines"><p v-focus @click="count++; save()"/></template>  // -> save
    <p v-pre>{{ save() }}</p>  // -> none
    {{ 1 <
       format(5) }}  // -> cart.ts::format
  </form>
</template>
<script lang="ts">
export function title() { return 'a' }
</script>
<script setup lang="ts" generic="T extends Array<string>">
import { format, Line } from './cart'
import Row from './Row.vue'
import MyRow from './Row.vue'
const lines: Line[] = [], vFocus = {}
let count = 0
/** Stores it. */
function save() { title() }  // -> title
</script>
<docs><script>function example() {}</script></docs>
<style>p { color: red }</style>
"""
SVELTE = """
--- cart.ts
import { preload } from './Page.svelte'
export class Line { total() { return 1 } }
export const cart = {}
preload()  // -> Page.svelte::preload
--- Row.svelte
<li>é</li>
--- Page.svelte
<script context="module" lang="ts">
  export function preload() {}
</script>
<script lang="ts">
  import { cart, Line } from './cart'
  import Row from './Row.svelte'
  export let lines: Line[]
  $: doubled = format(2)  // -> format
  function format(n: number) { return n }
  function save() {}
  function tip() {}
</script>
<svelte:head><script>function other() {}</script></svelte:head>
<button on:click|once={save} title="a {format("}".length)} b" use:tip>  // -> save, format, tip
  {doubled > 1 ? $cart : ''} It's {@html format(1)}  // -> format
</button>
{#each lines as line, save (line.total())}  // -> cart.ts::Line.total
  {@const format = line}
  <Row {line} onclick={() => save()} /> {format()}  // -> Row.svelte::default
{:else}
  <p onclick={save}/>  // -> save
{/each}
{#await format(1) then save}{save()}{/await}  // -> format
{#snippet cell(tip: () => void)}{tip()}{/snippet}  // -> none
<Row let:save>{save()}</Row>  // -> Row.svelte::default
{#if lines}{:else if format(1)}{/if}  // -> format
<style>p { color: red }</style>
"""


def facts_of(path, text):
    return frameworks.extract(path, text.encode(), text.encode())


def test_a_vue_template_calls_what_its_scripts_and_scopes_name(repo):
    repo.check(VUE)
    assert repo.edges("imports") == {("cart.ts", "Page.vue"), ("Page.vue", "cart.ts"), ("Page.vue", "Row.vue")}
    assert repo.edges("references") >= {
        ("Page.vue::default", "Page.vue::vFocus"),
        ("cart.ts::mount", "Page.vue::default"),
    }
    save = repo.workspace.show("save")
    assert (save.source, save.doc) == ("function save() { title() }  // -> title", "Stores it.")
    assert "Page.vue::example" not in repo.nodes()
    assert "cart.ts::mount" in [each.id for each in repo.workspace.impact("Row.vue").dependents]
    assert not repo.workspace.status().skipped


def test_a_template_without_setup_sees_only_the_instance(repo):
    repo.check("""
    --- paging.js
    export default { methods: { next() {} } }
    --- Row.vue
    <script>
    export default class Row { open() {} }
    </script>
    <template><p @click="open"/></template>  // -> Row.open
    --- Page.vue
    <template>
      <Row @click="save"/>  // -> Row.vue::Row, default.save
      <p @end="next()" :a="reset()"/>  // -> paging.js::default.next, default.setup.reset
      {{ hidden() }}  // -> none
    </template>
    <script>
    import { defineComponent } from 'vue'
    import Row from './Row.vue'
    import paging from './paging'
    function hidden() {}
    export default defineComponent({
      components: { Row },
      mixins: [paging],
      setup() { function reset() {}; return { reset } },
      mounted() { this.save() },  // -> default.save
      watch: { page: { handler() { this.next() } } },  // -> paging.js::default.next
      directives: { focus: { bind() { this.save() } } },  // -> none
      methods: { save() { [].map(() => this.load()) }, load() {} },  // -> default.load
    })
    </script>
    """)


def test_a_script_in_another_file_is_imported(repo):
    repo.write({"A.vue": '<script src="./logic.js"></script>', "logic.js": "export default {}"})
    assert repo.edges("imports") == {("A.vue", "logic.js")}
    assert repo.edges("references") == {("A.vue::default", "logic.js::default")}


def test_svelte_markup_calls_what_its_scripts_and_blocks_name(repo):
    repo.check(SVELTE)
    assert repo.edges("references") >= {
        ("Page.svelte::default", "Page.svelte::doubled"),
        ("Page.svelte::default", "cart.ts::cart"),
    }
    assert "Page.svelte::other" not in repo.nodes()
    assert not repo.workspace.status().skipped


def test_an_unresolved_tag_is_a_possible_caller_of_the_component_of_its_name(repo):
    workspace = repo.write({"my-row/index.vue": "<template/>", "Page.vue": "<template><my-row/></template>"})
    row = workspace.show("my-row/index.vue::default")
    assert (row.callers, [site.id for site in row.possible_callers]) == ([], ["Page.vue::default"])


def test_what_is_not_read_is_said():
    assert "not HTML" in facts_of("a.vue", '<template lang="pug">p a</template>').left_out
    assert "neither" in facts_of("a.vue", '<script lang="coffee">a -> b</script>').left_out
    facts = facts_of("a.svelte", "<p>\n{a b c} {save()}")
    assert ("line 2" in facts.left_out, [site.token for site in facts.sites]) == (True, ["save"])


def test_markup_is_part_of_the_component_and_not_of_its_functions(repo):
    repo.write(VUE)
    for label in ("save", "default"):
        repo.remember(label, "It is so.", f"Page.vue::{label}")

    def freshness():
        return {note.label: note.freshness for note in repo.workspace.recall().memories}

    repo.replace("Page.vue", "{ title() }", "{\n  title();\n}")
    assert freshness() == {"save": "current", "default": "current"}
    repo.replace("Page.vue", "@submit.prevent", "@submit")
    assert freshness() == {"save": "current", "default": "stale"}


@given(st.sampled_from([("Page.vue", VUE), ("Page.svelte", SVELTE)]), st.data())
def test_damaged_components_give_spans_inside_them(sample, data):
    path, text = sample[0], files_in(sample[1])[sample[0]]
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    facts = facts_of(path, text[:start] + data.draw(st.text("\"'{}<>/=\n", max_size=3)) + text[end:])
    file, *others = facts.outline
    assert all(1 <= each.start_line <= each.line <= each.end_line <= file.end_line for each in others)
    assert all(1 <= site.line <= file.end_line for site in facts.sites)
