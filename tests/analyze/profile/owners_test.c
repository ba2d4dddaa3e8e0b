#include "tests/support/unit.h"

#include "analyze/profile/owners.h"

#include <stdio.h>

static void expect_owner(const char *row, const fsvg_owners *owners, uint32_t frame,
                         const char *want)
{
    fsvg_owner owner = owners->by_frame[frame];
    char got[200];
    snprintf(got, sizeof got, "%s %s", fsvg_origin_name(owner.origin),
             fsvg_package_name(owners, owner.package).ptr);
    test_expect_text(row, got, want);
}

static void a_frame_alone_belongs_to(void **state)
{
    (void)state;
    static const struct {
        const char *name, *file, *module, *want;
    } cases[] = {
        {"main.serve", "/src/main.go", "", "application main"},
        {"main.T.Run", "", "", "application main"},
        {"net/http.(*conn).serve", "", "", "runtime net/http"},
        {"slices.Sort[go.shape.[]a/b.T]", "", "", "runtime slices"},
        {"aeshashbody", "/usr/lib/go/src/runtime/asm_amd64.s", "", "runtime runtime"},
        {"gopkg.in/yaml%2ev3.Unmarshal", "", "", "dependency gopkg.in/yaml.v3"},
        {"github.com/a/b.F", "/go/pkg/mod/github.com/a/b@v1.2.0/f.go", "",
         "dependency github.com/a/b"},
        {"github.com/me/shop.F", "/src/shop/f.go", "", "application github.com/me/shop"},
        {"main.cold", "", "", "application "},

        {"java/util/HashMap.put_[j]", "", "", "runtime java.util"},
        {"java.util.HashMap$Node.<init>(int)", "", "", "runtime java.util"},
        {"java.util.Comparator.lambda$comparing$1", "", "java.base", "runtime java.util"},
        {"com.shop.Cart$$Lambda$1/0x0800.run", "", "", "application com.shop"},
        {"Ljava/io/File:::exists", "", "", "runtime java.io"},
        {"io.netty.channel.Pipe.read", "", "", "dependency io.netty.channel"},
        {"io/netty/channel/Pipe.read", "", "", "dependency io.netty.channel"},
        {"java.lang.Object java.util.HashMap.merge", "", "[jit]", "runtime java.util"},
        {"byte[] java.util.Arrays.copyOf(byte[], int)", "", "[jit]", "runtime java.util"},
        {"java.lang.String com.shop.Cart.name", "", "[jit]", "application com.shop"},
        {"void com.shop.Cart.<init>", "", "[jit]", "application com.shop"},
        {"com.shop.Cart.add", "Cart.java", "", "application com.shop"},
        {"Warehouse.main", "", "", "application "},

        {"std::vector<int>::push_back", "", "/srv/app", "runtime std"},
        {"void std::sort<a::B*>(a::B*)", "", "", "runtime std"},
        {"std::string geo::name(int)", "", "", "application geo"},
        {"geo::Point::operator<", "", "/srv/app", "application geo"},
        {"Parser::next", "", "/srv/app", "application app"},
        {"boost::asio::run", "", "/srv/app", "dependency boost"},
        {"operator new(unsigned long)", "", "", "runtime std"},
        {"<alloc::vec::Vec<T> as core::ops::Drop>::drop", "", "", "runtime alloc"},
        {"<alloc::vec::Vec<T> as serde::Serialize>::serialize", "", "", "dependency serde"},
        {"<&ledger::Row as core::fmt::Debug>::fmt", "", "", "application ledger"},
        {"quux::run", "/home/a/.cargo/registry/src/x/quux-1.0/lib.rs", "", "dependency quux"},

        {"deflate", "", "/usr/lib/libz.so.1.2.13", "dependency libz"},
        {"deflate_slow", "", "/srv/app", "dependency libz"},
        {"malloc", "", "/lib/libc-2.31.so", "runtime libc"},
        {"libc.so.1`read", "", "", "runtime libc"},
        {"kiln`Kiln::log", "", "kiln", "application kiln"},
        {"RtlAllocateHeap", "", "C:\\Windows\\ntdll.dll", "runtime ntdll"},
        {"[libssl.so.3]", "", "", "dependency libssl"},
        {"schedule", "", "[kernel.kallsyms]", "kernel kernel"},
        {"schedule_[k]", "", "", "kernel kernel"},
        {"[[kernel.kallsyms]]", "", "", "kernel kernel"},
        {"ext4_read", "", "[ext4]", "kernel kernel"},
        {"com/shop/Cart:.add", "", "[jit]", "application com.shop"},
        {"JS:render /srv/page.js:10:3", "", "[jit]", "application page"},
        {"RegExp:^(a|b)$", "", "[jit]", "application "},
        {"vtable chunks", "", "[jit]", "runtime jvm"},
        {"[unknown]", "", "[unknown]", "other "},
        {"0x7f12", "", "", "other "},

        {"get", "/v/lib/python3.11/site-packages/requests/api.py", "", "dependency requests"},
        {"dumps", "/usr/lib/python3.11/json/__init__.py", "", "runtime json"},
        {"dumps (json/__init__.py:231)", "", "", "runtime json"},
        {"view (django/views/base.py:9)", "", "", "dependency django"},
        {"pay (billing/cards.py:9)", "", "", "application billing"},
        {"load (<frozen importlib._bootstrap>:1)", "", "", "runtime importlib"},
        {"pay", "/srv/billing/__init__.py", "", "application billing"},
        {"thread (831): MainThread", "", "", "other "},
        {"py::pay:/srv/billing.py", "", "", "application billing"},

        {"call", "/var/lib/gems/3.1.0/gems/rack-test-2.1.0/lib/a.rb", "", "dependency rack-test"},
        {"add - /usr/lib/ruby/3.1.0/logger.rb:4", "", "", "runtime logger"},
        {"each [c function] - (unknown)", "", "", "runtime ruby"},
        {"tap - unknown:92", "", "", "runtime ruby"},
        {"gem - /usr/lib/ruby/vendor_ruby/rubygems/a.rb:1", "", "", "runtime rubygems"},
        {"Order#total", "/srv/app/order.rb", "", "application order"},

        {"map", "file:///a/node_modules/b/node_modules/lodash/map.js", "", "dependency lodash"},
        {"parse", "/a/node_modules/@babel/core/lib/x.js", "", "dependency @babel/core"},
        {"init", "moz-src:///browser/Places.sys.mjs", "", "runtime browser"},
        {"readFileSync", "node:fs", "", "runtime node:fs"},
        {"JS:*total /srv/shop.js:6:22", "", "/tmp/perf-7.map", "application shop"},
        {"", "https://example.org/app.js?v=2", "", "application app"},
        {"(garbage collector)", "", "", "runtime "},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_arena arena = {0};
        fsvg_frames frames = {0};
        fsvg_owners owners;
        fsvg_error err;
        uint32_t frame;
        fsvg_frame_text text = {.name = fsvg_str_of(cases[i].name),
                                .file = fsvg_str_of(cases[i].file),
                                .module = fsvg_str_of(cases[i].module)};
        assert_ok(fsvg_frames_init(&arena, &frames));
        assert_ok(fsvg_frames_add(&arena, &frames, &text, &frame));
        assert_ok(fsvg_find_owners(&frames, NULL, &arena, &owners, &err));
        expect_owner(cases[i].name, &owners, frame, cases[i].want);
        fsvg_arena_free(&arena);
    }
}

static void the_last_frame_of_a_stack_belongs_to(void **state)
{
    (void)state;
    static const struct {
        const char *name, *input, *app, *want;
    } cases[] = {
        {"a crate without main", "core::run;ledger::main;quux::f 1\n", NULL, "dependency quux"},
        {"a C++ namespace", "main;geo::f 1\n", NULL, "application geo"},
        {"Java under main's root", "org.me.App.main;org.me.db.Db.get 1\n", NULL,
         "application org.me.db"},
        {"Java under another", "org.me.App.main;org.you.Db.get 1\n", NULL, "dependency org.you"},
        {"called by the kernel", "entry_SYSCALL_64;do_syscall_64;tcp_sendmsg 1\n", NULL,
         "kernel kernel"},
        {"a kernel module", "genunix`fop_lookup;zfs`zfs_lookup 1\n", NULL, "kernel kernel"},
        {"called by libc", "main;snprintf;round_away;hack_digit 1\n", NULL, "runtime libc"},
        {"inlined into libm", "main;__sin_fma;do_sin_[i] 1\n", NULL, "runtime libm"},
        {"called back by libc", "main;qsort;compare 1\n", NULL, "application "},
        {"started by an address in libc", "[libc.so.6];work 1\n", NULL, "application "},
        {"started by libc", "clone3;start_thread;work 1\n", NULL, "application "},
        {"under libc only when reversed", "malloc;save 1\nmalloc;save;main 1\n", NULL,
         "application "},
        {"a program's library crate", "std::rt::lang_start;shop_cli::main;shop::f 1\n", NULL,
         "application shop"},
        {"a reversed stack", "do_syscall_64;entry_SYSCALL_64;save 1\n", NULL, "application "},
        {"a program that is a package",
         "run node:main:1:1;main /node_modules/tsc/a.js:1:1;get /node_modules/glob/a.js:1:1;"
         "visit /node_modules/tsc/a.js:2:1 1\n",
         NULL, "application tsc"},
        {"and its dependency",
         "main /node_modules/tsc/a.js:1:1;get /node_modules/glob/a.js:1:1 1\n", NULL,
         "dependency glob"},
        {"a package that a script calls", "f /a.js:1:1;main /node_modules/tsc/a.js:1:1 1\n", NULL,
         "dependency tsc"},
        {"--app claims a package", "io/netty/Pipe.read 1\n", "^io\\.netty$",
         "application io.netty"},
        {"--app disowns the rest", "main.run 1\n", "netty", "dependency main"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_profile profile = test_profile(cases[i].input, NULL);
        fsvg_arena arena = {0};
        fsvg_owners owners;
        fsvg_error err;
        assert_ok(fsvg_find_profile_owners(&profile, cases[i].app, &arena, &owners, &err));
        uint32_t leaf = profile.stacks.frame.items[profile.samples.items[0].stack];
        expect_owner(cases[i].name, &owners, leaf, cases[i].want);
        fsvg_arena_free(&arena);
        fsvg_profile_release(&profile);
    }
}

static void a_browser_label_is_no_builtin(void **state)
{
    (void)state;
    static const char *const names[] = {"render", "JSON.parse", "js::RunScript", "Minor GC"};
    static const char *const wants[] = {"application page", "runtime builtins", "runtime browser",
                                        "runtime browser"};
    fsvg_arena arena = {0};
    fsvg_frames frames = {0};
    fsvg_owners owners;
    fsvg_error err;
    uint32_t ids[FSVG_COUNT(names)];
    assert_ok(fsvg_frames_init(&arena, &frames));
    for (size_t i = 0; i < FSVG_COUNT(names); i++) {
        fsvg_frame_text text = {.name = fsvg_str_of(names[i]),
                                .file = fsvg_str_of(i ? "" : "page.js")};
        assert_ok(fsvg_frames_add(&arena, &frames, &text, &ids[i]));
    }
    assert_ok(fsvg_find_owners(&frames, NULL, &arena, &owners, &err));
    for (size_t i = 0; i < FSVG_COUNT(names); i++)
        expect_owner(names[i], &owners, ids[i], wants[i]);
    fsvg_arena_free(&arena);
}

/* Run under AddressSanitizer, this checks that no judge reads outside a name. */
static void any_jumble_has_an_owner(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "",         "a", "B", ".",  "/",    "::",  "<",     ">",   "(",    ")",
        " ",        "[", "]", "$",  " as ", " - ", "gems/", ".py", ".rb",  ".js",
        "@",        "`", "L", ":1", "0x",   "%2e", "\\",    ".so", "main", "node_modules/",
        "operator",
    };
    fsvg_arena arena = {0};
    fsvg_frames frames = {0};
    uint64_t seed = 1;
    assert_ok(fsvg_frames_init(&arena, &frames));
    for (int i = 0; i < 20000; i++) {
        fsvg_buffer parts[3] = {{0}};
        for (uint64_t left = test_random(&seed, 12); left > 0; left--)
            assert_ok(
                fsvg_buffer_append(&arena, &parts[test_random(&seed, 1 + i % 3)],
                                   fsvg_str_of(pieces[test_random(&seed, FSVG_COUNT(pieces))])));
        fsvg_frame_text text = {.name = fsvg_buffer_text(&parts[0]),
                                .file = fsvg_buffer_text(&parts[1]),
                                .module = fsvg_buffer_text(&parts[2])};
        uint32_t frame;
        assert_ok(fsvg_frames_add(&arena, &frames, &text, &frame));
    }
    fsvg_owners owners;
    fsvg_error err;
    assert_ok(fsvg_find_owners(&frames, NULL, &arena, &owners, &err));
    for (size_t frame = 0; frame < frames.list.len; frame++)
        assert_true(owners.by_frame[frame].package < owners.packages.texts.len);
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_alone_belongs_to),
        cmocka_unit_test(the_last_frame_of_a_stack_belongs_to),
        cmocka_unit_test(a_browser_label_is_no_builtin),
        cmocka_unit_test(any_jumble_has_an_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
