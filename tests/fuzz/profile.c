/* Profiles and their parts. What was read is also written, so that a broken model shows too. */
#include "tests/fuzz/targets.h"

#include "analyze/profile/owners.h"
#include "model/encoding.h"
#include "read/read.h"
#include "read/symbols/demangle.h"
#include "read/symbols/sidecar.h"
#include "read/symbols/symbol.h"
#include "tests/fuzz/support.h"

void fuzz_profile(const fuzz_target *target, fsvg_str bytes)
{
    fsvg_job job = {0};
    fsvg_read_options *options = &job.settings.read;
    options->from = target->seeds ? NULL : target->name;
    options->keep_order = bytes.len % 2;
    options->lines = bytes.len % 3 == 0;
    options->collapse.all = options->collapse.tid = options->collapse.srcline = bytes.len % 5 == 0;

    fsvg_input *in;
    fsvg_status status = fsvg_input_from_memory("in", bytes, &in, &job.err);
    fsvg_profile profile = {0};
    if (status == FSVG_OK)
        status = fsvg_read_profile(in, options, &job.warnings, &profile, &job.err);
    if (fuzz_succeeded(status, &job.err))
        fuzz_write_profile(&job, &profile, bytes.len % 31);
    fsvg_profile_release(&profile);
    fsvg_input_close(in);
    fsvg_arena_free(&job.arena);
}

/* Within a report these bytes are compressed, which keeps a fuzzer out. */
void fuzz_encoding(const fuzz_target *target, fsvg_str bytes)
{
    fsvg_job job = {0};
    fsvg_profile profile;
    FUZZ_REQUIRE(fsvg_profile_init(&profile) == FSVG_OK);
    fsvg_status status = fsvg_profile_decode(bytes, target->name, &profile, NULL, &job.err);
    if (fuzz_succeeded(status, &job.err))
        fuzz_write_profile(&job, &profile, bytes.len % 11);
    fsvg_profile_release(&profile);
    fsvg_arena_free(&job.arena);
}

void fuzz_sidecar(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_error err = {{0}};
    fsvg_reader reader = {.options = &(fsvg_read_options){0}, .err = &err};
    fuzz_file(&reader.scratch, "profile.syms.json", bytes);
    const char *path = fuzz_file(&reader.scratch, "profile.json", FSVG_STR("{}"));
    FUZZ_REQUIRE(fsvg_input_open(path, &reader.in, &err) == FSVG_OK);

    struct fsvg_sidecar *sidecar;
    fsvg_library library = {.name = FSVG_STR("orchard"), .breakpad_id = FSVG_STR("7F286D290")};
    uint32_t table = fuzz_succeeded(fsvg_sidecar_load(&reader, &sidecar), &err)
                         ? fsvg_sidecar_find_library(sidecar, &library)
                         : FSVG_NONE;
    fsvg_named_frames functions = {0};
    for (uint64_t address = 0; table != FSVG_NONE && address < 64; address++)
        fuzz_succeeded(fsvg_sidecar_find(&reader, sidecar, table, address, &functions), &err);
    fsvg_input_close(reader.in);
    fsvg_arena_free(&reader.scratch);
}

/* Each line is a frame: its name, file and module, with tabs between them. */
void fuzz_frame_names(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_arena arena = {0};
    fsvg_frames frames = {0};
    FUZZ_REQUIRE(fsvg_frames_init(&arena, &frames) == FSVG_OK);
    while (bytes.len > 0) {
        fsvg_split name = fsvg_str_split(fuzz_next_line(&arena, &bytes), '\t');
        fsvg_split file = fsvg_str_split(name.after, '\t');
        fsvg_frame_text text = {.file = file.before, .module = file.after};
        FUZZ_REQUIRE(fsvg_without_arguments(name.before).len <= name.before.len);
        FUZZ_REQUIRE(fsvg_demangle(&arena, name.before, &text.name) == FSVG_OK);
        FUZZ_REQUIRE(fsvg_frames_add(&arena, &frames, &text, &(uint32_t){0}) == FSVG_OK);
    }
    fsvg_owners owners;
    FUZZ_REQUIRE(fsvg_find_owners(&frames, NULL, &arena, &owners, &(fsvg_error){{0}}) == FSVG_OK);
    for (size_t i = 0; i < frames.list.len; i++)
        FUZZ_REQUIRE(owners.by_frame[i].package < owners.packages.texts.len);
    fsvg_arena_free(&arena);
}
