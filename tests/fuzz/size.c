/* What `flamesvg size` reads. */
#include "tests/fuzz/targets.h"

#include "job/size/size.h"
#include "job/writers.h"
#include "read/size/web/steps.h"
#include "read/size/web/url.h"
#include "read/symbols/source_map.h"
#include "tests/fuzz/support.h"

#include <unistd.h>

#define SCRIPT "bundles/esbuild/dist/js/chunk-ETKEM5GL.js"
#define BASELINE "tests/fixtures/bundles/baseline-schema-1.json"

/* Weighs the paths, writes a report for some choices, and ends the job. */
static void study_sizes(fsvg_job *job, const fsvg_size_options *options, const char *const *paths,
                        size_t count, size_t choice)
{
    static const char *const formats[] = {"text", "json", "md", "svg", "html"};
    fsvg_size_study study = {0};
    job->settings.read.jobs = 1;
    job->settings.size = *options;
    fsvg_status status = fsvg_job_study_sizes(job, paths, count, &study);
    if (fuzz_succeeded(status, &job->err) && choice < FSVG_COUNT(formats)) {
        fsvg_output out = fuzz_nowhere(&job->arena);
        job->settings.format = formats[choice];
        FUZZ_REQUIRE(fsvg_job_prepare_sizes(job) == FSVG_OK);
        fuzz_succeeded(job->writer->write_sizes(job, &study.report, &out), &job->err);
    }
    fsvg_size_study_release(&study);
    fsvg_arena_free(&job->arena);
}

/* The target size-NAME reads the format NAME; at times beside the build that it describes. */
void fuzz_sizes(const fuzz_target *target, fsvg_str bytes)
{
    fsvg_job job = {.settings.read.from = target->name + strlen("size-")};
    fsvg_str build;
    FUZZ_REQUIRE(fsvg_arena_print(&job.arena, &build, "tests/fixtures/bundles/%s/dist",
                                  job.settings.read.from) == FSVG_OK);
    const char *paths[] = {fuzz_file(&job.arena, "sizes", bytes), build.ptr};
    bool has_build = bytes.len % 7 == 0 && access(build.ptr, F_OK) == 0;
    fsvg_size_options options = {.baseline = bytes.len % 3 == 0 ? BASELINE : NULL};
    study_sizes(&job, &options, paths, has_build ? 2 : 1, bytes.len % 23);
}

/* A linked program, with DWARF or Go's tables. Its last byte chooses what is asked of it. */
void fuzz_program(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    uint8_t choice = bytes.len > 0 ? (uint8_t)bytes.ptr[bytes.len - 1] : 0;
    fsvg_job job = {.settings.read = {.from = "elf",
                                      .by = choice & 1 ? FSVG_BY_SYMBOL : FSVG_BY_FILE,
                                      .metric = choice & 2 ? NULL : "flash"}};
    const char *path = fuzz_file(&job.arena, "program", bytes);
    study_sizes(&job, &(fsvg_size_options){0}, &path, 1, bytes.len % 23);
}

/* Each seed describes one of the two programs. */
void fuzz_linker_map(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_job job = {.settings.read = {.from = "elf", .metric = "ram"}};
    const char *paths[] = {fsvg_str_has(bytes, " Align Out ")
                               ? "tests/fixtures/binaries/board-x86-64.elf"
                               : "tests/fixtures/binaries/board-thumb.elf",
                           fuzz_file(&job.arena, "linker-map", bytes)};
    study_sizes(&job, &(fsvg_size_options){0}, paths, 2, bytes.len % 23);
}

void fuzz_page(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_job job = {0};
    const char *folder = fuzz_folder();
    fuzz_file(&job.arena, "index.html", bytes);
    fuzz_file(&job.arena, "a.js", FSVG_STR("import 'b'; import('./c.css')"));
    fuzz_file(&job.arena, "b.js", FSVG_STR("export * from './a.js'"));
    fuzz_file(&job.arena, "c.css", FSVG_STR("@import 'c.css';"));
    study_sizes(&job, &(fsvg_size_options){0}, &folder, 1, bytes.len % 23);
}

/* The bytes as the manifest of the framework that the target is named after. */
void fuzz_manifests(const fuzz_target *target, fsvg_str bytes)
{
    static const struct {
        const char *target, *name, *text; /* no text stands for the bytes */
    } files[] = {
        {"next", "BUILD_ID", "1"},
        {"next", "build-manifest.json", "{\"pages\":{},\"rootMainFiles\":[\"static/a.js\"]}"},
        {"next", "app-path-routes-manifest.json", "{\"/page\":\"/\"}"},
        {"next", "react-loadable-manifest.json", "{\"a\":{\"id\":1,\"files\":[\"static/a.js\"]}}"},
        {"next", "server/app/page_client-reference-manifest.js", NULL},
        {"next", "static/a.js", NULL},
        {"sveltekit", "client/_app/immutable/entry/app.a.js", NULL},
        {"sveltekit", "prerendered/a/b.html", ""},
        {"sveltekit", "server/nodes/0.js", NULL},
        {"sveltekit", "server/_page.js", NULL},
        {"sveltekit", "client/theme.js", ""},
        {"nuxt", "nitro.json", "{}"},
        {"nuxt", "public/theme.js", ""},
        {"nuxt", "server/chunks/nitro.mjs", NULL},
        {"nuxt", "public/_nuxt/a.js", NULL},
        {"nuxt", "server/chunks/client.manifest.mjs", NULL},
        {"react-router", "client/assets/entry.client-a.js", ""},
        {"react-router", "client/assets/manifest-01234567.js", NULL},
        {"astro", "client/_astro/a.js", ""},
        {"astro", "client/a/index.html", ""},
        {"astro", "server/entry.mjs", NULL},
    };
    fsvg_job job = {0};
    fsvg_str folder, path;
    FUZZ_REQUIRE(fsvg_arena_print(&job.arena, &folder, "%s/%s", fuzz_folder(), target->name) ==
                 FSVG_OK);
    for (size_t i = 0; i < FSVG_COUNT(files); i++) {
        if (strcmp(files[i].target, target->name) != 0)
            continue;
        FUZZ_REQUIRE(fsvg_arena_print(&job.arena, &path, "%s/%s", target->name, files[i].name) ==
                     FSVG_OK);
        fuzz_file(&job.arena, path.ptr, files[i].text ? fsvg_str_of(files[i].text) : bytes);
    }
    study_sizes(&job, &(fsvg_size_options){0}, &folder.ptr, 1, bytes.len % 23);
}

void fuzz_budgets(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_job job = {0};
    fsvg_str file = fsvg_str_of(fuzz_file(&job.arena, "budgets", bytes));
    fsvg_size_options options = {.baseline = BASELINE, .budget_files = {&file, 1, 1}};
    study_sizes(&job, &options, &(const char *){BASELINE}, 1, bytes.len % 7);
}

static void follow_url(fsvg_str text, fsvg_arena *arena)
{
    fsvg_str path, result;
    FUZZ_REQUIRE(fsvg_percent_decode(arena, fsvg_url_parse(text).path, &path) == FSVG_OK);
    FUZZ_REQUIRE(fsvg_path_join(arena, FSVG_STR("js"), path, &result) == FSVG_OK);
    FUZZ_REQUIRE(!fsvg_str_starts(result, "../"));
    if (fsvg_str_starts(text, "data:"))
        fsvg_data_url_decode(arena, text, &result);
}

/* The bytes as a script, and as a stylesheet. */
void fuzz_scanners(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_arena arena = {0};
    fsvg_references found = {0};
    FUZZ_REQUIRE(fsvg_scan_script(bytes, &arena, &found) == FSVG_OK);
    FUZZ_REQUIRE(fsvg_scan_style(bytes, &arena, &found) == FSVG_OK);
    for (size_t i = 0; i < found.len; i++)
        follow_url(found.items[i].url, &arena);
    follow_url(fsvg_find_map_comment(bytes).url, &arena);
    fsvg_is_chunk_loader(bytes);
    fsvg_is_chunk(bytes);
    fsvg_arena_free(&arena);
}

/* Whatever a map says, the sources must add up to the file. */
static void map_text(fsvg_str map_bytes, fsvg_str text, fsvg_arena *arena)
{
    fsvg_input *in;
    fsvg_error err = {{0}};
    fsvg_source_map map;
    fsvg_module module = {0};
    fsvg_long_run suspect;
    fsvg_status status = fsvg_input_from_memory("in", map_bytes, &in, &err);
    if (status == FSVG_OK)
        status = fsvg_read_source_map(in, arena, &map, &err);
    if (status == FSVG_OK)
        status = fsvg_apply_source_map(&map, text, arena, &module, &suspect, &err);
    if (fuzz_succeeded(status, &err)) {
        FUZZ_REQUIRE(fsvg_module_add_up(&module) == FSVG_OK);
        FUZZ_REQUIRE(module.size.in[FSVG_SIZE_RAW] == (int64_t)text.len);
    }
    fsvg_input_close(in);
}

void fuzz_source_map(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_arena arena = {0};
    map_text(bytes, FSVG_STR("let a='é€😀';f(a);\r\ng(a,1);\n\n\xe2\x80\xa8h();\xff"), &arena);
    fsvg_arena_free(&arena);
}

void fuzz_mapped_text(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_arena arena = {0};
    map_text(fuzz_fixture(&arena, SCRIPT ".map"), bytes, &arena);
    fsvg_arena_free(&arena);
}
