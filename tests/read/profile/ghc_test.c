#include "tests/support/reader_cases.h"

#define HEADING                                                                                    \
    "\ttotal time  = 0.20 secs (200 ticks @ 1000 us, 1 processor)\n"                               \
    "\ttotal alloc = 1,000,000 bytes\n"                                                            \
    "COST CENTRE MODULE no. entries %time %alloc %time %alloc\n"
#define ESTIMATED                                                                                  \
    "warning: in: Time and bytes are estimated from rounded percentages; +RTS -P or -pj records "  \
    "exact ones.\n"
#define JSON                                                                                       \
    "{\"tick_interval\": 500, \"cost_centres\": [{\"id\": 1, \"label\": \"f\", \"module\": "       \
    "\"M\"}], "

static void reports_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"shares of the total time",
         HEADING "MAIN        MAIN   1 0 12.5 0.0 100.0 100.0\n"
                 " f          M      2 1 87.5 100.0 87.5 100.0\n",
         ESTIMATED "MAIN.MAIN 25000\nMAIN.MAIN;M.f 175000\n"},
        {"a label with a space, and one in another script",
         HEADING "my step     M      1 0 50.0 0.0 100.0 100.0\n"
                 " 一些函数       M      2 1 50.0 0.0 50.0 0.0\n",
         ESTIMATED "M.my step 100000\nM.my step;M.一些函数 100000\n"},
        {"a cut-off row",
         HEADING "f           M      1 0 50.0 0.0 100.0 100.0\n"
                 " g          M      2 1\n",
         ESTIMATED "warning: in:5: skipped 1 line: expected a cost centre, its module and its "
                   "numbers, found \" g          M      2 1\"\n"
                   "M.f 100000\n"},
        {"exact ticks that fall short of the total",
         "total time = 0.01 secs (9 ticks @ 1000 us)\n"
         "COST CENTRE MODULE no. entries %time %alloc %time %alloc ticks bytes\n"
         "f           M      1 0 50.0 0.0 100.0 100.0 4 0\n",
         "warning: in: The cost centres fall short of the total time, so the report may be cut "
         "off.\n"
         "M.f 4000\n"},
        {"JSON with children before the id",
         JSON "\"profile\": {\"children\": [{\"id\": 1, \"ticks\": 2}, {\"ticks\": 1, \"id\": 1}], "
              "\"id\": 1, \"ticks\": 1}}",
         "M.f 500\nM.f;M.f 1500\n"},
        {"JSON with an unknown id", JSON "\"profile\": {\"id\": 9, \"ticks\": 1}}",
         "in: at byte 91: no cost centre has the id 9"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void bytes_on_request(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"shares of the total allocation", HEADING "f           M      1 0 50.0 12.3 100.0 100.0\n",
         ESTIMATED "M.f 123000\n"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), &(fsvg_read_options){.collapse = {.bytes = true}});
}

static void one_metric_at_a_time(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"two", JSON "\"profile\": {\"id\": 1, \"ticks\": 1}}",
         "give only one of --time, --ticks and --bytes"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases),
                      &(fsvg_read_options){.collapse = {.ticks = true, .bytes = true}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_read_as),
        cmocka_unit_test(bytes_on_request),
        cmocka_unit_test(one_metric_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
