/* The values of options, and the files that options name. */
#include "tests/fuzz/targets.h"

#include "history/time.h"
#include "job/load.h"
#include "read/read.h"
#include "render/color/palette_map.h"
#include "render/svg/attributes.h"
#include "tests/fuzz/support.h"

/* Three lines: the values of --range, --where and --group-by. An empty one is not given. */
void fuzz_selection(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_job job = {.settings.read = {.keep_order = true, .jobs = 1}};
    fsvg_profile profile = {0};
    FUZZ_REQUIRE(fsvg_job_add_file(&job, FUZZ_PROFILE, &profile) == FSVG_OK);
    fsvg_str range = fuzz_next_line(&job.arena, &bytes);
    fsvg_str where = fuzz_next_line(&job.arena, &bytes);
    fsvg_str key = fuzz_next_line(&job.arena, &bytes);
    fsvg_selection selection = {
        .range = range.len > 0 ? range.ptr : NULL,
        .where = {&where, where.len > 0, 1},
        .group_by = {&key, key.len > 0, 1},
    };
    fuzz_succeeded(fsvg_select(&profile, &selection, &job.warnings, &job.err), &job.err);
    fsvg_profile_release(&profile);
    fsvg_arena_free(&job.arena);
}

/* A time on each line. One that is understood must read back from how it is shown. */
void fuzz_times(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    const int64_t now = 20000 * FSVG_DAY;
    fsvg_arena arena = {0};
    while (bytes.len > 0) {
        fsvg_error err = {{0}};
        int64_t time, again;
        const char *text = fuzz_next_line(&arena, &bytes).ptr;
        if (fuzz_succeeded(fsvg_parse_time(text, now, &time, &err), &err))
            FUZZ_REQUIRE(fsvg_parse_time(fsvg_time_text(time).text, now, &again, &err) == FSVG_OK &&
                         again == time);
    }
    fsvg_arena_free(&arena);
}

static void require_no_handler(const fsvg_attribute_list *list)
{
    for (size_t i = 0; i < list->len; i++)
        FUZZ_REQUIRE(!fsvg_str_is_any_case(fsvg_str_head(list->items[i].name, 2), "on"));
}

void fuzz_name_attributes(const fuzz_target *target, fsvg_str bytes)
{
    fsvg_job job = {0};
    fsvg_input *in;
    fsvg_attributes attributes = {0};
    fsvg_status status = fsvg_input_from_memory(target->name, bytes, &in, &job.err);
    if (status == FSVG_OK)
        status = fsvg_read_attributes(in, &job.warnings, &job.arena, &attributes, &job.err);
    fuzz_succeeded(status, &job.err);
    for (size_t i = 0; i < attributes.by_name.len; i++) {
        const fsvg_frame_attributes *frame = &attributes.by_name.items[i];
        FUZZ_REQUIRE(!fsvg_str_is_any_case(fsvg_str_split(frame->href, ':').before, "javascript") ||
                     !fsvg_str_has(frame->href, ":"));
        require_no_handler(&frame->group);
        require_no_handler(&frame->link);
    }
    fsvg_input_close(in);
    fsvg_arena_free(&job.arena);
}

void fuzz_palette_map(const fuzz_target *target, fsvg_str bytes)
{
    fsvg_job job = {0};
    fsvg_input *in;
    fsvg_palette_map map = {.arena = &job.arena};
    fsvg_output out = fuzz_nowhere(&job.arena);
    fsvg_status status = fsvg_input_from_memory(target->name, bytes, &in, &job.err);
    if (status == FSVG_OK)
        status = fsvg_read_palette_map(in, &map, &job.err);
    if (fuzz_succeeded(status, &job.err))
        FUZZ_REQUIRE(fsvg_write_palette_map(&map, &out) == FSVG_OK);
    fsvg_input_close(in);
    fsvg_arena_free(&job.arena);
}
