#include "base/json/json.h"
#include "base/output.h"
#include "tests/support/unit.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct row {
    const char *name, *input, *want;
} row;

typedef void reading(fsvg_json *json, fsvg_output *out);

static void put_scalar(fsvg_json *json, fsvg_output *out)
{
    if (fsvg_json_peek(json) == FSVG_JSON_NUMBER)
        fsvg_put_decimal(out, fsvg_json_decimal(json));
    else if (fsvg_json_null(json))
        fsvg_put(out, "nil");
    else
        fsvg_put_str(out, fsvg_json_scalar(json));
    fsvg_put(out, " ");
}

/* Reads every value, and writes it without quotes or commas. */
static void put_all(fsvg_json *json, fsvg_output *out)
{
    bool is_object[16];
    size_t depth = 0;
    do {
        fsvg_json_type type = fsvg_json_peek(json);
        if (type == FSVG_JSON_OBJECT || type == FSVG_JSON_ARRAY) {
            is_object[depth++] = type == FSVG_JSON_OBJECT;
            (type == FSVG_JSON_OBJECT ? fsvg_json_object : fsvg_json_array)(json);
            fsvg_put(out, "(");
        } else {
            put_scalar(json, out);
        }
        for (;
             depth > 0 && !(is_object[depth - 1] ? fsvg_json_next_key : fsvg_json_next_item)(json);
             depth--)
            fsvg_put(out, ")");
        if (depth > 0 && is_object[depth - 1]) {
            fsvg_json_peek(json); /* which must leave the key readable */
            fsvg_put_str(out, json->key);
            fsvg_put(out, "=");
        }
    } while (depth > 0);
}

static const char *outcome(fsvg_json *json, reading *read)
{
    fsvg_output out = fsvg_output_to_memory(json->arena);
    fsvg_str text;
    read(json, &out);
    if (fsvg_json_finish(json) != FSVG_OK)
        return json->err->message;
    assert_ok(fsvg_output_text(&out, &text));
    return text.ptr;
}

static void check_rows(const row *rows, size_t count, reading *read)
{
    fsvg_arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        fsvg_error err;
        fsvg_json json = fsvg_json_from_text("in", fsvg_str_of(rows[i].input), &arena, &err);
        test_expect_text(rows[i].name, outcome(&json, read), rows[i].want);
    }
    fsvg_arena_free(&arena);
}

static void values_read_as(void **state)
{
    (void)state;
    static const row rows[] = {
        {"containers", " {\"a\" : [1, {}, []],\r\n\t\"b\":null} ", "(a=(1 ()())b=nil )"},
        {"booleans", "[true,false]", "(true false )"},
        {"64-bit integers are exact", "[9007199254740993,-9223372036854775807]",
         "(9007199254740993 -9223372036854775807 )"},
        {"decimals are exact", "[0.1,1e-3,-2.50,1.5E+3]", "(0.1 0.001 -2.5 1500 )"},
        {"short escapes", "\"a\\\"\\\\\\/\\tb\"", "a\"\\/\tb "},
        {"a surrogate pair", "\"\\u00e9\\ud83d\\uDD25\"", "é🔥 "},
        {"lone surrogates", "\"\\ud83dx\\udd25\"", "\xEF\xBF\xBDx\xEF\xBF\xBD "},
        {"escapes in a key", "{\"a\\u0062\":\"\\n\"}", "(ab=\n )"},
        {"a byte-order mark", "\xEF\xBB\xBF[]", "()"},
        {"a number too large", "[1e19]",
         "in: at byte 1: expected a number below 2^63, found `1e19]`"},
        {"a bad escape", "\"a\\u12g4\"",
         "in: at byte 2: expected an escape such as \\n or \\u00e9, found `\\u12g4\"`"},
        {"the key is named", "{\"ts\":12x}",
         "in: at byte 6: expected a JSON value after the key \"ts\", found `12x}`"},
        {"text after the end", "12 main",
         "in: at byte 3: expected nothing after the JSON document, found `main`"},
    };
    check_rows(rows, FSVG_COUNT(rows), put_all);
}

static void put_raw(fsvg_json *json, fsvg_output *out)
{
    fsvg_put_str(out, fsvg_json_raw(json));
}

static void skipping_checks_the_syntax(void **state)
{
    (void)state;
    static const row rows[] = {
        {"brackets in strings", " [\"]\\\"\",{\"}\":[]}] ", "[\"]\\\"\",{\"}\":[]}]"},
        {"more than eight levels", "[[[[[[[[{\"a\":[{}]}],{}]]]]]]]",
         "[[[[[[[[{\"a\":[{}]}],{}]]]]]]]"},
        {"the wrong bracket", "[{\"a\":1]]", "in: at byte 7: expected `,` or `}`, found `]]`"},
        {"no comma", "[1 2]", "in: at byte 3: expected `,` or `]`, found `2]`"},
        {"a last comma", "[1,]", "in: at byte 3: expected a JSON value, found `]`"},
        {"no colon", "{\"a\" 1}", "in: at byte 5: expected `:`, found `1}`"},
        {"a bare key", "{a:1}", "in: at byte 1: expected a key in double quotes, found `a:1}`"},
        {"half a number", "[1.]", "in: at byte 1: expected a JSON value, found `1.]`"},
        {"a cut number", "[12",
         "in: at byte 3: expected a JSON value, but the file ends here; is it cut short?"},
        {"a cut escape", "\"a\\",
         "in: at byte 3: expected the end of a string, but the file ends here; is it cut short?"},
    };
    check_rows(rows, FSVG_COUNT(rows), put_raw);
}

static void put_wanted(fsvg_json *json, fsvg_output *out)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "ints"))
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                fsvg_put_int(out, fsvg_json_int(json));
        else if (fsvg_json_key_is(json, "us"))
            fsvg_put_int(out, fsvg_json_scaled(json, 3));
        else if (fsvg_json_key_is(json, "length"))
            fsvg_put_int(out, (int64_t)fsvg_json_string(json).len);
    }
}

static void typed_reads_give(void **state)
{
    (void)state;
    static const row rows[] = {
        {"unread values are skipped", "{\"x\":{\"ints\":[9]},\"ints\":[1,2.0,3e1],\"y\":2}",
         "1230"},
        {"so are Python's non-numbers", "{\"x\":[NaN,-Infinity],\"ints\":[1]}", "1"},
        {"which cannot be read", "{\"us\":NaN}",
         "in: at byte 6: expected a number after the key \"us\", found `NaN}`"},
        {"null is empty", "{\"ints\":null,\"length\":null}", "0"},
        {"\\u0000 is a byte", "{\"length\":\"\\u0000abc\"}", "4"},
        {"epoch microseconds", "{\"us\":1700000000000000.1236}", "1700000000000000124"},
        {"a fraction", "{\"ints\":[1.5]}", "in: at byte 12: expected a whole number, found 1.5"},
        {"the first failure sticks", "{\"ints\":7,\"us\":x}",
         "in: at byte 8: expected an array after the key \"ints\", found `7,\"us\":x}`"},
        {"too large to scale", "{\"us\":1e17}",
         "in: at byte 10: the number 100000000000000000 is too large"},
    };
    check_rows(rows, FSVG_COUNT(rows), put_wanted);
}

static void put_tree_name(fsvg_json *json, fsvg_output *out)
{
    cJSON *tree = fsvg_json_tree(json);
    fsvg_put_str(out,
                 fsvg_str_of(cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(tree, "name"))));
    cJSON_Delete(tree);
}

static void trees_survive_what_cjson_cannot_read(void **state)
{
    (void)state;
    static const row rows[] = {
        {"\\u0000", "{\"name\":\"\\u0000a\"}",
         "\xEF\xBF\xBD"
         "a"},
        {"a lone surrogate", "{\"x\":\"\\ud83d\",\"name\":\"\\ud83d\\udd25\"}", "🔥"},
        {"an escaped backslash", "{\"name\":\"\\\\u0000\"}", "\\u0000"},
    };
    check_rows(rows, FSVG_COUNT(rows), put_tree_name);
}

static void nesting_has_a_limit(void **state)
{
    (void)state;
    for (size_t depth = FSVG_JSON_MAX_DEPTH; depth <= FSVG_JSON_MAX_DEPTH + 1; depth++) {
        fsvg_arena arena = {0};
        fsvg_error err = {""};
        char *text;
        assert_ok(FSVG_ALLOC(&arena, text, 2 * depth));
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        fsvg_json json = fsvg_json_from_text("in", (fsvg_str){text, 2 * depth}, NULL, &err);
        fsvg_json_skip(&json);
        bool fits = depth == FSVG_JSON_MAX_DEPTH;
        assert_int_equal(fsvg_json_finish(&json), fits ? FSVG_OK : FSVG_ERR_LIMIT);
        assert_true(fits || strstr(err.message, "100,000 levels"));
        fsvg_arena_free(&arena);
    }
}

/* Megabytes of short tokens, and one string longer than any buffer. */
static fsvg_str long_document(fsvg_arena *arena)
{
    static const char *const values[] = {"12345678",
                                         "-0.25e1",
                                         "true",
                                         "null",
                                         "[[],{}]",
                                         "\"plain\"",
                                         "\"\\\\\\\"\\ud83d\\udd25\""};
    fsvg_output out = fsvg_output_to_memory(arena);
    uint64_t seed = 1;
    fsvg_put(&out, "{");
    for (int i = 0; i < 300000; i++)
        fsvg_put_format(&out, "\"k%s%d\"%*s: %s,", i % 3 ? "" : "\\t", i,
                        (int)test_random(&seed, 9), "",
                        values[test_random(&seed, FSVG_COUNT(values))]);
    fsvg_put(&out, "\"long\":\"");
    for (int i = 0; i < 500000; i++)
        fsvg_put(&out, "abcde\\n");
    fsvg_put(&out, "\"}");
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return text;
}

static void a_stream_reads_as_its_text_does(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_error err;
    fsvg_str text = long_document(&arena);
    char path[] = "/tmp/flamesvg-json-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, text.ptr, text.len), text.len);
    close(file);

    reading *const readings[] = {put_all, put_raw};
    for (size_t i = 0; i < FSVG_COUNT(readings); i++) {
        fsvg_input *in;
        assert_ok(fsvg_input_open(path, &in, &err));
        fsvg_json streamed = fsvg_json_from_input(in, &arena, &err);
        fsvg_json whole = fsvg_json_from_text("in", text, &arena, &err);
        assert_int_equal(strcmp(outcome(&streamed, readings[i]), outcome(&whole, readings[i])), 0);
        assert_ok(streamed.status);
        assert_int_equal(fsvg_json_offset(&streamed), text.len);
        fsvg_input_close(in);
    }
    unlink(path);
    fsvg_arena_free(&arena);
}

static void a_head_may_stop_anywhere(void **state)
{
    (void)state;
    fsvg_str head =
        FSVG_STR("{\"a\":{\"id\":1},\"list\":[{\"x\":null,\"id\":\"n\"},{\"late\":1}],\"cut\":[1,");
    static const char *const keys[] = {"id", "cut", "a"};
    assert_int_equal(fsvg_json_head_keys(head, keys, FSVG_COUNT(keys)), 6);

    fsvg_json value;
    assert_int_equal(fsvg_json_head_find(head, "list.0.id", &value), FSVG_JSON_STRING);
    assert_true(fsvg_str_is(fsvg_json_string(&value), "n"));
    assert_int_equal(fsvg_json_head_find(head, "cut.0", NULL), FSVG_JSON_NUMBER);

    static const char *const paths[] = {"id", "a.0", "a.id.x", "list.0.late", "0.a", "list.0.x"};
    assert_false(fsvg_json_head_has(head, paths, FSVG_COUNT(paths) - 1));
    assert_true(fsvg_json_head_has(head, paths, FSVG_COUNT(paths)));
    assert_true(fsvg_json_head_has(FSVG_STR("[{\"a\":tr"), paths, FSVG_COUNT(paths)));
    assert_false(fsvg_json_head_has(FSVG_STR("{lambda};id 1"), paths, FSVG_COUNT(paths)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_read_as),
        cmocka_unit_test(skipping_checks_the_syntax),
        cmocka_unit_test(typed_reads_give),
        cmocka_unit_test(trees_survive_what_cjson_cannot_read),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(a_stream_reads_as_its_text_does),
        cmocka_unit_test(a_head_may_stop_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
