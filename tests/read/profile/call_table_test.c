#include "tests/support/reader_cases.h"

#define VTUNE "Function Stack,CPU Time:Self,Module\n"
#define STUDIO "Level,Function Name,Inclusive Samples\n"
#define WEIGHTS "Weight\tSelf Weight\t\tSymbol Name\n"
#define SHORT(percent)                                                                             \
    "warning: in: The rows add up to only " percent                                                \
    "% of the table's total: it was cut short, or some rows were collapsed or hidden.\n"

static void vtune_reads_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"warnings before the header",
         "war:Column filter is ON.\n" VTUNE "Total,0.0,[Unknown]\n f,0.5,a\n", "a`f 0.5\n"},
        {"other columns, in another order",
         "Function Stack\tCPU Time:Total\tModule\tCPU Time:Self\n"
         "f\t100\ta\t1.250\n"
         " g\t20\ta\t0.25\n",
         "a`f 1.25\na`f;a`g 0.25\n"},
        {"saved by a German spreadsheet",
         "function stack;cpu time:self;module\r\n"
         "f;1,250;a\r\n"
         "\" g;h\";1E-05;a\r\n",
         "a`f 1.25\na`f;a`g:h 0.00001\n"},
        {"a bad time is located", VTUNE "f,1,a\n g,soon,a\n",
         "warning: in:3: skipped 1 line: expected a function and its numbers, found \" g,soon,a\"\n"
         "a`f 1\n"},
        {"a cut-off row", VTUNE "f,1,a\n g,0.2",
         "warning: in:3: skipped 1 line: expected a function and its numbers, found \" g,0.2\"\n"
         "a`f 1\n"},
        {"a module that may be cut", VTUNE "f,1,ker",
         "warning: in: ends within a line, so it may have been cut short\n"
         "ker`f 1\n"},
        {"spaces in titles, and units",
         "Function Stack,CPU Time: Total,CPU Time: Self\nf,100.0%,250ms\n", "f 0.25\n"},
        {"no column of self times", "Function Stack,CPU Time:Total\nf,1\n",
         "in:1: expected a column such as \"CPU Time:Self\"; export with -column=\"CPU "
         "Time:Self\",\"Module\""},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void visual_studio_reads_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"totals leave the rest to the caller",
         STUDIO "0,\"a.exe\",\"1,000\"\n"
                "1,\"f\",\"1,000\"\n"
                "2,\"g\",400\n"
                "1,\"h\",0\n",
         "f 600\nf;g 400\n"},
        {"points between thousands", STUDIO "0,a.exe,1.000\n1,f,1.000\n", "f 1000\n"},
        {"time comes before calls",
         "Level,Function Name,Number of Calls,Elapsed Exclusive Time %\n"
         "1,f,900,\"2,50\"\n",
         "f 2.5\n"},
        {"copied from the CPU Usage tool",
         "\"Function Name\",\"Total CPU [unit, %]\",\"Self CPU [unit, %]\",\"Module\"\n"
         "\"+ a (PID: 7)\",\"9 (100.00%)\",\"0 (0.00%)\",\"a\"\n"
         "\"| + f\",\"9 (100.00%)\",\"2 (22.22%)\",\"a\"\n"
         "\"|| - g\",\"7 (77.78%)\",\"7 (77.78%)\",\"a\"\n",
         "f 2\nf;g 7\n"},
        {"a collapsed row",
         "Function Name\tTotal CPU (ms)\tSelf CPU (ms)\n"
         "+ f\t10\t2\n"
         "| + g\t8\t4",
         SHORT("60") "f 2\nf;g 4\n"},
        {"a bad level is located", STUDIO "1,f,3\nx,g,1\n",
         "warning: in:3: skipped 1 line: expected a level in the call tree, found \"x,g,1\"\n"
         "f 3\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void instruments_reads_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"every unit of time",
         WEIGHTS "2 min  100%\t1.50 min\t \tf\n"
                 "30 s  25%\t29.50 s\t \t g\n"
                 "1 ms  0%\t250.00 µs\t \t h\n",
         "f 90000\nf;g 29500\nf;h 0.25\n"},
        {"a copy that lacks its last rows", WEIGHTS "4 s  100%\t1 s\t \tf\n3 s  75%\t1 s\t \t g",
         SHORT("50") "f 1000\nf;g 1000\n"},
        {"a thread's id in brackets",
         WEIGHTS "1 s  100%\t0 s\t \ta (7)\n"
                 "1 s  100%\t0 s\t \t Main Thread (0x2a)\n"
                 "1 s  100%\t1 s\t \t  f\n",
         "f 1000\n"},
        {"decimal commas", WEIGHTS "1,25 s  100,0 %\t1,25 s\t \tf\n", "f 1250\n"},
        {"cycles",
         WEIGHTS "2.50 Gc  100.0%\t500.00 Mc\t \tf\n"
                 "2.00 Gc  80.0%\t2.00 Gc\t \t g\n"
                 "2.00 Gc  80.0%\t-\t \t  h\n",
         "f 500000000\nf;g 2000000000\n"},
        {"bytes, with rounded children that pass their parent",
         "Bytes Used\tCount\t\tSymbol Name\n"
         " 1.00 MB  100.0%\t3\t \tf\n"
         " 1.00 MB  99.9%\t2\t \t g\n"
         " 48 Bytes  0.0%\t1\t \t h\n",
         "f;g 1048576\nf;h 48\n"},
        {"an unknown unit is located", WEIGHTS "1 s  50%\t1 s\t \tf\n1 s  50%\t1 fortnight\t \tg\n",
         "warning: in:3: skipped 1 line: expected a function and its numbers, found \"1 s  50%\t1 "
         "fortnight\t \tg\"\n"
         "f 1000\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void sample_reads_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"callers keep what their callees leave",
         "Call graph:\n"
         "    5 Thread_1\n"
         "      5 f  (in a) + 1  [0x1]\n"
         "        3 g  (in libz.dylib) + 1  [0x2]\n"
         "Binary Images:\n",
         "Thread_1;a`f 2\nThread_1;a`f;libz`g 3\n"},
        {"two reports in one file",
         "Call graph:\n"
         " 1 f  (in a)\n"
         "Binary Images:\n"
         " 0x1 - 0x2 a\n"
         "Call graph:\n"
         " 2 f  (in a)\n"
         "Binary Images:\n",
         "a`f 3\n"},
        {"a cut-off report", "Call graph:\n 1 f  (in a)\n",
         "warning: in: The report ends inside its call graph, so some of it may be missing.\n"
         "a`f 1\n"},
        {"no call graph", "Analysis of sampling a (pid 1) every 1 millisecond\n",
         "in:1: expected a line \"Call graph:\""},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vtune_reads_as),
        cmocka_unit_test(visual_studio_reads_as),
        cmocka_unit_test(instruments_reads_as),
        cmocka_unit_test(sample_reads_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
