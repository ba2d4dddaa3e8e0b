#include "base/csv.h"
#include "base/output.h"
#include "read/profile/tables/local_number.h"
#include "tests/support/unit.h"

/* Each field in brackets and each row on a line, or the error's message. */
static const char *rows_of(fsvg_arena *arena, fsvg_str text)
{
    fsvg_error err;
    fsvg_csv csv = {.arena = arena};
    fsvg_output out = fsvg_output_to_memory(arena);
    assert_ok(fsvg_input_from_memory("in", text, &csv.in, &err));
    fsvg_status status;
    while ((status = fsvg_csv_next(&csv, &err)) == FSVG_OK && csv.fields.len) {
        for (size_t i = 0; i < csv.fields.len; i++)
            fsvg_put_format(&out, "[%.*s]", FSVG_SPREAD(csv.fields.items[i]));
        fsvg_put_char(&out, '\n');
    }
    if (status != FSVG_OK)
        fsvg_put(&out, err.message);
    fsvg_input_close(csv.in);
    assert_ok(fsvg_output_text(&out, &text));
    return text.ptr;
}

static void rows_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *name, *input, *want;
    } cases[] = {
        {"commas", "a,b\r\n1,\n", "[a][b]\n[1][]\n"},
        {"semicolons beat commas", "a;1,5\nb;2", "[a][1,5]\n[b][2]\n"},
        {"tabs beat both", "a;b,c\t1\n", "[a;b,c][1]\n"},
        {"the first separator stays", "a,b\nc;d,e\n", "[a][b]\n[c;d][e]\n"},
        {"quoted separators do not count", "\"a;b\",c\n", "[a;b][c]\n"},
        {"doubled quotes", "\"say \"\"hi\"\"\",\"\"\n", "[say \"hi\"][]\n"},
        {"a quote inside a field", "a,5\" disk,b\n", "[a][5\" disk][b]\n"},
        {"an indent before a quote", "  \"a,b\",c\n", "[  a,b][c]\n"},
        {"a field of two lines", "a,\"b\nc\",d\ne,f\n", "[a][b\nc][d]\n[e][f]\n"},
        {"a title and empty rows", "title\n\n,,\na;b\n ; \n", "[title]\n[a][b]\n"},
        {"an open quote", "a,b\nc,\"d\ne\n", "[a][b]\nin:2: a quote opens here and never closes"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(cases); i++)
        test_expect_text(cases[i].name, rows_of(&arena, fsvg_str_of(cases[i].input)),
                         cases[i].want);
    fsvg_arena_free(&arena);
}

static void any_quoted_field_comes_back(void **state)
{
    (void)state;
    static const char alphabet[] = "a,;\t\"\n ";
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        fsvg_arena arena = {0};
        fsvg_output file = fsvg_output_to_memory(&arena), want = fsvg_output_to_memory(&arena);
        fsvg_put(&file, "x,\"");
        fsvg_put(&want, "[x][");
        for (uint64_t left = test_random(&seed, 12); left; left--) {
            char c = alphabet[test_random(&seed, sizeof alphabet - 1)];
            if (c == '"')
                fsvg_put_char(&file, c);
            fsvg_put_char(&file, c);
            fsvg_put_char(&want, c);
        }
        fsvg_put(&file, "\",y\n");
        fsvg_put(&want, "][y]\n");
        fsvg_str file_text, want_text;
        assert_ok(fsvg_output_text(&file, &file_text));
        assert_ok(fsvg_output_text(&want, &want_text));
        test_expect_text(file_text.ptr, rows_of(&arena, file_text), want_text.ptr);
        fsvg_arena_free(&arena);
    }
}

static void local_numbers_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *input;
        fsvg_number_style style;
        const char *want;
    } cases[] = {
        {"2,893,824", FSVG_NUMBER_WHOLE, "2893824"},
        {"1.234", FSVG_NUMBER_WHOLE, "1234"},
        {"1\u00a0234", FSVG_NUMBER_WHOLE, "1234"},
        {"12.0", FSVG_NUMBER_WHOLE, "12"},
        {"4,718.25", FSVG_NUMBER_WHOLE, "refused"},
        {"1,23,456", FSVG_NUMBER_WHOLE, "refused"},
        {"1,234", FSVG_NUMBER_DECIMAL_POINT, "1234"},
        {"1.234", FSVG_NUMBER_DECIMAL_POINT, "1.234"},
        {"0,125", FSVG_NUMBER_DECIMAL_POINT, "0.125"},
        {"18.160,51", FSVG_NUMBER_DECIMAL_POINT, "18160.51"},
        {"1'234.5", FSVG_NUMBER_DECIMAL_POINT, "1234.5"},
        {"1,234", FSVG_NUMBER_DECIMAL_COMMA, "1.234"},
        {"2,5E+03", FSVG_NUMBER_DECIMAL_COMMA, "2500"},
        {"-1", FSVG_NUMBER_DECIMAL_POINT, "refused"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_str text = fsvg_str_of(cases[i].input);
        fsvg_decimal value = {0};
        bool is_read = fsvg_take_local_number(&text, cases[i].style, &value) && !text.len;
        fsvg_short_text got = fsvg_decimal_text(value);
        test_expect_text(cases[i].input, is_read ? got.text : "refused", cases[i].want);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_read_as),
        cmocka_unit_test(any_quoted_field_comes_back),
        cmocka_unit_test(local_numbers_read_as),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
