/* Every fixture of every format, cut short or corrupted, gives a profile or a message that names
 * the file. Crashes and leaks show when this runs under the sanitizers. */
#include "base/input.h"
#include "read/formats.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <stdlib.h>

enum {
    CUT_EVERY_BYTE_BELOW = 8 << 10, /* longer files are cut at as many places */
    CORRUPTIONS = 400,
};

typedef void check(const char *path, fsvg_str bytes, const char *format);

/* Runs a check on each fixture as it is stored and, if that differs, unpacked. */
static void check_fixture(const char *path, const char *format, check *run)
{
    fsvg_arena arena = {0};
    fsvg_error err;
    fsvg_str stored, unpacked;
    fsvg_input *in;
    assert_ok(fsvg_read_file(path, &arena, &stored, &err));
    assert_ok(fsvg_input_from_memory(path, stored, &in, &err));
    assert_ok(fsvg_input_rest(in, &unpacked, &err));
    run(path, stored, format);
    if (!fsvg_str_equal(stored, unpacked))
        run(path, unpacked, format);
    fsvg_input_close(in);
    fsvg_arena_free(&arena);
}

static void for_each_fixture(check *run)
{
    fsvg_arena arena = {0};
    for (const fsvg_format *const *format = fsvg_formats; *format; format++) {
        fsvg_str pattern;
        assert_ok(
            fsvg_arena_print(&arena, &pattern, "tests/fixtures/profiles/%s/*", (*format)->name));
        glob_t found;
        if (glob(pattern.ptr, 0, NULL, &found) != 0)
            fail_msg("nothing matches %s", pattern.ptr);
        for (size_t i = 0; i < found.gl_pathc; i++)
            check_fixture(found.gl_pathv[i], (*format)->name, run);
        globfree(&found);
    }
    fsvg_arena_free(&arena);
}

/* Some formats differ from another only in how --from has its numbers taken. */
static const char *recognised_as(const char *format)
{
    if (strcmp(format, "folded-diff") == 0)
        return "folded";
    return strncmp(format, "du-", 3) == 0 ? "sizes" : format;
}

static void check_recognised(const char *path, fsvg_str bytes, const char *format)
{
    fsvg_input *in;
    fsvg_error err;
    const fsvg_format *found = NULL;
    assert_ok(fsvg_input_from_memory(path, bytes, &in, &err));
    if (fsvg_choose_format(in, NULL, &found, &err) != FSVG_OK)
        fail_msg("%s", err.message);
    else
        test_expect_text(path, found->name, recognised_as(format));
    fsvg_input_close(in);
}

/* `damaged` is the caller's exact-size copy, so that reading past its end is noticed. */
static void expect_profile_or_message(const char *path, fsvg_str damaged, const char *format)
{
    fsvg_profile profile;
    fsvg_error err = {""};
    fsvg_read_options options = {.from = format, .keep_order = true};
    fsvg_status status = test_read(damaged, &options, &profile, &err);
    const char *message = fsvg_explain(status, &err);
    if (status == FSVG_OK) {
        fsvg_arena arena = {0};
        assert_non_null(test_folded(&arena, &profile));
        fsvg_arena_free(&arena);
    } else if (strncmp(message, "in:", 3) != 0 && strncmp(message, "in ", 3) != 0) {
        fail_msg("%s, damaged to %zu bytes: \"%s\" does not name the file", path, damaged.len,
                 message);
    }
    fsvg_profile_release(&profile);
}

static char *copy_of(fsvg_str bytes)
{
    char *copy = malloc(FSVG_MAX(bytes.len, 1));
    if (!copy)
        abort();
    return memcpy(copy, bytes.ptr, bytes.len);
}

static void check_cuts(const char *path, fsvg_str bytes, const char *format)
{
    size_t step = 1 + bytes.len / CUT_EVERY_BYTE_BELOW;
    for (size_t len = 0; len < bytes.len; len += step * step) {
        char *copy = copy_of(fsvg_str_head(bytes, len));
        expect_profile_or_message(path, (fsvg_str){copy, len}, len % 2 ? format : NULL);
        free(copy);
    }
}

/* A changed digit, or a changed byte of a binary file, is often an index out of range. */
static void check_corruptions(const char *path, fsvg_str bytes, const char *format)
{
    uint64_t seed = bytes.len;
    size_t step = 1 + bytes.len / CUT_EVERY_BYTE_BELOW;
    for (size_t i = 0; i < CORRUPTIONS && bytes.len > 0; i += step) {
        char *copy = copy_of(bytes);
        size_t at = test_random(&seed, bytes.len);
        while (i % 2 && at + 1 < bytes.len && !fsvg_is_digit(copy[at]))
            at++;
        if (fsvg_is_digit(copy[at]))
            copy[at] = "-0123456789"[test_random(&seed, 11)];
        else
            copy[at] = (char)test_random(&seed, 256);
        expect_profile_or_message(path, (fsvg_str){copy, bytes.len}, format);
        free(copy);
    }
}

static void each_format_is_recognised(void **state)
{
    (void)state;
    for_each_fixture(check_recognised);
}

static void cuts_are_survived(void **state)
{
    (void)state;
    for_each_fixture(check_cuts);
}

static void corruption_is_survived(void **state)
{
    (void)state;
    for_each_fixture(check_corruptions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_is_recognised),
        cmocka_unit_test(cuts_are_survived),
        cmocka_unit_test(corruption_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
