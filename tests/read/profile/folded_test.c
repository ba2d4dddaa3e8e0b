#include "base/output.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct row {
    const char *name, *input, *want;
} row;

static void check_rows(const row *rows, size_t count, const fsvg_read_options *options)
{
    fsvg_arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        const char *got = test_stacks_or_error(&arena, fsvg_str_of(rows[i].input), options);
        test_expect_text(rows[i].name, got, rows[i].want);
    }
    fsvg_arena_free(&arena);
}

static void lines_read_as(void **state)
{
    (void)state;
    static const row rows[] = {
        {"equal stacks merge", "a;b 1\na;b 2\n", "a;b 3\n"},
        {"the last line needs no ending", "a 1\nb 2", "a 1\nb 2\n"},
        {"names keep their spaces", "operator new 7\n", "operator new 7\n"},
        {"marks are part of a name", "a_[k] 1\na 2\n", "a 2\na_[k] 1\n"},
        {"fractions add exactly", "a 0.1\na 0.2\nb 5.\n", "a 0.3\nb 5\n"},
        {"exponents", "a;b 2.5e+06\na;c 1e-03\na;d 1E3\n", "a;b 2500000\na;c 0.001\na;d 1000\n"},
        {"exponents on two sides", "a 1e+02 2e-01\n", "a 100 0.2\n"},
        {"the tenth decimal is rounded", "a 0.0000000015\n", "a 0.000000002\n"},
        {"blanks around the count", "a\t1\nb   2  \r\n  c 3\n", "a 1\nb 2\nc 3\n"},
        {"comments and blank lines", "# n 12\n#\n\n \n#a;b 1\n", "#a;b 1\n"},
        {"an empty stack is the root's", " 9\na 1\n", " 9\na 1\n"},
        {"nameless frames stay", "a;;b 1\n;d 2\n", ";d 2\na;;b 1\n"},
        {"a closing separator goes", "a; 1\na;; 2\na 4\n", "a 7\n"},
        {"a count of 0 is no line", "a 0\nb 1\n", "b 1\n"},
        {"a name that starts another", "a;b 1\na;bc 2\na;b;c 3\na;b 4\n",
         "a;b 5\na;b;c 3\na;bc 2\n"},
        {"whole lines sort bytewise", "a;b;d 1\na;b.c 1\na;b 5\na;b (x) 1\n",
         "a;b (x) 1\na;b 5\na;b.c 1\na;b;d 1\n"},
        {"marks of joined files", "\xEF\xBB\xBFm 1\n\xEF\xBB\xBFm 2\n", "m 3\n"},
        {"two counts on every line", "a;b 1 2\na;b 3 4\nc 5 0\n", "a;b 4 6\nc 5 0\n"},
        {"two counts and odd stacks", " 1 2\na; 3 4\na 5 6\nb 7;b 7 8\nb 7;b 7 1\n",
         " 1 2\na 8 10\nb 7;b 14 9\n"},
        {"one count on any line", "w 7 50\nw 7 1\nx 2\n", "w 7 51\nx 2\n"},
        {"a number in a name", "x2 50\nx2 1\n", "x2 51\n"},
        {"the largest count", "a 9223372036854775807\n", "a 9223372036854775807\n"},
    };
    check_rows(rows, FSVG_COUNT(rows), NULL);
}

static void trouble_is_located(void **state)
{
    (void)state;
#define OVERFLOW "the weights overflow: they add up to more than 9,223,372,036,854,775,807"
    static const row rows[] = {
        {"a stray line", "a 1\nb 4x\n",
         "warning: in:2: skipped 1 line: expected a stack and a count, found \"b 4x\"\na 1\n"},
        {"counts that are not plain", "a;b 1\nb -4\nc 1e\nd .5\ne 1.2.3\n7\n",
         "warning: in:2: skipped 5 lines; at the first, expected a stack and a count, found "
         "\"b -4\"\na;b 1\n"},
        {"a sum too large", "a 9223372036854775807\nb 1\n", "in:2: " OVERFLOW},
        {"a count too large", "a 1\nb 99999999999999999999\n", "in:2: " OVERFLOW},
        {"decimals make room", "a 0.125\nb 100000000000000000\n",
         "warning: in: counts are rounded to 1 decimals, so that their sum fits\n"
         "a 0.1\nb 100000000000000000\n"},
        {"nothing", "\n\n", "in is empty: there are no stacks to read"},
        {"no weight", "a 0\n",
         "in is an empty profile: read as folded, it has no stack with a count above 0"},
        {"old Mac endings", "a 1\rb 2\r",
         "in: its lines end in a carriage return (CR) alone; convert those line endings with "
         "`tr '\\r' '\\n'`"},
    };
    check_rows(rows, FSVG_COUNT(rows), NULL);
}

static void options_force_a_reading(void **state)
{
    (void)state;
    check_rows(&(row){"one count", "w 7 50\nw 7 1\n", "w 7 51\n"}, 1,
               &(fsvg_read_options){.from = "folded"});
    check_rows(&(row){"two counts", "w 7 50\nx 2\n",
                      "warning: in:2: skipped 1 line: expected a stack and two counts, found "
                      "\"x 2\"\nw 7 50\n"},
               1, &(fsvg_read_options){.from = "folded-diff"});
    check_rows(&(row){"strict", "a 1\nb\n", "in:2: expected a stack and a count, found \"b\""}, 1,
               &(fsvg_read_options){.strict = true});
}

static void a_late_line_settles_the_counts(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    for (int i = 0; i < 100000; i++)
        fsvg_put(&out, "worker 7 1\n");
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    assert_string_equal(test_stacks_or_error(&arena, text, NULL), "worker 700000 100000\n");
    fsvg_put(&out, "idle 2\n");
    assert_ok(fsvg_output_text(&out, &text));
    assert_string_equal(test_stacks_or_error(&arena, text, NULL), "idle 2\nworker 7 100000\n");
    fsvg_arena_free(&arena);
}

static void depth_has_a_limit(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_put(&out, "f;");
    for (int i = 1; i < FSVG_MAX_DEPTH; i++)
        fsvg_put(&out, "f;");
    fsvg_put(&out, "f 1\n");
    fsvg_str too_deep;
    assert_ok(fsvg_output_text(&out, &too_deep));
    assert_string_equal(test_stacks_or_error(&arena, too_deep, NULL),
                        "in:1: a stack is deeper than the limit of 1,000,000 frames");
    fsvg_str deepest = fsvg_str_skip(too_deep, 2);
    assert_true(fsvg_str_is(deepest, test_stacks_or_error(&arena, deepest, NULL)));
    fsvg_arena_free(&arena);
}

enum {
    LINES = 200,
    LONGEST = 64,
};

typedef struct line {
    char stack[LONGEST], text[LONGEST + 16];
    unsigned count;
} line;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const line *)a)->text, ((const line *)b)->text);
}

/* The names start each other, which is what misleads a guess or a shared prefix. */
static void random_stack(uint64_t *seed, char *stack)
{
    static const char *const names[] = {"a", "aa", "a b", "a.", "b", "ab", "a!"};
    size_t len = 0;
    for (uint64_t depth = 1 + test_random(seed, 6); depth > 0; depth--)
        len += (size_t)snprintf(stack + len, LONGEST - len, "%s%s",
                                names[test_random(seed, FSVG_COUNT(names))], depth > 1 ? ";" : "");
}

static void random_lines_match_a_plain_count(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 100; round++) {
        uint64_t seed = round;
        fsvg_arena arena = {0};
        fsvg_output input = fsvg_output_to_memory(&arena), want = fsvg_output_to_memory(&arena);
        line lines[LINES] = {0};
        size_t count = 0;
        for (size_t i = 0; i < LINES; i++) {
            random_stack(&seed, lines[count].stack);
            size_t at = 0;
            while (strcmp(lines[at].stack, lines[count].stack) != 0)
                at++;
            count += at == count;
            unsigned added = 1 + (unsigned)test_random(&seed, 90);
            lines[at].count += added;
            fsvg_put_format(&input, "%s %u\n", lines[at].stack, added);
        }
        for (line *l = lines; l < lines + count; l++) {
            char stack[LONGEST];
            memcpy(stack, l->stack, sizeof stack);
            snprintf(l->text, sizeof l->text, "%s %u\n", stack, l->count);
        }
        qsort(lines, count, sizeof *lines, by_text);
        fsvg_output sorted = fsvg_output_to_memory(&arena); /* which is read another way */
        for (size_t i = 0; i < count; i++) {
            static const char *const fillers[] = {"", "", "", "\n", "# note\n", " 0\n", "a;b 0\n"};
            fsvg_put(&want, lines[i].text);
            fsvg_put(&sorted, lines[i].text);
            fsvg_put(&sorted, fillers[test_random(&seed, FSVG_COUNT(fillers))]);
        }

        fsvg_str input_text, sorted_text, want_text;
        assert_ok(fsvg_output_text(&sorted, &sorted_text));
        assert_ok(fsvg_output_text(&input, &input_text));
        assert_ok(fsvg_output_text(&want, &want_text));
        assert_string_equal(test_stacks_or_error(&arena, input_text, NULL), want_text.ptr);
        assert_string_equal(test_stacks_or_error(&arena, sorted_text, NULL), want_text.ptr);
        fsvg_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_read_as),
        cmocka_unit_test(trouble_is_located),
        cmocka_unit_test(options_force_a_reading),
        cmocka_unit_test(a_late_line_settles_the_counts),
        cmocka_unit_test(depth_has_a_limit),
        cmocka_unit_test(random_lines_match_a_plain_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
