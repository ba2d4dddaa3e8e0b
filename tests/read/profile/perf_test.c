#include "tests/support/unit.h"

#define HEADER "app  4100   12.500000:         10 cycles:u: \n"
#define FRAME(text) "\t          401010 " text "\n"
#define STACK FRAME("scan+0x10 (/srv/app)") FRAME("main+0x20 (/srv/app)") "\n"
#define FRAMELESS                                                                                  \
    "warning: in: the samples name only their threads; for functions, record with -g and run "     \
    "`perf script -F +ip,+sym,+dso`\n"

typedef struct perf_case {
    const char *name, *input, *want;
    fsvg_read_options options;
} perf_case;

static void check(const perf_case *cases, size_t count)
{
    fsvg_arena arena = {0};
    for (size_t i = 0; i < count; i++)
        test_expect_text(
            cases[i].name,
            test_stacks_or_error(&arena, fsvg_str_of(cases[i].input), &cases[i].options),
            cases[i].want);
    fsvg_arena_free(&arena);
}

static void headers_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *name, *header, *root, *weight;
    } cases[] = {
        {"the default", "app  4100   12.500000:        250 cycles: ", "app-?/4100", "250"},
        {"pid and cpu", "app  4100/4101  [003]   12.500000:        250 cycles: ", "app-4100/4101",
         "250"},
        {"one letter", "q  4100   12.500000:        250 cycles: ", "q-?/4100", "250"},
        {"a number in the name", "io 1 pool 2  4100   12.500000: cycles: ", "io_1_pool_2-?/4100",
         "1"},
        {"a name like a cpu", "[001]  4100 [002]   12.500000: cycles: ", "[001]-?/4100", "1"},
        {"a name like an address", "dd  4100   12.500000: cycles: ", "dd-?/4100", "1"},
        {"a name like a comment", "#2  4100   12.500000: cycles: ", "#2-?/4100", "1"},
        {"an exited thread", ":-1    -1 [000]   12.500000: cycles: ", ":-1-?/-1", "1"},
        {"misc", "app  4100/4100  K       12.500000012:  7 cycles: ", "app-4100/4100", "7"},
        {"time of day", "app  4100 2026-01-02 03:04:05.000006   12.5: 7 cycles: ", "app-?/4100",
         "7"},
        {"a tracepoint", "app  4100 [000]   12.5:   sched:sched_switch: prev_pid=1 ==> b:2",
         "app-?/4100", "1"},
        {"a data address", "app  4100   12.5:  3 page-faults:     7f3a00001000 buffer",
         "app-?/4100", "3"},
        {"no time", "app  4100 cycles: ", "app-?/4100", "1"},
        {"no time, a period", "pool 1  4100        250 cycles: ", "pool_1-?/4100", "250"},
        {"no time or tid", "pool 1        250 cycles: ", "pool_1-?/?", "250"},
        {"no time, a colon", "sshd: ann  4100 cycles: ", "sshd:_ann-?/4100", "1"},
        {"no event", "app  4100   12.500000:        250 ", "app-?/4100", "250"},
        {"no time or event", "app  4100        250 ", "app-?/4100", "250"},
        {"only a name", "pool 1 ", "pool_1-?/?", "1"},
        {"no name", " 4100        250 ", "-?/4100", "250"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_str input;
        fsvg_str want;
        assert_ok(fsvg_arena_print(&arena, &input, "%s\n" STACK, cases[i].header));
        assert_ok(
            fsvg_arena_print(&arena, &want, "%s;main;scan %s\n", cases[i].root, cases[i].weight));
        check(&(perf_case){cases[i].name, input.ptr, want.ptr, {.collapse.tid = true}}, 1);
    }
    fsvg_arena_free(&arena);
}

static void frames_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *line, *want;
    } cases[] = {
        {"operator++0x5b (/srv/app)", "operator+"},
        {"scan", "scan"},
        {"scan(int)", "scan"},
        {"(/srv/app)", "[app]"},
        {"[unknown] ([unknown])", "[unknown]"},
        {"[unknown] (/lib/libz.so.1)", "[libz.so.1]"},
        {"[unknown] (/lib/libz.so.1+0x2f10)", "[libz.so.1]"},
        {"[unknown] (/srv/app (deleted))", "[app]"},
        {"[unknown] ([kernel.kallsyms])", "[[kernel.kallsyms]]_[k]"},
        {"scan+0x4 (/srv/app :)/bin)", "scan"},
        {"scan+0x4 (inlined)", "scan"},
        {"tcp_rcv (/lib/modules/6.1/build/vmlinux)", "tcp_rcv_[k]"},
        {"tcp_rcv (/boot/vmlinux-6.1.0)", "tcp_rcv_[k]"},
        {"xfs_read (/lib/modules/6.1/xfs.ko.xz)", "xfs_read_[k]"},
        {"JS:*sum /srv/a.js:1:2 (/tmp/perf-41.map)", "JS:*sum /srv/a.js:1:2_[j]"},
        {"sum (/srv/jitted-41-7.so)", "sum_[j]"},
        {"outer->middle->inner (/tmp/perf-41.map)", "outer_[j];middle_[i];inner_[i]"},
        {"Ptr::operator->+0x1 (/srv/app)", "Ptr::operator->"},
        {"call<fn() -> u8> (/srv/app)", "call<fn() -> u8>"},
        {"(anonymous namespace)::f(int)+0x1 (/srv/app)", "(anonymous namespace)::f"},
        {"RegExp:[\"'] (/srv/app)", "RegExp:[]"},
        {"Lexer/next (/srv/app)", "Lexer/next"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_str input;
        fsvg_str want;
        /* Twice, since the second is remembered. */
        assert_ok(fsvg_arena_print(&arena, &input, HEADER FRAME("%s") "\n" HEADER FRAME("%s"),
                                   cases[i].line, cases[i].line));
        assert_ok(fsvg_arena_print(&arena, &want, "app;%s 20\n", cases[i].want));
        check(&(perf_case){cases[i].line, input.ptr, want.ptr, {.collapse.all = true}}, 1);
    }
    fsvg_arena_free(&arena);
}

static void layouts_read_as(void **state)
{
    (void)state;
    static const perf_case cases[] = {
        {"no blank lines", HEADER FRAME("a") HEADER FRAME("b"), "app;a 10\napp;b 10\n", {0}},
        {"no frames", HEADER "\n" HEADER, FRAMELESS "app 20\n", {0}},
        {"comments",
         "# ========\n# time of first sample : 1.5\n#\n" HEADER STACK,
         "app;main;scan 10\n",
         {0}},
        {"CRLF",
         "app 1 1.5: 10 cycles: \r\n\t1 scan (/a)\r\n\t2 main (/a)\r\n\r\n",
         "app;main;scan 10\n",
         {0}},
        {"tabs turned to spaces",
         "app  4100 cycles: \n        1 Stub: add (/a)\n        2 main (/a)\n",
         "app;main;Stub: add 1\n",
         {0}},
        {"no headers", "\n" STACK "\n" STACK, "main;scan 2\n", {0}},
        {"no call graphs",
         "      dd  4100   1.5:  3 cycles:  ffffffff81000010 read+0x1 ([kernel.kallsyms])\n"
         "      dd  4100   1.6:  4 cycles:            401010 main+0x2 (/bin/dd) ilen: 4\n",
         "dd;main 4\ndd;read 3\n",
         {0}},
        {"no call graphs, times or events",
         "      dd  4100          3            401010 main\n      dd  4100          4            "
         "401010 main\n",
         "dd;main 7\n",
         {0}},
        {"only addresses and symbols",
         "           401010 main\n ffffffff81000010 read\n",
         "main 1\nread 1\n",
         {0}},
        {"only events, addresses and symbols", "cycles:            401010 main\n", "main 1\n", {0}},
        {"a tracepoint with its place",
         "  app 1 [000] 1.5: a:b: fd: 3 ffffffff81000010 read ([kernel.kallsyms])\n",
         "app;read 1\n",
         {0}},
        {"other records",
         "swapper 0 0.000000: PERF_RECORD_MMAP -1/0: x [kernel]\n" HEADER STACK
         "PERF_RECORD_FINISHED_ROUND\n",
         "app;main;scan 10\n",
         {0}},
        {"one address, many names",
         HEADER FRAME("aa") FRAME("bb") FRAME("aa") FRAME("cc"),
         "app;cc;aa;bb;aa 10\n",
         {0}},
        {"Java's names",
         "java 1 1.5: cycles:\n" FRAME("La/B;.c(I)V (/x)") "\napp 1 1.6: cycles:\n" FRAME(
             "La/B;.c(I)V (/x)"),
         "app;La/B:.c 1\njava;a/B:.c 1\n",
         {0}},
        {"a stray line",
         HEADER FRAME("a") "lost 3 chunks!\n" FRAME("b"),
         "in:3: expected a sample's header or a frame, found \"lost 3 chunks!\"",
         {.strict = true}},
        {"frames with no header",
         FRAME("a") "\n" HEADER STACK,
         "in:1: expected a sample's header before its frames, found \"401010 a\"",
         {.strict = true}},
        {"cut short",
         HEADER "\t          401010 sc",
         "warning: in: ends within a line, so it may have been cut short\napp;sc 10\n",
         {0}},
    };
    check(cases, FSVG_COUNT(cases));
}

#define TWO_EVENTS HEADER FRAME("a") "\napp 4100 12.6: 3 page-faults: \n" FRAME("b")
#define SOURCES                                                                                    \
    HEADER FRAME("scan (/a)") "  a.c:7 (inlined)\n" FRAME("read (/libc.so)") "  libc.so[2f10]\n"

static void options_read_as(void **state)
{
    (void)state;
    static fsvg_str skipped = {"scan", 4};
    static const perf_case cases[] = {
        {"the first event",
         TWO_EVENTS,
         "warning: in: showing the event cycles:u; --metric chooses another: page-faults\napp;a "
         "10\n",
         {0}},
        {"another event", TWO_EVENTS, "app;b 3\n", {.metric = "page-faults"}},
        {"its count",
         TWO_EVENTS,
         "app;b 1\n",
         {.metric = "samples", .collapse.event_filter = "page-faults"}},
        {"an event that is not there",
         TWO_EVENTS,
         "in: no sample has the event \"cycles\"; give --event-filter its whole name, as the "
         "headers spell it",
         {.collapse.event_filter = "cycles"}},
        {"two kinds of core",
         "a 1 1.5: 1 cpu_atom/cycles/u:\n\na 1 1.6: 2 cpu_core/cycles:u/:\n",
         FRAMELESS "a 3\n",
         {.metric = "cycles:u"}},
        {"one kind of core",
         "a 1 1.5: 1 cpu_atom/cycles/:\n\na 1 1.6: 2 cpu_core/cycles/:\n",
         FRAMELESS "a 2\n",
         {.collapse.event_filter = "cpu_core/cycles/"}},
        {"--pid", "app 7/8 1.5: cycles:\n", FRAMELESS "app-7 1\n", {.collapse.pid = true}},
        {"--addrs",
         HEADER FRAME("[unknown] (/a)") FRAME("[unknown] ([unknown])"),
         "app;[unknown <401010>];[a <401010>] 10\n",
         {.collapse.addrs = true}},
        {"--skip-after",
         HEADER FRAME("leaf") STACK HEADER FRAME("main"),
         "app;main 10\nscan;leaf 10\n",
         {.collapse.skip_after = {&skipped, 1, 1}}},
        {"source lines unasked", SOURCES, "app;read;scan 10\n", {0}},
        {"--srcline", SOURCES, "app;read:libc.so;scan:a.c:7 10\n", {.collapse.srcline = true}},
        {"--lines", SOURCES, "app;read;scan:7 10\n", {.lines = true}},
        {"--inline",
         HEADER,
         "--inline is not supported: let perf do it, with `perf script --inline`",
         {.collapse.expand_inline = true}},
    };
    check(cases, FSVG_COUNT(cases));
}

static void events_have_units(void **state)
{
    (void)state;
    static const struct {
        const char *fields, *unit;
    } cases[] = {
        {"9 cpu-clock:u", "nanoseconds"}, {"9 task-clock", "nanoseconds"},
        {"9 cycles:ppp", "cycles"},       {"9 page-faults/period=20/", "page-faults"},
        {"9 cpu/event=0x3c/", "events"},  {"9 sched:sched_stat_wait", "events"},
        {"cpu-clock", "samples"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_str input;
        assert_ok(fsvg_arena_print(&arena, &input, "app 1 1.5: %s:\n", cases[i].fields));
        fsvg_profile profile = test_profile(input.ptr, NULL);
        test_expect_text(cases[i].fields, fsvg_shown_metric(&profile)->unit, cases[i].unit);
        fsvg_profile_release(&profile);
    }
    fsvg_arena_free(&arena);
}

static const char *label_of(const fsvg_profile *profile, const char *key)
{
    uint32_t value =
        fsvg_profile_label_value(profile, profile->samples.items[0].labels, fsvg_str_of(key));
    return value == FSVG_NONE ? "" : fsvg_frames_string(&profile->frames, value).ptr;
}

static void threads_modules_and_times_are_kept(void **state)
{
    (void)state;
    fsvg_profile profile =
        test_profile("io pool 7/8 2.000000001: 1 cycles:\n" FRAME(
                         "sum<[u8; 4]> (/lib/a.so)") "\nio pool 7/8 2.500000001: 1 cycles:\n",
                     &(fsvg_read_options){.keep_order = true});
    assert_string_equal(label_of(&profile, "thread"), "io pool");
    assert_string_equal(label_of(&profile, "process"), "7");
    assert_string_equal(label_of(&profile, "tid"), "8");
    fsvg_frame_text leaf = fsvg_frame_describe(
        &profile.frames, profile.stacks.frame.items[profile.samples.items[0].stack]);
    assert_string_equal(leaf.name.ptr, "sum<[u8; 4]>");
    assert_string_equal(leaf.module.ptr, "/lib/a.so");
    assert_int_equal(profile.timing, FSVG_TIMING_INSTANTS);
    assert_int_equal(profile.events.items[0].time, 2000000001);
    assert_int_equal(profile.duration, 500000000);
    fsvg_profile_release(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_read_as),   cmocka_unit_test(frames_read_as),
        cmocka_unit_test(layouts_read_as),   cmocka_unit_test(options_read_as),
        cmocka_unit_test(events_have_units), cmocka_unit_test(threads_modules_and_times_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
