#include "tests/support/reader_cases.h"

#define TABLE "<trace-query-result><node>\n"
#define END "</node></trace-query-result>"

static void tables_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"a tagged backtrace around a plain one",
         TABLE "<row><weight id='1'>5</weight><tagged-backtrace id='2'><backtrace id='3'><frame "
               "id='4' name='f'/></backtrace><uint64>1</uint64></tagged-backtrace></row>\n"
               "<row><weight ref='1'/><tagged-backtrace ref='2'/></row>\n"
               "<row><weight ref='1'/><tagged-backtrace id='5'><backtrace "
               "ref='3'/></tagged-backtrace></row>" END,
         "f 15\n"},
        {"a row with no stack counts",
         TABLE "<row><weight>5</weight><backtrace><frame name='f'/></backtrace></row>\n"
               "<row><weight>2</weight><sentinel/></row>" END,
         " 2\nf 5\n"},
        {"cycles, and a frame with no name",
         TABLE "<row><cycle-weight>900</cycle-weight><backtrace><frame "
               "addr='0x1f'/></backtrace></row>" END,
         "0x1f 900\n"},
        {"a reference to nothing", TABLE "<row><backtrace ref='7'/></row>" END,
         "in:2: ref=\"7\" names no earlier element of the same kind"},
        {"a reference to another kind",
         TABLE "<row><weight id='1'>5</weight><backtrace ref='1'/></row>" END,
         "in:2: ref=\"1\" names no earlier element of the same kind"},
        {"a bad weight", TABLE "<row><weight>-5</weight></row>" END,
         "in:2: expected a time or a weight, found \"-5\""},
        {"another table", TABLE "<row><sample-time>5</sample-time></row>" END,
         "in:2: no row has frames; with Xcode 14.3 or later, export the time-profile table: "
         "xctrace export --input NAME.trace --xpath "
         "'/trace-toc/run/data/table[@schema=\"time-profile\"]'"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_read_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
