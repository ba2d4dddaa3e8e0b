#include "render/escape.h"
#include "render/json.h"
#include "tests/support/unit.h"

#define BAD "\xEF\xBF\xBD"

static void put_table_code(fsvg_output *out, fsvg_str text)
{
    fsvg_put_markdown_code(out, text, true);
}

static void names_stay_text(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        void (*put)(fsvg_output *, fsvg_str);
        const char *input, *want;
    } rows[] = {
        {"markup", fsvg_put_xml, "<a b='&\">", "&lt;a b=&#39;&amp;&quot;&gt;"},
        {"what XML cannot hold", fsvg_put_xml, "\x01\xFF\xEF\xBF\xBF\xC3\xA9",
         BAD BAD BAD "\xC3\xA9"},
        {"the end of a comment", fsvg_put_xml_comment, "a-b & --> -", "a-b & - -&gt; - "},
        {"the end of a script", fsvg_put_json_string, "</script>\"\\\n\xE2\x80\xA8",
         "\"\\u003c/script>\\\"\\\\\\u000a\\u2028\""},
        {"terminal sequences", fsvg_put_terminal, "\033[2J\n\xC2\x9B", BAD "[2J " BAD},
        {"links and emphasis", fsvg_put_markdown, "[a](b) *c* <i>|",
         "\\[a\\](b) \\*c\\* &lt;i&gt;\\|"},
        {"mentions and bare links", fsvg_put_markdown, "@all www.a http://b, so: 10:30",
         "@&#8288;all www&#8288;.a http:&#8288;//b, so: 10:30"},
        {"backticks and bars", put_table_code, "`a``|\n", "``` `a``\\|  ```"},
    };
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(rows); i++) {
        fsvg_output out = fsvg_output_to_memory(&arena);
        fsvg_str got;
        rows[i].put(&out, fsvg_str_of(rows[i].input));
        assert_ok(fsvg_output_text(&out, &got));
        test_expect_text(rows[i].name, got.ptr, rows[i].want);
    }
    fsvg_arena_free(&arena);
}

static void a_document_has_a_line_for_each_row(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_json_writer json = fsvg_emit_document(&out, "k");
    fsvg_emit_array(&json, "none");
    fsvg_emit_array_end(&json);
    fsvg_emit_array(&json, "rows");
    fsvg_emit_object(&json, NULL);
    fsvg_emit_number(&json, "a", 2.0 / 3, 2);
    fsvg_emit_bool(&json, "b", true);
    fsvg_emit_object_end(&json);
    fsvg_emit_array_end(&json);
    fsvg_emit_object_end(&json);
    fsvg_str got;
    assert_ok(fsvg_output_text(&out, &got));
    assert_string_equal(got.ptr, "{\n  \"schema\": 1,\n  \"kind\": \"k\",\n  \"none\": [],\n"
                                 "  \"rows\": [\n    {\"a\": 0.67, \"b\": true}\n  ]\n}\n");
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_document_has_a_line_for_each_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
