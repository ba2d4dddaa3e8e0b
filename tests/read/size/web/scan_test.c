/* What scripts and stylesheets refer to, and how names are spelled. */
#include "analyze/size/packages.h"
#include "read/size/web/scan.h"
#include "read/size/web/source_names.h"
#include "read/size/web/url.h"
#include "tests/support/unit.h"

typedef struct row {
    const char *name, *input, *want;
} row;

static void check_scans(const row *rows, size_t count,
                        fsvg_status (*scan)(fsvg_str, fsvg_arena *, fsvg_references *))
{
    static const char *const kinds[] = {"load",    "later",  "import",  "dynamic", "prefix",
                                        "mention", "needed", "resolve", "preload", "asset"};
    for (size_t i = 0; i < count; i++) {
        fsvg_arena arena = {0};
        fsvg_references found = {0};
        fsvg_str got = FSVG_STR("");
        assert_ok(scan(fsvg_str_of(rows[i].input), &arena, &found));
        for (size_t j = 0; j < found.len; j++)
            assert_ok(fsvg_arena_print(&arena, &got, "%s%s %s;", got.ptr,
                                       kinds[found.items[j].kind], found.items[j].url.ptr));
        test_expect_text(rows[i].name, got.ptr, rows[i].want);
        fsvg_arena_free(&arena);
    }
}

static void scripts_refer_to(void **state)
{
    static const row rows[] = {
        {"minified imports", "import{a as b}from\"./a\";import'./b';export*from\"./c\"",
         "import ./a;import ./b;import ./c;"},
        {"dynamic imports", "import(/* x */ './a'),import(`./b`,{with:{}})",
         "dynamic ./a;dynamic ./b;"},
        {"computed imports", "import('./a/'+x);import(`./b/${x}`);import(x)",
         "prefix ./a/;prefix ./b/;"},
        {"what Vite preloads",
         "d=(m.f||(m.f=['b','a.css']));p(()=>import('./a'),__vite__mapDeps([0,1]))",
         "mention a.css;dynamic ./a;preload a.css;"},
        {"what Vite 4 preloads", "p(()=>import('./a'),['a.css'])",
         "dynamic ./a;preload a.css;mention a.css;"},
        {"a method named import", "loader.import('./a')", ""},
        {"comments", "// import './a'\n/* import('./b') */", ""},
        {"code in strings", "x=\"import'./a'\";y='\\'';z=`import './b'`", ""},
        {"quotes in expressions", "x=/['\"/]/;if(a)/'/.test(b);return/`/;import'./a'",
         "import ./a;"},
        {"division", "x=a/2+(b)/c[0]/d++/e.in/f;import'./a'", "import ./a;"},
        {"nested templates", "x=`${{a:`'${import('./a')}`}}\"`;import'./b'",
         "dynamic ./a;import ./b;"},
        {"escapes", "import'.\\/\\u65e5\\xe9\\ud83d\\ude00\\u{1F600}'", "import ./日é😀😀;"},
        {"named files", "f('a.wasm?url','b.png',`${p}c.css`,'d.json')",
         "mention a.wasm?url;mention c.css;"},
        {"lists in JSON", "p('[\"id\",\"a.js\"]');p(\"{\\\"k\\\":\\\"b.css\\\"}\")",
         "mention a.js;mention b.css;"},
        {"names to resolve", "import.meta.resolve('k3');resolve(x,'b')", "resolve k3;"},
        {"an unfinished string", "x='\\", ""},
    };
    (void)state;
    check_scans(rows, FSVG_COUNT(rows), fsvg_scan_script);
}

static void stylesheets_refer_to(void **state)
{
    static const row rows[] = {
        {"every spelling", "@charset \"x\";@import\"a\";@IMPORT URL( b ) print;@import url('c');",
         "load a;load b;load c;"},
        {"comments", "/* @import 'a'; { */@import/**/'b';", "load b;"},
        {"after a rule", "a{content:'@import \"a\"'}@import 'b';", ""},
    };
    (void)state;
    check_scans(rows, FSVG_COUNT(rows), fsvg_scan_style);
}

static void check_spellings(const row *rows, size_t count,
                            fsvg_str (*spell)(fsvg_arena *, fsvg_str))
{
    for (size_t i = 0; i < count; i++) {
        fsvg_arena arena = {0};
        fsvg_str got;
        assert_ok(fsvg_arena_copy(&arena, spell(&arena, fsvg_str_of(rows[i].input)), &got));
        test_expect_text(rows[i].name, got.ptr, rows[i].want);
        fsvg_arena_free(&arena);
    }
}

static fsvg_str map_address(fsvg_arena *arena, fsvg_str text)
{
    (void)arena;
    return fsvg_find_map_comment(text).url;
}

static void map_comments_are_found(void **state)
{
    static const row rows[] = {
        {"a line comment", "x\r\n//# sourceMappingURL=a.map\r\n", "a.map"},
        {"the old spelling", "x//@ sourceMappingURL=a.map", "a.map"},
        {"a block comment", "a{}/*# sourceMappingURL=a.map*/\n", "a.map"},
        {"the last of two", "//# sourceMappingURL=a\n//# sourceMappingURL=b\n//# debugId=1", "b"},
        {"no space", "x()\n//#sourceMappingURL=a.map", "a.map"},
        {"tabs", "x()\r//@\t sourceMappingURL=a.map\r", "a.map"},
        {"code follows", "//# sourceMappingURL=a.map\nx()", ""},
        {"inside a string", "x='//# sourceMappingURL='+y", ""},
        {"inside eval", "eval(\"x//# sourceMappingURL=data:,a\\n\")", ""},
    };
    (void)state;
    check_spellings(rows, FSVG_COUNT(rows), map_address);
}

static fsvg_str source_name(fsvg_arena *arena, fsvg_str text)
{
    assert_ok(fsvg_source_name(arena, text, &text));
    return text;
}

static void sources_have_one_spelling(void **state)
{
    static const row rows[] = {
        {"relative", "../../src/./a.js", "src/a.js"},
        {"webpack", "webpack://shop/./src/a.js?3f2a", "src/a.js"},
        {"webpack with no name", "webpack:///../src/a.js", "src/a.js"},
        {"webpack with a scope", "webpack://@city/trams/./src/a.js", "src/a.js"},
        {"a loader's own", "webpack://shop/?3f2a", "[unnamed source]"},
        {"Next.js itself", "webpack://_N_E/../../../src/a.ts", "node_modules/next/src/a.ts"},
        {"a Next.js app", "webpack://_N_E/./src/a.ts", "src/a.ts"},
        {"its workspace", "webpack://_N_E/../../ui/src/a.ts", "ui/src/a.ts"},
        {"loaders", "css ../css-loader/cjs.js!./src/a.css", "src/a.css"},
        {"Turbopack", "turbopack:///[project]/src/a.js", "src/a.js"},
        {"Windows", "..\\src\\a.js", "src/a.js"},
        {"a remote module", "https://cdn.example/a.js", "cdn.example/a.js"},
        {"its secrets", "https://u:p@cdn.example/a.js?key=1#x", "cdn.example/a.js"},
        {"a plugin's namespace", "url:https://u:p@cdn.example/a.js?key=1#x",
         "url:https:/cdn.example/a.js"},
        {"an external script", "webpack://shop/external cart@http://u:p@cdn.example/a.js?key=1",
         "external cart@http:/cdn.example/a.js"},
        {"a query that matters", "src/a.vue?type=style", "src/a.vue?type=style"},
    };
    (void)state;
    check_spellings(rows, FSVG_COUNT(rows), source_name);
}

static fsvg_str package_and_version(fsvg_arena *arena, fsvg_str path)
{
    fsvg_package_place place = fsvg_package_in_path(path);
    assert_ok(fsvg_arena_print(arena, &path, "%.*s %.*s", FSVG_SPREAD(place.name),
                               FSVG_SPREAD(place.version)));
    return fsvg_str_trim(path);
}

static void packages_are_found_in_paths(void **state)
{
    static const row rows[] = {
        {"none", "src/my_node_modules/a/b.js", ""},
        {"a cache", "node_modules/.vite/deps/a.js", ""},
        {"nested", "node_modules/a/node_modules/@s/b/lib/c.js", "@s/b"},
        {"pnpm", "node_modules/.pnpm/@s+b@1.2.3-rc.1_c@2.0.0/node_modules/@s/b/c.js",
         "@s/b 1.2.3-rc.1"},
        {"another's pnpm folder", "node_modules/.pnpm/a@1.0.0/node_modules/b/c.js", "b"},
        {"Bun", "node_modules/.bun/a@1.0.0+0123abcd/node_modules/a/c.js", "a 1.0.0"},
        {"Yarn's cache",
         ".yarn/cache/@s-b-npm-1.2.3-rc.1-0123456789-10c0.zip/node_modules/@s/b/c.js",
         "@s/b 1.2.3-rc.1"},
        {"Yarn unplugged", ".yarn/unplugged/a-npm-1.0.0-0123abcdef/node_modules/a/c.js", "a 1.0.0"},
        {"Yarn's store", "node_modules/.store/a-b-npm-1.0.0-0123abcdef/package/c.js", "a-b 1.0.0"},
    };
    (void)state;
    check_spellings(rows, FSVG_COUNT(rows), package_and_version);
}

static fsvg_str hash(fsvg_arena *arena, fsvg_str name)
{
    (void)arena;
    return fsvg_hash_in_name(name);
}

static void hashes_are_found_in_names(void **state)
{
    static const row rows[] = {
        {"webpack", "js/966.9973aaf2.chunk.js", "9973aaf2"},
        {"only a hash", "0123456789abcdef.js", "0123456789abcdef"},
        {"Vite", "assets/cart-BfVLDu-H.css", "BfVLDu-H"},
        {"esbuild", "chunk-TGCQYAQR.js", "TGCQYAQR"},
        {"words", "deadbeef01/cookie-settings.facade.js", ""},
        {"a version", "jquery-3.7.1.min.js", ""},
        {"nothing", ".js", ""},
    };
    (void)state;
    check_spellings(rows, FSVG_COUNT(rows), hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_refer_to),
        cmocka_unit_test(stylesheets_refer_to),
        cmocka_unit_test(map_comments_are_found),
        cmocka_unit_test(sources_have_one_spelling),
        cmocka_unit_test(packages_are_found_in_paths),
        cmocka_unit_test(hashes_are_found_in_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
