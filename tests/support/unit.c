#include "tests/support/unit.h"

#include "render/export/folded.h"

void test_expect_text(const char *row, const char *got, const char *want)
{
    if (strcmp(got, want) != 0)
        fail_msg("%s:\n got: %s\nwant: %s", row, got, want);
}

uint64_t test_random(uint64_t *state, uint64_t limit)
{
    uint64_t mixed = *state += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 31) * 0xD1B54A32D192ED03u;
    mixed = (mixed ^ mixed >> 29) * 0xAEF17502108EF2D9u;
    return (mixed ^ mixed >> 32) % limit;
}

static fsvg_status read_warning(fsvg_str bytes, const fsvg_read_options *options,
                                const fsvg_warnings *warnings, fsvg_profile *profile,
                                fsvg_error *err)
{
    static const fsvg_read_options defaults = {0};
    *profile = (fsvg_profile){0};
    fsvg_input *in;
    FSVG_TRY(fsvg_input_from_memory("in", bytes, &in, err));
    fsvg_status status =
        fsvg_read_profile(in, options ? options : &defaults, warnings, profile, err);
    fsvg_input_close(in);
    return status;
}

fsvg_status test_read(fsvg_str bytes, const fsvg_read_options *options, fsvg_profile *profile,
                      fsvg_error *err)
{
    return read_warning(bytes, options, &(fsvg_warnings){0}, profile, err);
}

fsvg_profile test_profile(const char *text, const fsvg_read_options *options)
{
    fsvg_profile profile;
    fsvg_error err;
    fsvg_status status = test_read(fsvg_str_of(text), options, &profile, &err);
    if (status != FSVG_OK)
        fail_msg("%s", fsvg_explain(status, &err));
    return profile;
}

const char *test_folded(fsvg_arena *arena, const fsvg_profile *profile)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_str text;
    assert_ok(fsvg_write_folded(profile, &out));
    assert_ok(fsvg_output_text(&out, &text));
    return text.ptr;
}

static void put_warning(void *out, const char *message)
{
    fsvg_put_format(out, "warning: %s\n", message);
}

const char *test_stacks_or_error(fsvg_arena *arena, fsvg_str bytes,
                                 const fsvg_read_options *options)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_profile profile;
    fsvg_error err;
    fsvg_status status =
        read_warning(bytes, options, &(fsvg_warnings){put_warning, &out}, &profile, &err);
    fsvg_put(&out, status == FSVG_OK ? test_folded(arena, &profile) : fsvg_explain(status, &err));
    fsvg_profile_release(&profile);
    fsvg_str text;
    assert_ok(fsvg_output_text(&out, &text));
    return text.ptr;
}

fsvg_str test_fixture(fsvg_arena *arena, const char *name)
{
    fsvg_str path, bytes;
    fsvg_error err;
    assert_ok(fsvg_arena_print(arena, &path, "tests/fixtures/%s", name));
    if (fsvg_read_file(path.ptr, arena, &bytes, &err) != FSVG_OK)
        fail_msg("%s", err.message);
    return bytes;
}
