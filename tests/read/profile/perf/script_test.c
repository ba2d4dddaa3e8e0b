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
        {"say\"hi' (/srv/app)", "sayhi"},
        {"RegExp:[\"'] (/tmp/perf-41.map)", "RegExp:[\"']_[j]"},
        {"RegExp:^(a)+->b(c)+0x10 (/tmp/perf-41.map)", "RegExp:^(a)+->b(c)_[j]"},
        {"JS:~f /srv/a(1).js:1:2 (/tmp/perf-41.map)", "JS:~f /srv/a(1).js:1:2_[j]"},
        {"py::f:/srv/a(1).py (/tmp/perf-41.map)", "py::f:/srv/a(1).py_[j]"},
        {"block (2 levels) in f@a.rb:3 (/tmp/perf-41.map)", "block (2 levels) in f@a.rb:3_[j]"},
        {"JS::Evaluate(JSContext*) (/srv/app)", "JS::Evaluate"},
        {"La/B;.c(I)V (/tmp/perf-41.map)", "a/B:.c_[j]"},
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
        {"no indentation",
         "app 412 cycles:\n55d010 Stub: add (/a)\n20 main (/a)\n\ndd 412 cycles:\n55d030 cool\n",
         "app;main;Stub: add 1\ndd;cool 1\n",
         {0}},
        {"no indentation, with times", HEADER "401010 scan (/a)\n", "app;scan 10\n", {0}},
        {"lost events",
         HEADER STACK "app 4100 12.6: PERF_RECORD_LOST lost 9000\n"
                      "app 4100 12.7: PERF_RECORD_LOST lost 1\n",
         "warning: in: perf lost 9,001 events while recording, so totals may be too low; record at "
         "a "
         "lower frequency (-F) or with a larger buffer (-m).\napp;main;scan 10\n",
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

static void a_function_is_one_whatever_its_tier(void **state)
{
    (void)state;
    static const struct {
        const char *symbol, *want;
    } cases[] = {
        {"JS:~f a.js:1:2", "JS:f a.js:1:2"},
        {"JS:^f a.js:1:2", "JS:f a.js:1:2"},
        {"JS:+f a.js:1:2", "JS:f a.js:1:2"},
        {"JS:*'f a.js:1:2", "JS:f a.js:1:2"},
        {"JS:o*f a.js:1:2", "JS:f a.js:1:2"},
        {"JS:~*odd a.js:1:2", "JS:*odd a.js:1:2"},
        {"JS:of a.js:1:2", "JS:of a.js:1:2"},
        {"JS:sum-3-liftoff", "JS:sum-3"},
        {"LazyCompile:*f a.js:1", "LazyCompile:f a.js:1"},
        {"Function:^f a.js:1", "LazyCompile:f a.js:1"},
        {"RegExp:^a", "RegExp:^a"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_str input, want;
        assert_ok(fsvg_arena_print(&arena, &input, HEADER FRAME("%s (/tmp/perf-1.map)"),
                                   cases[i].symbol));
        assert_ok(fsvg_arena_print(&arena, &want, "app;%s 10\n", cases[i].want));
        check(&(perf_case){cases[i].symbol, input.ptr, want.ptr, {0}}, 1);
    }
    fsvg_arena_free(&arena);
}

#define AT(address, text) "\t" address " " text "\n"

static void inlined_frames_have_modules(void **state)
{
    (void)state;
    static const struct {
        const char *name, *input, *module; /* of the first sample's innermost frame */
    } cases[] = {
        {"of their function",
         HEADER AT("10", "a (inlined)") AT("10", "b (inlined)") AT("10", "c (/x)"), "/x"},
        {"past source lines",
         HEADER AT("10", "a (inlined)") "  a.c:1 (inlined)\n" AT("10", "c (/x)"), "/x"},
        {"not of their caller", HEADER AT("10", "a (inlined)") AT("20", "c (/x)"), ""},
        {"of their other frames",
         HEADER AT("10", "a (inlined)") AT("20", "c (/x)") HEADER AT("30", "a (/y)"), "/y"},
        {"unless those differ",
         HEADER AT("10", "a (inlined)") AT("20", "a (/x)") AT("30", "a (/y)"), ""},
        {"of the kernel", HEADER AT("ffffffff81000010", "a (inlined)"), "[kernel.kallsyms]"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_profile profile = test_profile(cases[i].input, &(fsvg_read_options){.lines = true});
        uint32_t leaf = profile.stacks.frame.items[profile.samples.items[0].stack];
        test_expect_text(cases[i].name, fsvg_frame_describe(&profile.frames, leaf).module.ptr,
                         cases[i].module);
        fsvg_profile_release(&profile);
    }
}

#define SAMPLE(tid, time, event, frames) "app " tid " " time ": " event ":\n" frames "\n"
#define COOKIE(cookie) AT(cookie, "(cookie) ([unknown])")
#define DEFERRED(tid, time, cookie, frames)                                                        \
    "app " tid " " time ": DEFERRED CALLCHAIN [cookie: " cookie "]\n" frames "\n"
#define RECORD(tid, time, text) "app " tid " " time ": PERF_RECORD_" text "\n"
#define HANDOVER(tid, time, next, frame)                                                           \
    "app " tid " " time ": sched:sched_switch: prev_pid=" tid " ==> " next "\n" FRAME(frame) "\n"

static void deferred_call_chains_are_joined(void **state)
{
    (void)state;
    /* clang-format off */
    static const perf_case cases[] = {
        {"to each sample of the thread",
         SAMPLE("1", "1.0", "cycles", FRAME("read") COOKIE("b6"))
         SAMPLE("2", "1.1", "cycles", FRAME("write") COOKIE("b6"))
         SAMPLE("1", "1.2", "cycles", FRAME("copy") FRAME("read") COOKIE("b6"))
         DEFERRED("1", "1.3", "b6", FRAME("load") FRAME("main"))
         DEFERRED("2", "1.4", "b6", FRAME("save")),
         "app;main;load;read 1\napp;main;load;read;copy 1\napp;save;write 1\n", {0}},
        {"or to none",
         SAMPLE("1", "1.0", "cycles", FRAME("read") COOKIE("b6"))
         SAMPLE("1", "1.1", "cycles", COOKIE("b7"))
         DEFERRED("1", "1.2", "b7", FRAME("main"))
         SAMPLE("1", "1.3", "cycles", FRAME("exit") COOKIE("b8")),
         "app;exit 1\napp;main 1\napp;read 1\n", {0}},
        {"and to waits",
         SAMPLE("1", "1.0", "cs", FRAME("sleep") COOKIE("b6"))
         RECORD("1", "1.0", "SWITCH OUT") RECORD("1", "1.5", "SWITCH IN")
         DEFERRED("1", "1.6", "b6", FRAME("main")),
         "app;main;sleep 500000000\n", {.metric = "off-cpu"}},
    };
    /* clang-format on */
    check(cases, FSVG_COUNT(cases));
}

static void waits_are_timed(void **state)
{
    (void)state;
    /* clang-format off */
    static const perf_case cases[] = {
        {"each under its stack",
         SAMPLE("1", "1.0", "cs", FRAME("flush")) RECORD("1", "1.0", "SWITCH OUT")
         SAMPLE("2", "1.1", "cs", FRAME("pace")) RECORD("2", "1.1", "SWITCH OUT preempt")
         RECORD("2", "1.101", "SWITCH IN") RECORD("1", "1.3", "SWITCH IN"),
         "warning: in: showing the event off-cpu; --metric chooses another: cs\n"
         "app;flush 300000000\napp;pace 1000000\n", {0}},
        {"to the end of the recording",
         SAMPLE("1", "1.0", "cs", FRAME("hang")) RECORD("1", "1.0", "SWITCH OUT")
         SAMPLE("2", "3.0", "cycles", FRAME("spin")),
         "app;hang 2000000000\n", {.metric = "off-cpu"}},
        {"but not after an exit, or while idle",
         RECORD("1", "0.9", "EXIT(1:1):(0:0)") RECORD("1", "1.0", "SWITCH_CPU_WIDE OUT")
         RECORD("0", "1.0", "SWITCH_CPU_WIDE OUT") RECORD("0", "2.0", "SWITCH_CPU_WIDE IN")
         SAMPLE("2", "2.0", "cs", FRAME("nap")) RECORD("2", "2.0", "SWITCH_CPU_WIDE OUT")
         RECORD("2", "3.0", "SWITCH_CPU_WIDE IN"),
         "app;nap 1000000000\n", {.metric = "off-cpu"}},
        {"never under an earlier stack",
         SAMPLE("1", "1.0", "cs", FRAME("nap")) RECORD("1", "1.0", "SWITCH OUT")
         RECORD("1", "2.0", "SWITCH IN") RECORD("1", "3.0", "SWITCH OUT")
         RECORD("1", "6.0", "SWITCH IN"),
         "warning: in: 75% of off-CPU time has no stack; record one at each switch, with `perf "
         "record -g -e context-switches/period=1/ --switch-events`.\n"
         "app 3000000000\napp;nap 1000000000\n", {.metric = "off-cpu"}},
        {"from the tracepoint alone",
         HANDOVER("1", "1.0", "next_comm=b next_pid=2 next_prio=120", "ask")
         HANDOVER("2", "1.5", "a:b:1 [120]", "reply")
         HANDOVER("1", "1.7", "next_comm=b next_pid=2 next_prio=120", "ask"),
         "app;ask 500000000\napp;reply 200000000\n", {.metric = "off-cpu"}},
        {"by perf itself",
         HEADER STACK SAMPLE("1", "18446744069.414584", "900 offcpu-time", FRAME("nap")),
         "app;nap 900\n", {.metric = "off-cpu"}},
        {"or not at all", HEADER STACK,
         "in: it has no off-CPU time. Record with `flamesvg record --off-cpu` or `perf record -g -e "
         "context-switches/period=1/ --switch-events`; perf script needs --show-switch-events",
         {.metric = "off-cpu"}},
    };
    /* clang-format on */
    check(cases, FSVG_COUNT(cases));
}

static void many_events_take_little_memory(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_buffer text = {0};
    for (int i = 0; i < 1000; i++) {
        fsvg_str sample;
        assert_ok(fsvg_arena_print(&arena, &sample, "app 1 1.5: %d e:%d:\n" FRAME("f%d"), i, i, i));
        assert_ok(fsvg_buffer_append(&arena, &text, sample));
    }
    assert_ok(FSVG_PUSH(&arena, text, '\0'));
    fsvg_profile profile = test_profile(text.items, &(fsvg_read_options){.metric = "e:999"});
    assert_int_equal(fsvg_shown_metric(&profile)->sum, 999);
    assert_int_equal(profile.metrics.len, 64 + 2);
    assert_int_equal(profile.notes.len, 1);
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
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
        {"time or cycles before it",
         "app 1 1.5: 3 page-faults:\n" FRAME("b") TWO_EVENTS,
         "warning: in: showing the event cycles:u; --event-filter chooses another: page-faults\n"
         "app;a 1\n",
         {.metric = "samples"}},
        {"an event without its modifiers", TWO_EVENTS, "app;a 10\n", {.metric = "cycles"}},
        {"an event as its header spells it",
         "app 1 1.5: 3 cycles:u:\n" FRAME("b") "app 1 1.5: 7 cpu/cycles/P:\n" FRAME("a"),
         "app;a 7\n",
         {.metric = "cpu/cycles/P"}},
        {"another event", TWO_EVENTS, "app;b 3\n", {.metric = "page-faults"}},
        {"its count",
         TWO_EVENTS,
         "app;b 1\n",
         {.metric = "samples", .collapse.event_filter = "page-faults"}},
        {"an event that is not there",
         TWO_EVENTS,
         "in: no sample has the event \"cycles\"; give --event-filter its whole name, as perf "
         "spells it",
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
         "--inline needs perf.data itself; for text, let perf do it, with `perf script --inline`",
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
        {"9 cpu-clock:u", "nanoseconds"},
        {"9 task-clock", "nanoseconds"},
        {"9 cycles:ppp", "cycles"},
        {"9 page-faults/period=20/", "page-faults"},
        {"9 cpu/event=0x3c/", "events"},
        {"9 sched:sched_stat_wait", "events"},
        {"cpu-clock", "samples"},
        {"9 cpu/cycles/P", "cycles"},
        {"9 software/cpu-clock/P", "nanoseconds"},
        {"9 armv8_pmuv3_0/cpu_cycles/", "cycles"},
        {"9 cpu/instructions,period=9/u", "instructions"},
        {"9 cpu-clock/no-inherit/", "nanoseconds"},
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
        cmocka_unit_test(headers_read_as),
        cmocka_unit_test(frames_read_as),
        cmocka_unit_test(layouts_read_as),
        cmocka_unit_test(options_read_as),
        cmocka_unit_test(a_function_is_one_whatever_its_tier),
        cmocka_unit_test(inlined_frames_have_modules),
        cmocka_unit_test(deferred_call_chains_are_joined),
        cmocka_unit_test(waits_are_timed),
        cmocka_unit_test(many_events_take_little_memory),
        cmocka_unit_test(events_have_units),
        cmocka_unit_test(threads_modules_and_times_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
