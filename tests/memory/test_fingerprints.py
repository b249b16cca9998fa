import pytest

from outcrop.languages import fingerprints, language_for


def fingerprint(suffix, text):
    return language_for(suffix).normaliser(suffix, text.encode()).fingerprint(None, "")


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        (".py", "f(a, b)", "f(  # why\n    a,\n    b,\n)"),
        (".py", "if a:\n  b\n", "if (a):\n\n\tb  # comment\n"),
        (".py", "if a: b; c", "if a:\n    b\n    c"),
        (".py", "x = a + \\\n  b", "x = (\n a\n + b\n)"),
        (".py", "x = 'it\\'s'", 'x = "it\'s"'),
        (".py", "x = 'a' 'b'", 'x = """ab"""'),
        (".py", "x = f'{a}' '{b}'", 'x = F"{a}{{b}}"'),
        (".py", "x = r'\\d'", "x = '\\\\d'"),
        (".py", "(a, b) = (1, 2,)", "a, b = 1, 2"),
        (".py", "x = '\\u200B'", "x = '\\u200b'"),
        (".py", "x = (1,)", "x = 1,"),
        (".py", "x[a, b,]", "x[a, b]"),
        (".py", "from a import (b, c,)", "from a import b, c"),
        (".py", "with a as b, c as d: pass", "with (\n a as b,\n c as d,\n): pass"),
        (".py", "class A(): x = 0XFF", "class A: x = 0xff"),
        (".ts", "const f = x => { return 'a' }", 'const f = (x) => {\n  // why\n  return "a";\n};'),
        (".ts", "f({a: 1, b: [1, 2]})", "f({\n a: 1,\n b: [1, 2,],\n},);"),
        (".ts", "type T = A | B; interface I { a: 1, b: 2 }", "type T =\n | A\n | B\ninterface I {\n a: 1;\n b: 2;\n}"),
        (".tsx", "x = <p>one two <b /></p>", "x = (\n <p>\n  one\n  two <b />\n </p>\n)"),
        (".js", "new A", "new A();"),
    ],
)
def test_what_a_formatter_changes_is_ignored(suffix, one, other):
    assert fingerprint(suffix, one) == fingerprint(suffix, other)


@pytest.mark.parametrize(
    ("suffix", "one", "other"),
    [
        (".py", "if a:\n    b\n    c", "if a:\n    b\nc"),
        (".py", "x = (1,)", "x = (1)"),
        (".py", "x[1,]", "x[1]"),
        (".py", "a, = b", "a = b"),
        (".py", "f((a, b))", "f(a, b)"),
        (".py", "x = 'a'", "x = a"),
        (".py", "x = '1'", "x = 1"),
        (".py", "x = 'a'", "x = b'a'"),
        (".py", "x = '{a}'", "x = f'{a}'"),
        (".py", "x = '\\n'", "x = r'\\n'"),
        (".py", "x = 'a b'", "x = 'a  b'"),
        (".py", "x = '# a'", "x = '# b'"),
        (".py", "x = ['a', 'b']", "x = ['a' 'b']"),
        (".py", "f'{a:>3}'", "f'{a:<3}'"),
        (".py", "f'{a=}'", "f'{a = }'"),
        (".py", "(a + b) * c", "a + b * c"),
        (".py", "a is not b", "a is (not b)"),
        (".py", "x = (a", "x = (a  b"),
        (".ts", "x = [a,,]", "x = [a,]"),
        (".ts", "x = [,]", "x = []"),
        (".ts", "(a?.b).c", "a?.b.c"),
        (".ts", "function f() { return\n1 }", "function f() { return 1 }"),
        (".ts", "x = `a ${b}`", "x = `a  ${b}`"),
        (".ts", "x = /a b/", "x = /a  b/"),
        (".ts", "for (a;;) {}", "for (;;a) {}"),
        (".ts", "if (a); b", "if (a) b"),
        (".tsx", "x = <p>a <b /></p>", "x = <p>a<b /></p>"),
        (".tsx", "x = <p><i /> <b /></p>", "x = <p><i /><b /></p>"),
    ],
)
def test_a_change_of_meaning_is_noticed(suffix, one, other):
    assert fingerprint(suffix, one) != fingerprint(suffix, other)


PYTHON = '''
@decorated(key=[1, 2.0])
async def f[T](a, /, b: int | None = None, *c, **d) -> "T":
    """Doc."""
    global g
    try:
        async with a as (b, c):
            yield {k: v for k, v in d.items() if not k}, {1}, a[1:2, ...], lambda x=1: -x ** 2
    except (A, B) as error:
        raise C(f"{a!r:>{b}}" r"\\d") from error
    finally:
        del a.b
    while (n := await b) in c or n is not None:
        n += 1 if a else b
    match a:
        case [A(x=1), *rest] | {"k": _} if rest:
            assert b, c
class K(A, metaclass=M):
    import a.b as c
    from . import d
'''
SCRIPT = """
import a, { b as c } from "d";
export default class K extends A { static #x = 1; async *m({ a, b = 1 }, ...c) { yield* a?.[b] ?? new C(`${c}`); } }
for (const [k, v] of o) switch (k) { case /a/g: try { await f(...v); } catch { break; } default: k++; }
"""
TYPES = (
    "interface I<T extends A = B> { readonly a?: T[]; m(this: I): x is C }\ntype U = keyof T | [a: 1] | (() => void);\n"
)


def test_vectors_of_version_1():
    """If one fails, stored anchors would all read stale: keep the old result, or add a version."""
    assert [
        fingerprint(".py", PYTHON),
        fingerprint(".js", SCRIPT + "x = <A.B c={d}>e</A.B>;"),
        fingerprint(".ts", SCRIPT + TYPES),
        fingerprint(".tsx", SCRIPT + TYPES + "x = <A.B c={d}>e</A.B>;"),
        fingerprints.of_text(b"one \ntwo\n"),
    ] == ["1:4b14032fe2956376", "1:cbe957c27b321009", "1:a0134b1ecafaad70", "1:16d1970fe17d7da6", "1:557396a8011134a9"]
