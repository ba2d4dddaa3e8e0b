/* A file read by several threads gives what one thread gives, down to the ids and the messages. */
#include "base/output.h"
#include "model/encoding.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void put_message(void *out, const char *message)
{
    fsvg_put(out, message);
}

static fsvg_str outcome(fsvg_arena *arena, const char *path, const fsvg_read_options *options)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_input *in;
    fsvg_error err;
    fsvg_profile profile;
    assert_ok(fsvg_input_open(path, &in, &err));
    if (fsvg_read_profile(in, options, &(fsvg_warnings){put_message, &out}, &profile, &err) ==
        FSVG_OK)
        fsvg_profile_encode(&profile, &out);
    else
        fsvg_put(&out, err.message);
    fsvg_profile_release(&profile);
    fsvg_input_close(in);
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return text;
}

/* About 4 MB of folded lines, with `odd_line` twice in the second half. */
static void write_stacks(FILE *file, const char *odd_line)
{
    uint64_t seed = 7;
    for (int line = 1; line <= 20000; line++) {
        if (line == 12000 || line == 19000) {
            fputs(odd_line, file);
            continue;
        }
        for (uint64_t depth = test_random(&seed, 8); depth > 0; depth--)
            fprintf(file, "%055d;", (int)test_random(&seed, 3));
        fputs("leaf 1.5\r\n", file);
    }
}

static void threads_give_the_same_result(void **state)
{
    (void)state;
    static const struct {
        const char *odd_line, *message;
        bool strict;
    } rows[] = {
        {"a 0.001\n", "", false},
        {"stray\n", ":12000: skipped 2 lines", false},
        {"stray\n", ":12000: expected a stack", true},
        {"a 900000000000000000\n", "counts are rounded", false},
        {"a 9000000000000000000\n", ":19000: the weights overflow", false},
    };
    for (size_t i = 0; i < FSVG_COUNT(rows); i++) {
        char path[] = "/tmp/flamesvg-blocks-XXXXXX";
        FILE *file = fdopen(mkstemp(path), "w");
        write_stacks(file, rows[i].odd_line);
        assert_int_equal(fclose(file), 0);

        fsvg_arena arena = {0};
        fsvg_read_options options = {.jobs = 1, .keep_order = true, .strict = rows[i].strict};
        fsvg_str alone = outcome(&arena, path, &options);
        assert_true(fsvg_str_has(alone, rows[i].message));
        for (options.jobs = 2; options.jobs <= 3; options.jobs++)
            assert_true(fsvg_str_equal(outcome(&arena, path, &options), alone));
        fsvg_arena_free(&arena);
        unlink(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_give_the_same_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
