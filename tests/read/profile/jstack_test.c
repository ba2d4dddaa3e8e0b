#include "tests/support/reader_cases.h"

#define RUNNABLE "   java.lang.Thread.State: RUNNABLE\n"
#define WAITING "   java.lang.Thread.State: WAITING (parking)\n"

static void dumps_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"quotes and # in a thread name",
         "\"a \"b\" #1\" #7 prio=5 runnable\n" RUNNABLE "\tat A.f(A.java:1)\n",
         "a \"b\" #1;A.f 1\n"},
        {"module and class loader prefixes",
         "\"t\" #1\n" RUNNABLE "\tat java.base@17/java.io.F.read(Native Method)\n"
         "\tat app//x.A.f(A.java:1)\n",
         "t;x.A.f;java.io.F.read 1\n"},
        {"lambdas lose their address",
         "\"t\" #1\n" RUNNABLE "\tat A$$Lambda/0x00007f01.run(Unknown Source)\n"
         "\tat A$$Lambda$2/183264.run(Unknown Source)\n",
         "t;A$$Lambda$2.run;A$$Lambda.run 1\n"},
        {"the management API",
         "\"t\" Id=1 RUNNABLE\n"
         "\tat A.f(A.java:1)\n"
         "\n"
         "\"u\" Id=2 BLOCKED on x owned by \"t\" Id=1\n"
         "\tat A.g(A.java:2)\n",
         "warning: in: Left out 1 stack of threads that were not runnable; --group-by state shows "
         "them.\n"
         "t;A.f 1\n"},
        {"a deadlock report repeats stacks",
         "\"t\" #1\n" RUNNABLE "\tat A.f(A.java:1)\n"
         "\n"
         "Found one Java-level deadlock:\n"
         "\"t\":\n"
         "\tat A.f(A.java:1)\n",
         "t;A.f 1\n"},
        {"an exception in the same log",
         "\"t\" #1\n" RUNNABLE "\tat A.f(A.java:1)\n"
         "\n"
         "java.io.IOException: no\n"
         "\tat B.g(B.java:1)\n",
         "t;A.f 1\n"},
        {"a virtual thread runs on top of its carrier",
         "\"t\" #1\n"
         "   Carrying virtual thread #26\n"
         "\tat C.enter(C.java:1)\n"
         "\tat C.run(C.java:1)\n"
         "   Mounted virtual thread #26\n"
         "\tat A.g(A.java:1)\n"
         "\tat A.f(A.java:1)\n"
         "\"u\" #2\n" RUNNABLE "\tat A.g(A.java:1)\n\tat A.f(A.java:1)\n",
         "t;C.run;C.enter;A.f;A.g 1\nu;A.f;A.g 1\n"},
        {"Thread.dump_to_file",
         "77\n2025-10-01T10:00:00.5Z\n25.0.2\n\n"
         "#26 \"\" virtual RUNNABLE 2025-10-01T10:00:00.6Z\n"
         "    at A.f(A.java:1)\n"
         "    - locked <A@7de26db8>\n"
         "    at java.base/java.lang.VirtualThread.run(VirtualThread.java:456)\n",
         "(unnamed);java.lang.VirtualThread.run;A.f 1\n"},
        {"a program that hangs", "\"t\" #1\n" WAITING "\tat A.f(A.java:1)\n",
         "warning: in: No thread was runnable, so the others are shown.\n"
         "t;A.f 1\n"},
        {"a cut-off dump", "\"t\" #1 nid=0x1\n" RUNNABLE "\tat A.f(A.java:1)\n",
         "warning: in: The last dump has no end, so threads or frames may be missing.\n"
         "t;A.f 1\n"},
        {"a cut-off frame", "\"t\" #1\n" RUNNABLE "\tat A.f(A.java:1)\n\tat A.ma",
         "warning: in:4: skipped 1 line: expected a frame such as \"at Shop.main(Shop.java:12)\", "
         "found \"at A.ma\"\n"
         "t;A.f 1\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void lines_split_functions_on_request(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"where known",
         "\"t\" #1\n" RUNNABLE "\tat A.g(Native Method)\n"
         "\tat A.f(java.base@17/A.java:12)\n",
         "t;A.f:12;A.g 1\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), &(fsvg_read_options){.lines = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dumps_read_as),
        cmocka_unit_test(lines_split_functions_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
