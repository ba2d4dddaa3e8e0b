#include "read/profile/call_graph/call_graph.h"
#include "tests/support/unit.h"

#define ESTIMATE                                                                                   \
    "warning: in: Callgrind records calls, not stacks: each function's costs are exact, but the "  \
    "tree is an estimate.\n"
#define CALL(name, cost) "cfn=" name "\ncalls=1 1\n1 " #cost "\n"
#define FN(name, cost) "fn=" name "\n1 " #cost "\n"

static void files_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *name, *input, *want;
        fsvg_read_options options;
    } cases[] = {
        {"no calls", "events: Ir\n" FN("a", 1) FN("b", 2) FN("a", 4), "a 5\nb 2\n", {0}},
        {"a callee's callees are shared in proportion",
         "events: Ir\n" FN("a", 1) CALL("c", 30) FN("b", 2) CALL("c", 10) FN("c", 8) CALL("d", 32)
             FN("d", 32),
         ESTIMATE "a 1\na;c 6\na;c;d 24\nb 2\nb;c 2\nb;c;d 8\n",
         {0}},
        {"a cycle keeps its inclusive costs",
         "events: Ir\n" FN("main", 1) CALL("a", 9) FN("a", 5) CALL("b", 7) FN("b", 4) CALL("a", 3),
         ESTIMATE "main 1\nmain;a 2\nmain;a;b 4\nmain;a;b;a 3\n",
         {0}},
        {"a function that is also a root",
         "events: Ir\n" FN("a", 1) CALL("b", 2) FN("b", 5),
         ESTIMATE "a 1\na;b 2\nb 3\n",
         {0}},
        {"three tables of abbreviations",
         "events: Ir\nob=(1) app\nfl=(1) a.c\n" FN("(1) (below main)", 1)
             CALL("(2) b", 2) "fl=(1)\n" FN("(2)", 2),
         ESTIMATE "(below main) 1\n(below main);b 2\n",
         {0}},
        {"a call that leaves out its file",
         "events: Ir\nfl=a.c\n" FN("a", 1) CALL("b", 2) "fl=b.c\n" FN("b", 2),
         ESTIMATE "a 1\na;b 2\n",
         {0}},
        {"namesakes stay apart",
         "events: Ir\nfl=a.c\n" FN("a", 0) CALL("f", 1) FN("f", 1) "fl=b.c\n" FN("b", 0)
             CALL("f", 2) FN("f", 0) CALL("g", 2) FN("g", 2),
         ESTIMATE "a;f 1\nb;f;g 2\n",
         {0}},
        {"positions and jumps",
         "positions: instr line\nevents: Ir Dr\nfn=a\n0x40 7 1 2\n+2 * 1\njump=1 0x40 7\n* * \n-2 "
         "+1 0 0x10\n",
         "a 18\n",
         {.metric = "Dr"}},
        {"--lines",
         "events: Ir\nfn=a\n7 1\n+2 2\ncfn=b\ncalls=1 20\n* 4\nfn=b\n20 4\n",
         ESTIMATE "a:7 1\na:9 2\na:9;b:20 4\n",
         {.lines = true}},
        {"parts add up, by the names of their events",
         "part: 1\nthread: 1\nevents: Ir Dr\nfn=(1) a\n1 1 2\npart: 2\nthread: 2\nevents: Dr "
         "Ir\nfn=(1)\n1 4 8\n",
         "a 9\n",
         {0}},
        {"Xdebug's ticks", "events: Time_(10ns) Memory_(bytes)\nfn=a\n1 3 -8\n", "a 30\n", {0}},
        {"Valgrind's levels",
         "creator: callgrind-3.19.0\nevents: Ir\n" FN("a'2", 1) FN("a'main", 2) "totals: 3\n",
         "a 3\n",
         {0}},
        {"contexts made of abbreviations",
         "creator: callgrind-3.19.0\nevents: Ir\nfn=(2) a\nfn=(4) b\nfn=(5) b'2\n" FN(
             "(6) (4)'(2)", 1) FN("(8) (5)'(4)'(2)", 2) "totals: 3\n",
         "b 3\n",
         {0}},
        {"the first event with costs is shown",
         "events: curB totB totBk\nfn=a\n1 0 272 1\n",
         "a 272\n",
         {0}},
        {"no totals from Valgrind",
         "creator: callgrind-3.19.0\nevents: Ir\n" FN("a", 1),
         "warning: in: The callgrind file ends before its totals, so it was cut short and costs "
         "are missing.\na 1\n",
         {0}},
        {"an undefined name",
         "events: Ir\nfn=(3)\n",
         "in:2: the name (3) is used before it is defined",
         {0}},
        {"an undefined object", "events: Ir\nob=(8)\n" FN("a", 1), "a 1\n", {0}},
        {"a cost that may be cut",
         "events: Ir\nfn=a\n1 12",
         "warning: in: ends within a line, so it may have been cut short\n"
         "a 12\n",
         {0}},
        {"a dump with no costs is not folded stacks",
         "pid: 7\npart: 2\nevents: Ir\nsummary: 0\n\ntotals: 0\n",
         "in is an empty profile: read as callgrind, it has no stack with a count above 0",
         {0}},
        {"a bad cost", "events: Ir\nfn=a\n1 4x\n", "in:3: expected a cost, found \"4x\"", {0}},
        {"a call without its cost",
         "events: Ir\nfn=a\ncfn=b\ncalls=1 1\nfn=b\n",
         "in:5: expected the cost of a call, found \"fn=b\"",
         {0}},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++)
        test_expect_text(
            cases[i].name,
            test_stacks_or_error(&arena, fsvg_str_of(cases[i].input), &cases[i].options),
            cases[i].want);
    fsvg_arena_free(&arena);
}

enum {
    FUNCTIONS = 40,
    NODES = 2 * FUNCTIONS, /* each function, and then its re-entries, as Valgrind has them */
    SAMPLES = 400,
    SITES = NODES * (NODES + 1),
};

/* The graph of some random stacks, and their true costs. Function `i` has frame `i + 1`. */
typedef struct recording {
    fsvg_cost_site sites[SITES];
    fsvg_level levels[NODES];
    int64_t costs[SITES];
    int64_t self[FUNCTIONS], total[FUNCTIONS];
    bool is_reentered[FUNCTIONS];
} recording;

/* The first `hubs` functions may be re-entered; with none, calls only go to later functions. */
static void record_stack(uint64_t *seed, size_t hubs, recording *truth)
{
    int64_t cost = 1 + (int64_t)test_random(seed, (uint64_t)1 << test_random(seed, 30));
    bool is_on_stack[FUNCTIONS] = {true};
    size_t caller = 0;
    truth->total[0] += cost;
    while (test_random(seed, 12) != 0) {
        size_t callee = hubs == 0              ? caller + 1 + test_random(seed, 5)
                        : test_random(seed, 2) ? 1 + test_random(seed, hubs)
                                               : 1 + test_random(seed, FUNCTIONS - 1);
        if (callee >= FUNCTIONS || (is_on_stack[callee] && callee > hubs))
            break;
        size_t node = callee + (is_on_stack[callee] ? FUNCTIONS : 0);
        truth->is_reentered[callee] |= is_on_stack[callee];
        truth->total[callee] += is_on_stack[callee] ? 0 : cost;
        truth->costs[node * NODES + caller] += cost;
        is_on_stack[callee] = true;
        caller = node;
    }
    truth->costs[SITES - NODES + caller] += cost;
    truth->self[caller % FUNCTIONS] += cost;
}

static void record_stacks(uint64_t seed, size_t hubs, recording *truth)
{
    *truth = (recording){0};
    for (uint32_t i = 0; i < SITES; i++) {
        uint32_t node = i % NODES, callee = i / NODES == NODES ? FSVG_NONE : i / NODES;
        truth->sites[i] = (fsvg_cost_site){node, callee, {.frame = node % FUNCTIONS + 1}};
        truth->levels[node] = (fsvg_level){node % FUNCTIONS, node >= FUNCTIONS};
    }
    for (size_t i = 0; i < SAMPLES; i++)
        record_stack(&seed, hubs, truth);
}

/* Fills in the costs of `got`, and returns the number of stacks. */
static size_t estimate(recording *truth, size_t budget, recording *got)
{
    fsvg_profile profile;
    uint32_t id;
    assert_ok(fsvg_profile_init(&profile));
    for (int i = 0; i < FUNCTIONS; i++) {
        fsvg_frame_text text = {0};
        assert_ok(fsvg_arena_print(&profile.arena, &text.name, "f%d", i));
        assert_ok(fsvg_profile_frame(&profile, &text, &id));
    }
    assert_ok(fsvg_profile_metric(&profile, FSVG_STR("Ir"), FSVG_STR("events"), &id));
    fsvg_int64s costs = {truth->costs, SITES, SITES};
    fsvg_call_graph graph = {NODES, truth->sites, SITES, &costs, truth->levels};
    fsvg_reader reader = {.profile = &profile, .warnings = &(fsvg_warnings){0}};
    assert_ok(fsvg_input_from_memory("in", FSVG_STR(""), &reader.in, &(fsvg_error){0}));
    assert_ok(fsvg_estimate_stacks(&reader, &graph, id, FSVG_NO_LABELS, budget));
    fsvg_input_close(reader.in);

    *got = (recording){0};
    const uint32_t *frames = profile.stacks.frame.items;
    for (size_t i = 0; i < profile.samples.len; i++) {
        int64_t cost = fsvg_sample_weight(fsvg_shown_metric(&profile), i);
        uint32_t stack = profile.samples.items[i].stack;
        bool is_counted[FUNCTIONS + 2] = {[FUNCTIONS + 1] = true};
        got->self[frames[stack] - 1] += cost;
        for (; stack != FSVG_ROOT; stack = profile.stacks.parent.items[stack]) {
            if (!is_counted[frames[stack]])
                got->total[frames[stack] - 1] += cost;
            is_counted[frames[stack]] = true;
        }
    }
    size_t count = profile.stacks.parent.len;
    fsvg_profile_release(&profile);
    return count;
}

static void costs_survive_the_estimate(void **state)
{
    (void)state;
    static recording truth;
    static recording got;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        record_stacks(seed, seed % 4 * 3, &truth);
        estimate(&truth, SIZE_MAX, &got);
        assert_memory_equal(got.self, truth.self, sizeof got.self);
        for (size_t i = 0; i < FUNCTIONS; i++)
            if (!truth.is_reentered[i])
                assert_int_equal(got.total[i], truth.total[i]);
    }
}

static void a_budget_costs_callers_but_no_self_cost(void **state)
{
    (void)state;
    static recording truth;
    static recording got;
    record_stacks(7, 9, &truth);
    size_t unbounded = estimate(&truth, SIZE_MAX, &got);
    assert_true(estimate(&truth, 100, &got) < unbounded);
    assert_memory_equal(got.self, truth.self, sizeof got.self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_as),
        cmocka_unit_test(costs_survive_the_estimate),
        cmocka_unit_test(a_budget_costs_callers_but_no_self_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
