/* Damaged maps, scripts and metadata give a result that adds up, or an error; never a crash. */
#include "analyze/size/routes.h"
#include "read/size/formats.h"
#include "read/size/web/scan.h"
#include "read/symbols/source_map.h"
#include "render/size/report.h"
#include "tests/support/unit.h"

#define SCRIPT "bundles/esbuild/dist/js/chunk-ETKEM5GL.js"

typedef void trial(fsvg_str bytes, const void *context, fsvg_arena *arena);

static void damage(const char *fixture, trial *run, const void *context)
{
    static const char signs[] = "\"\\{}[],:/`-9eA;\0\xff";
    fsvg_arena kept = {0};
    fsvg_str whole = test_fixture(&kept, fixture);
    uint64_t seed = 1;
    for (size_t round = 0; round < 600; round++) {
        fsvg_arena arena = {0};
        fsvg_buffer copy = {0};
        size_t length = round % 4 == 0 ? test_random(&seed, whole.len) : whole.len;
        assert_ok(fsvg_buffer_append(&arena, &copy, fsvg_str_head(whole, length)));
        for (size_t i = 0; i < round % 4; i++)
            copy.items[test_random(&seed, length)] = signs[test_random(&seed, sizeof signs - 1)];
        run(fsvg_buffer_text(&copy), context, &arena);
        fsvg_arena_free(&arena);
    }
    fsvg_arena_free(&kept);
}

static void map_text(fsvg_str map_bytes, fsvg_str text, fsvg_arena *arena)
{
    fsvg_input *in;
    fsvg_error err;
    fsvg_source_map map;
    fsvg_module module = {0};
    fsvg_long_run suspect;
    assert_ok(fsvg_input_from_memory("in", map_bytes, &in, &err));
    if (fsvg_read_source_map(in, arena, &map, &err) == FSVG_OK &&
        fsvg_apply_source_map(&map, text, arena, &module, &suspect, &err) == FSVG_OK) {
        assert_ok(fsvg_module_add_up(&module));
        assert_int_equal(module.size.in[FSVG_SIZE_RAW], text.len);
    }
    fsvg_input_close(in);
}

static void try_map(fsvg_str bytes, const void *context, fsvg_arena *arena)
{
    (void)context;
    map_text(bytes, test_fixture(arena, SCRIPT), arena);
}

static void try_script(fsvg_str bytes, const void *context, fsvg_arena *arena)
{
    (void)context;
    fsvg_references found = {0};
    assert_ok(fsvg_scan_script(bytes, arena, &found));
    assert_ok(fsvg_scan_style(bytes, arena, &found));
    assert_true(fsvg_find_map_comment(bytes).whole.len <= bytes.len);
    map_text(test_fixture(arena, SCRIPT ".map"), bytes, arena);
}

static void write_reports(fsvg_bundle *bundle, fsvg_arena *arena)
{
    fsvg_error err;
    fsvg_size_summary summary;
    fsvg_size_report report = {.name = FSVG_STR("in"), .summary = &summary};
    fsvg_output out = fsvg_output_to_memory(arena);
    assert_ok(fsvg_trace_routes(bundle));
    assert_ok(fsvg_summarize_sizes(bundle, NULL, arena, &summary, &err));
    assert_ok(fsvg_compare_sizes(&summary, &summary, arena, &report.comparison));
    assert_ok(fsvg_compare_sources(&report.comparison, arena));
    assert_ok(fsvg_start_explaining(&report.comparison, arena, &report.explainer));
    assert_int_equal(report.comparison.in[FSVG_SCOPE_SOURCE].len, 0);
    assert_ok(fsvg_write_size_json(&report, &out));
    assert_ok(fsvg_write_size_markdown(&report, arena, &out));
}

static void try_format(fsvg_str bytes, const void *context, fsvg_arena *arena)
{
    const fsvg_size_format *format = context;
    fsvg_bundle bundle = {0};
    fsvg_error err = {{0}};
    fsvg_size_reader reader = {.path = "-",
                               .bundle = &bundle,
                               .options = &(fsvg_read_options){0},
                               .warnings = &(fsvg_warnings){0},
                               .err = &err};
    format->sniff("-", bytes);
    assert_ok(fsvg_input_from_memory("in", bytes, &reader.in, &err));
    if (format->read(&reader) == FSVG_OK)
        write_reports(&bundle, arena);
    else
        assert_true(fsvg_str_starts(fsvg_str_of(err.message), "in"));
    fsvg_input_close(reader.in);
    fsvg_arena_free(&reader.scratch);
    fsvg_bundle_release(&bundle);
}

static void scripts_and_maps_survive(void **state)
{
    (void)state;
    damage(SCRIPT ".map", try_map, NULL);
    damage(SCRIPT, try_script, NULL);
}

static void metadata_and_reports_survive(void **state)
{
    (void)state;
    damage("bundles/esbuild/meta.json", try_format, &fsvg_size_format_esbuild);
    damage("bundles/webpack/stats.json", try_format, &fsvg_size_format_webpack);
    damage("bundles/vite/dist/.vite/manifest.json", try_format, &fsvg_size_format_vite);
    damage("bundles/baseline-schema-1.json", try_format, &fsvg_size_format_json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_and_maps_survive),
        cmocka_unit_test(metadata_and_reports_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
