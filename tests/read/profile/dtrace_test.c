#include "tests/support/reader_cases.h"

#define F "              "
#define CUT "warning: in: ends within a line, so it may have been cut short\n"

static void stacks_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"offsets go and equal stacks merge",
         F "a`f+0x1\n" F "a`main+0x2\n" F "3\n\n" F "a`f+0x9\n" F "a`main+0x2\n" F "4\n",
         "a`main;a`f 7\n"},
        {"a blank line joins kernel and user stacks", F "k`read\n\n" F "a`main\n" F "2\n",
         "a`main;k`read 2\n"},
        {"CRLF and a title", "My profile\r\n\r\n" F "a`f\r\n" F "2\r\n", "a`f 2\n"},
        {"a probe that fires again",
         "CPU ID FUNCTION:NAME\n  0  7  :tick-1s\n" F "a`f\n" F "1\n 12  7  :tick-1s\n" F "a`f\n" F
         "1\n",
         "a`f 2\n"},
        {"an empty stack counts", F "a`f\n" F "1\n\n" F "5\n", " 5\na`f 1\n"},
        {"a key before the stack", "  bash\n" F "a`f\n" F "1\n", "bash;a`f 1\n"},
        {"a key after the stack", F "a`f\n  bash        6\n", "bash;a`f 6\n"},
        {"C++ arguments go, templates stay", F "a`V<int>::at(int) const+0x4\n" F "1\n",
         "a`V<int>::at 1\n"},
        {"operators are not offsets or inlining",
         F "a`P::operator->()+0x4\n" F "a`P::operator++0x5b\n" F "1\n",
         "a`P::operator+;a`P::operator-> 1\n"},
        {"inlined Java methods", F "Lx/A;::f->Lx/B;::g\n" F "a`main\n" F "1\n",
         "a`main;x/A:::f;x/B:::g_[i] 1\n"},
        {"a lost count is located", F "a`f\n" F "1\n" F "a`g\n",
         "warning: in:3: skipped 1 line: expected a count after the last stack, found \"\"\n"
         "a`f 1\n"},
        {"a count that may be cut", F "a`f\n" F "12", CUT "a`f 12\n"},
        {"a stray line is located", F "a`f\n" F "1\noops\n",
         "warning: in:3: skipped 1 line: expected an indented frame or count, found \"oops\"\n"
         "a`f 1\n"},
        {"folded DTrace stacks are not taken for it", "a`main;a`f 2\n  a`main 1\n",
         "a`main 1\na`main;a`f 2\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void offsets_stay_on_request(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"but not the leaf's", F "a`f+0x1\n" F "a`main+0x2\n" F "3\n", "a`main+0x2;a`f 3\n"},
        {"in bpftrace too", "@[\n    f+1\n    main+2\n]: 3\n", "main+2;f+1 3\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases),
                      &(fsvg_read_options){.collapse = {.include_offset = true}});
}

static void modules_go_on_request(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"one frame", F "a`f+0x1\n" F "3\n", "f 3\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases),
                      &(fsvg_read_options){.collapse = {.no_modules = true}});
}

static void bpftrace_maps_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"one stack", "Attaching 1 probe...\n@[\n    f+1\n    main+2\n]: 3\n", "main;f 3\n"},
        {"a key before the stack", "@[sh, \n    f+1\n]: 3\n", "sh;f 3\n"},
        {"an empty stack counts", "@[]: 2\n@[, sh]: 4\n@[\n    f+1\n]: 3\n", " 2\nf 3\nsh 4\n"},
        {"the user stack may come first",
         "@[\n"
         "    main+1\n"
         ", \n"
         "    vfs_read+1\n"
         "    entry_SYSCALL_64+2\n"
         "]: 1\n",
         "main;entry_SYSCALL_64;vfs_read 1\n"},
        {"perf mode",
         "@[\n"
         "\t7f2a1c read+18 (/lib/libc.so.6)\n"
         "\tffffffff81 do_it+3\n"
         "]: 1\n",
         "do_it;read 1\n"},
        {"C++ arguments go", "@[\n    A::f(int, char)+18\n]: 1\n", "A::f 1\n"},
        {"maps without stacks are not added", "@t[12]: 900\n@[\n    f+1\n]: 3\n@n: 5\n", "f 3\n"},
        {"a second map is another metric", "@a[\n    f+1\n]: 3\n@b[\n    g+1\n]: 4\n", "f 3\n"},
        {"a histogram is not a count", "@[\n    f+1\n]: 3\n@[\n    g+1\n]: \n[4, 8) 1 |@@|\n",
         "warning: in:6: skipped 1 line: expected a count or a sum after the stack, found \"]: \"\n"
         "f 3\n"},
        {"a count that may be cut", "@[\n    f+1\n]: 12", CUT "f 12\n"},
        {"debug information",
         "@[\n"
         "        [inlined] g+0@/src/a.h:7\n"
         "        f+12@/go/pkg/x@v1.2/a.go:40\n"
         "        main+3@a.c:9\n"
         "        puts@plt+4\n"
         "]: 2\n",
         "puts@plt;main;f;g 2\n"},
        {"inlined in perf mode", "@[\n\t7f2a1c g+0 (inlined)\n\t7f2a1c f+8 (/bin/a)\n]: 1\n",
         "f;g 1\n"},
        {"a cut-off entry", "@[\n    f+1\n]: 3\n@[\n    g+1\n",
         "warning: in:5: skipped 1 line: expected \"]: COUNT\" after the last stack, found \"\"\n"
         "f 3\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void a_named_map_is_also_samples(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"the first", "@cpu[\n    f+1\n]: 3\n@io[\n    g+1\n]: 4\n", "f 3\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), &(fsvg_read_options){.metric = "samples"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_read_as),
        cmocka_unit_test(offsets_stay_on_request),
        cmocka_unit_test(modules_go_on_request),
        cmocka_unit_test(bpftrace_maps_read_as),
        cmocka_unit_test(a_named_map_is_also_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
