"""Which file an import names."""

import json

import pytest


def imported(repo, specifier, files, importer="src/main.ts"):
    """Return the files that one import reaches. A dict stands for a JSON file."""
    texts = {path: json.dumps(text) if isinstance(text, dict) else text for path, text in files.items()}
    repo.write({**texts, importer: f"import {json.dumps(specifier)}\n"})
    return [target for source, target in repo.edges("imports") if source == importer]


@pytest.mark.parametrize(
    ("specifier", "present", "expected"),
    [
        ("./a", ["src/a.ts", "src/a.js", "src/a/index.ts"], "src/a.ts"),
        ("./a/", ["src/a.ts", "src/a/index.tsx"], "src/a/index.tsx"),
        ("./a.js", ["src/a.ts", "src/a.js"], "src/a.ts"),
        ("./a.mjs", ["src/a.mts"], "src/a.mts"),
        ("./a.mjs", ["src/a.d.mts"], "src/a.d.mts"),
        ("./a.service", ["src/a.service.ts", "src/a.ts"], "src/a.service.ts"),
        ("./a.css?inline", ["src/a.css"], "src/a.css"),
        ("..", ["index.js"], "index.js"),
    ],
)
def test_relative_imports(repo, specifier, present, expected):
    assert imported(repo, specifier, dict.fromkeys(present, "\n")) == [expected]


def test_a_bare_name_is_not_a_file_without_a_base_url(repo):
    assert imported(repo, "util", {"util.ts": "\n", "src/util.ts": "\n"}) == []
    repo.write({"jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'})
    assert repo.edges("imports") == {("src/main.ts", "src/util.ts")}


def test_the_longest_path_pattern_wins_and_falls_back_through_its_targets(repo):
    config = '{"compilerOptions": {"paths": {"@/*": ["./wrong/*"], /* ours */ "@/ui/*": ["./gone/*", "./ui/*"],}}}'
    assert imported(repo, "@/ui/a", {"tsconfig.json": config, "wrong/ui/a.ts": "\n", "ui/a.ts": "\n"}) == ["ui/a.ts"]


def test_inherited_paths_are_relative_to_the_config_that_has_them(repo):
    files = {
        "tsconfig.json": {"extends": ["./config/base", "./tsconfig.json"]},
        "config/base.json": {"compilerOptions": {"paths": {"~/*": ["../lib/*"]}}},
        "lib/a.ts": "\n",
    }
    assert imported(repo, "~/a", files) == ["lib/a.ts"]


def test_paths_come_from_a_referenced_config(repo):
    files = {
        "tsconfig.json": {"references": [{"path": "./tsconfig.app.json"}]},
        "tsconfig.app.json": {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}},
        "src/a.ts": "\n",
    }
    assert imported(repo, "@/a", files) == ["src/a.ts"]


def test_a_package_imports_itself_and_its_private_names(repo):
    manifest = {"name": "me", "exports": {"./*": "./src/*.ts"}, "imports": {"#b": {"node": "./src/b.js"}}}
    files = {"package.json": manifest, "src/a.ts": "\n", "src/b.ts": "\n"}
    assert imported(repo, "me/a", files) == ["src/a.ts"]
    assert imported(repo, "#b", files) == ["src/b.ts"]


@pytest.mark.parametrize(
    ("specifier", "manifest", "expected"),
    [
        ("@x/lib", {"main": "dist/index.js"}, "lib/src/index.ts"),
        ("@x/lib", {"exports": {"import": {"types": "./dist/esm/extra.d.mts"}}}, "lib/src/extra.ts"),
        ("@x/lib/more", {"exports": {"./more": "./build/extra.js"}}, "lib/src/extra.ts"),
        ("@x/lib/extra", {}, "lib/src/extra.ts"),
    ],
)
def test_a_workspace_package_leads_from_its_built_files_to_their_sources(repo, specifier, manifest, expected):
    files = {
        "package.json": {"workspaces": ["*"]},
        "lib/package.json": {"name": "@x/lib", **manifest},
        "lib/src/index.ts": "\n",
        "lib/src/extra.ts": "\n",
    }
    assert imported(repo, specifier, files) == [expected]


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ({}, []),
        ({"workspaces": ["*"], "dependencies": {"lib": "npm:lib"}}, []),
        ({"dependencies": {"lib": "file:./vendor"}}, ["vendor/index.js"]),
    ],
)
def test_a_package_of_the_same_name_counts_only_if_it_is_the_one_installed(repo, manifest, expected):
    files = {"package.json": manifest, "vendor/package.json": {"name": "lib"}, "vendor/index.js": "\n"}
    assert imported(repo, "lib", files) == expected


def test_broken_configs_set_nothing(repo):
    files = {"tsconfig.json": '{"compilerOptions": {"paths": ', "package.json": "[]", "src/a.ts": "\n"}
    assert imported(repo, "./a", files) == ["src/a.ts"]
    assert imported(repo, "a", files) == []


def test_a_new_declaration_file_relinks_the_importers(repo):
    repo.check("""
        --- lib.js
        export const make = factory()
        --- a.ts
        import type { Tool } from "./lib"
        function f(tool: Tool) { tool.use() }  // -> none
    """)
    repo.write({"lib.d.ts": "export interface Tool { use(): void }\n"})
    assert repo.edges("calls") == {("a.ts::f", "lib.d.ts::Tool.use")}


@pytest.mark.parametrize(
    ("framework", "specifier", "expected"),
    [("@sveltejs/kit", "$lib/x", ["src/lib/x.ts"]), ("nuxt", "~/src/lib/x", ["src/lib/x.ts"]), ("vue", "$lib/x", [])],
)
def test_a_framework_brings_its_aliases(repo, framework, specifier, expected):
    files = {"package.json": {"devDependencies": {framework: "1"}}, "src/lib/x.ts": "\n"}
    assert imported(repo, specifier, files) == expected
