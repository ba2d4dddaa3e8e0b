#include "tests/support/unit.h"

#include "render/document/document.h"

static const char *written(fsvg_output *out)
{
    fsvg_str text;
    assert_ok(fsvg_output_text(out, &text));
    return text.ptr;
}

static void a_table_is_written_as(void **state)
{
    (void)state;
    static const fsvg_column columns[] = {
        {"N", FSVG_COLUMN_NUMBER, 0},
        {"Name", FSVG_COLUMN_CODE, 0},
        {"Note", FSVG_COLUMN_TEXT, FSVG_COLUMN_OPTIONAL},
    };
    static const struct {
        const char *name;
        unsigned columns;
        const char *cells[6], *want;
    } cases[] = {
        {"wide characters take two columns",
         0,
         {"1", "解析器", "a", "20", "lex", "b"},
         " N  Name    Note\n 1  解析器  a\n20  lex     b\n"},
        {"combining marks take none",
         0,
         {"1", "cafe\xcc\x81s", "a", "2", "teas", "b"},
         "N  Name   Note\n1  cafe\xcc\x81s  a\n2  teas   b\n"},
        {"an empty optional column goes", 0, {"1", "a", "", "2", "b", ""}, "N  Name\n1  a\n2  b\n"},
        {"it also goes for want of room",
         14,
         {"1", "abcdefghij", "x", "2", "b", "y"},
         "N  Name\n1  abcdefghij\n2  b\n"},
        {"a name loses its middle",
         12,
         {"1", "abcdefghijklmnop", "", "2", "b", ""},
         "N  Name\n1  abcd…mnop\n2  b\n"},
        {"a wide character is never split",
         11,
         {"1", "一二三四五六", "", "2", "b", ""},
         "N  Name\n1  一二…六\n2  b\n"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_arena arena = {0};
        fsvg_output out = fsvg_output_to_memory(&arena);
        out.columns = cases[i].columns;
        fsvg_table table = {
            .arena = &arena, .columns = columns, .column_count = FSVG_COUNT(columns)};
        for (size_t cell = 0; cell < FSVG_COUNT(cases[i].cells); cell++)
            fsvg_table_add(&table, fsvg_str_of(cases[i].cells[cell]));
        fsvg_document document = {.arena = &arena};
        fsvg_document_table(&document, &table);
        assert_ok(fsvg_write_document(&document, FSVG_TEXT, &out));
        test_expect_text(cases[i].name, written(&out), cases[i].want);
        fsvg_arena_free(&arena);
    }
}

static void sentences_wrap_to_the_terminal(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    out.columns = 12;
    fsvg_document document = {.arena = &arena};
    fsvg_document_add(&document, FSVG_BLOCK_ITEM, FSVG_STR("one two 解析 abcdefghijklm"));
    assert_ok(fsvg_write_document(&document, FSVG_TEXT, &out));
    test_expect_text("item", written(&out), "- one two\n  解析\n  abcdefghij\n  klm\n");
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_written_as),
        cmocka_unit_test(sentences_wrap_to_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
