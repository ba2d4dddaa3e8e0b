/* A damaged binary gives a report that adds up to its size, or an error that says where. */
#include "read/size/formats.h"
#include "tests/support/unit.h"

enum {
    CORRUPTIONS = 1500
};

static const struct {
    const char *fixture;
    const fsvg_size_format *format;
} binaries[] = {
    {"binaries/sensor-powerpc.elf", &fsvg_size_format_elf},
    {"binaries/sensor-powerpc64.o", &fsvg_size_format_elf},
    {"binaries/parts.a", &fsvg_size_format_elf},
    {"binaries/shapes.wasm", &fsvg_size_format_wasm},
};

static bool is_read(const fsvg_size_format *format, fsvg_str bytes)
{
    fsvg_bundle bundle = {0};
    fsvg_error err = {{0}};
    fsvg_read_options options = {.jobs = 1, .metric = bytes.len % 2 ? NULL : "memory"};
    fsvg_size_reader reader = {.path = "-",
                               .bundle = &bundle,
                               .options = &options,
                               .warnings = &(fsvg_warnings){0},
                               .err = &err};
    assert_ok(fsvg_input_from_memory("in", bytes, &reader.in, &err));
    fsvg_status status = format->read(&reader);
    fsvg_str message = fsvg_str_of(err.message);
    if (status == FSVG_OK)
        assert_int_equal(bundle.modules.items[0].size.in[FSVG_SIZE_RAW], bytes.len);
    else if (!fsvg_str_starts(message, "in") ||
             !(fsvg_str_has(message, ": at byte ") || fsvg_str_has(message, "2^60")))
        fail_msg("\"%s\" is not located", err.message);
    fsvg_input_close(reader.in);
    fsvg_arena_free(&reader.scratch);
    fsvg_bundle_release(&bundle);
    return status == FSVG_OK;
}

static void cuts_are_noticed(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    for (size_t i = 0; i < FSVG_COUNT(binaries); i++) {
        fsvg_str whole = test_fixture(&arena, binaries[i].fixture);
        size_t unnoticed = 0;
        assert_true(is_read(binaries[i].format, whole));
        for (size_t length = 0; length < whole.len; length++)
            unnoticed += is_read(binaries[i].format, fsvg_str_head(whole, length));
        /* Some cuts leave a valid file: an empty archive, or a module without its last sections. */
        bool is_wasm = binaries[i].format == &fsvg_size_format_wasm;
        assert_in_range(unnoticed, 0, is_wasm ? 5 : fsvg_str_starts(whole, "!<arch>"));
    }
    fsvg_arena_free(&arena);
}

static void corruption_is_survived(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < CORRUPTIONS * FSVG_COUNT(binaries); round++) {
        fsvg_arena arena = {0};
        fsvg_buffer copy = {0};
        size_t i = round % FSVG_COUNT(binaries);
        assert_ok(fsvg_buffer_append(&arena, &copy, test_fixture(&arena, binaries[i].fixture)));
        for (size_t changes = 1 + test_random(&seed, 3); changes > 0; changes--)
            copy.items[test_random(&seed, copy.len)] = (char)test_random(&seed, 256);
        is_read(binaries[i].format, fsvg_buffer_text(&copy));
        fsvg_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_are_noticed),
        cmocka_unit_test(corruption_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
