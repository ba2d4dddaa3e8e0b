#include "tests/support/reader_cases.h"

#define ROOT                                                                                       \
    "<svg>\n"                                                                                      \
    "<g><title>all (100 samples, 100%)</title><rect x='0' width='10' y='50'/></g>\n"
#define OURS "<svg data-flamesvg='1' data-unit='samples' data-scale='1' data-kind='flame'>"

static void boxes_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"a flame graph",
         ROOT "<g><title>g (30 samples, 30.00%)</title><rect x='6' width='3' y='30'/></g>\n"
              "<g><title>a (60 samples, 60.00%)</title><rect x='0' width='6' y='40'/></g>\n"
              "<g><title>b (40 samples, 40.00%)</title><rect x='6' width='4' y='40'/></g>\n"
              "</svg>",
         "a 60\nb 10\nb;g 30\n"},
        {"an icicle graph with a function named all",
         ROOT "<g><title>all (100 samples, 100.00%)</title><rect x='0' width='10' y='60'/></g>\n"
              "</svg>",
         "all 100\n"},
        {"a linked frame, with counts in its name",
         ROOT "<a><title>f (2 args, x) (100 samples, 100.00%)</title><rect x='0' width='10' "
              "y='40'/></a>\n"
              "</svg>",
         "f (2 args, x) 100\n"},
        {"slivers on one edge",
         ROOT "<g><title>a (1 samples, 1.00%)</title><rect x='5' width='0' y='40'/></g>\n"
              "<g><title>b (1 samples, 1.00%)</title><rect x='5' width='0' y='40'/></g>\n"
              "<g><title>c (1 samples, 1.00%)</title><rect x='5' width='0' y='30'/></g>\n"
              "<g><title>d (1 samples, 1.00%)</title><rect x='5' width='0' y='30'/></g>\n"
              "</svg>",
         "warning: in: Frames that were drawn with no width may be under a neighbour of their "
         "caller.\n"
         " 98\na;c 1\nb;d 1\n"},
        {"the first flame graphs",
         "<svg><rect x='0' width='9' y='9' onmouseover=\"s('all samples (9 samples, 100%)')\"/>"
         "<rect x='0' width='4' y='5' onmouseover=\"s('f (4 samples, 44.44%)')\"/></svg>",
         " 5\nf 4\n"},
        {"a differential graph",
         ROOT
         "<g><title>f (100 samples, 100.00%; +25.00%)</title><rect x='0' width='10' y='40'/></g>\n"
         "</svg>",
         "warning: in: The earlier profile is estimated from the picture's rounded changes, and "
         "lacks the stacks that vanished.\n"
         "f 75 100\n"},
        {"a tooltip that was replaced",
         ROOT "<g><title>click me</title><rect x='0' width='10' y='40'/></g>\n"
              "</svg>",
         "warning: in: Left out 1 box with no count in the tooltip or no parent.\n"
         " 100\n"},
        {"a logo", "<svg><rect x='1' y='1' width='5'/></svg>",
         "in: this SVG is not a flame graph from flamesvg, flamegraph.pl or inferno: it has no "
         "frame like \"all (120 samples, 100%)\""},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

static void our_pictures_read_as(void **state)
{
    (void)state;
    static const test_reader_case cases[] = {
        {"a frame with no name", OURS "<svg data-r='0 55'><rect/><rect data-n='f'/></svg></svg>",
         "in:1: a frame has lost its <title>"},
        {"names from titles or attributes",
         OURS "<svg data-r='0 55'><rect data-n=''/><rect><title>f (x) (5.5 "
              "samples)</title></rect></svg>\n"
              "<svg data-r='2 20'><rect data-n='g'/><rect data-w='15' data-n='h'/></svg></svg>",
         "f (x) 3.5\nf (x);g 0.5\nf (x);g;h 1.5\n"},
        {"a bad weight", OURS "<svg data-r='0 x'/></svg>",
         "in:1: expected a depth or a weight, found \"x\""},
        {"a newer version", "<svg data-flamesvg='2'/>",
         "in:1: a newer flamesvg drew this (picture version 2); upgrade"},
    };
    test_reader_cases(cases, FSVG_COUNT(cases), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_read_as),
        cmocka_unit_test(our_pictures_read_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
