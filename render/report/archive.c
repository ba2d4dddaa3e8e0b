#include "render/report/archive.h"

#include "base/base64.h"
#include "base/gzip.h"
#include "model/embedding.h"
#include "model/encoding.h"
#include "render/json.h"

enum {
    /* Beyond this size, the time that tighter packing takes is noticed. */
    LARGE_BLOCK = 1 << 18,
};

static fsvg_status put_gzipped(fsvg_output *out, fsvg_str bytes, fsvg_arena *scratch)
{
    fsvg_buffer packed = {0};
    FSVG_TRY(fsvg_gzip(bytes, bytes.len > LARGE_BLOCK ? FSVG_GZIP_FAST : FSVG_GZIP_USUAL, scratch,
                       &packed));
    fsvg_put_base64(out, fsvg_buffer_text(&packed));
    return FSVG_OK;
}

static fsvg_status pack(const char *id, fsvg_output *content, fsvg_arena *arena, fsvg_str *block)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_str bytes;
    FSVG_TRY(fsvg_output_text(content, &bytes));
    fsvg_put_format(&out, "<script id=\"%s\" type=\"application/gzip\">", id);
    FSVG_TRY(put_gzipped(&out, bytes, content->arena));
    fsvg_put(&out, "</script>\n");
    return fsvg_output_text(&out, block);
}

fsvg_status fsvg_pack_profile(const fsvg_profile *profile, fsvg_arena *arena, fsvg_str *block)
{
    fsvg_arena scratch = {0};
    fsvg_output encoded = fsvg_output_to_memory(&scratch);
    fsvg_profile_encode(profile, &encoded);
    fsvg_status status = pack(FSVG_PROFILE_BLOCK, &encoded, arena, block);
    fsvg_arena_free(&scratch);
    return status;
}

static void emit_ids(fsvg_json_writer *json, const char *key, const uint32_t *ids, size_t count)
{
    fsvg_emit_array(json, key);
    for (size_t i = 0; i < count; i++)
        fsvg_emit_int(json, NULL, ids[i]);
    fsvg_emit_array_end(json);
}

/* A package that no packed frame belongs to keeps its id and loses its name. */
static fsvg_status emit_packages(fsvg_json_writer *json, const fsvg_report_plan *plan,
                                 const uint32_t *by_frame, size_t count, fsvg_arena *scratch)
{
    const fsvg_strs *names = &plan->answer.summary.owners.packages.texts;
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(scratch, is_used, names->len));
    for (size_t frame = 0; frame < count; frame++)
        is_used[by_frame[frame]] = true;
    emit_ids(json, "packageColors", plan->package_colors, names->len);
    fsvg_emit_array(json, "packageNames");
    for (size_t i = 0; i < names->len; i++)
        fsvg_emit_string(json, NULL, is_used[i] ? names->items[i] : FSVG_STR(""));
    fsvg_emit_array_end(json);
    return FSVG_OK;
}

/* Most frames stand for their own function, so it is stored XOR the frame, which gives 0. */
static fsvg_status emit_frames(fsvg_json_writer *json, const fsvg_report_plan *plan,
                               const fsvg_thinned *thinned, fsvg_arena *scratch)
{
    const fsvg_frames *packed = thinned ? &thinned->profile.frames : &plan->profile->frames;
    size_t count = packed->list.len;
    uint32_t *functions, *colors, *packages, *origins;
    FSVG_TRY(fsvg_identify_functions(packed, scratch, &functions));
    FSVG_TRY(FSVG_ALLOC(scratch, colors, count));
    FSVG_TRY(FSVG_ALLOC(scratch, packages, count));
    FSVG_TRY(FSVG_ALLOC(scratch, origins, count));
    for (uint32_t frame = 0; frame < count; frame++) {
        colors[frame] = FSVG_NEUTRAL;
        functions[frame] ^= frame;
    }
    for (uint32_t old = 1; old < plan->profile->frames.list.len; old++) {
        uint32_t frame = thinned ? thinned->frames[old] : old;
        if (frame == 0)
            continue;
        colors[frame] = plan->frame_colors[old];
        packages[frame] = plan->answer.summary.owners.by_frame[old].package;
        origins[frame] = plan->answer.summary.owners.by_frame[old].origin;
    }
    emit_ids(json, "functions", functions, count);
    emit_ids(json, "colors", colors, count);
    emit_ids(json, "packages", packages, count);
    emit_ids(json, "origins", origins, count);
    return emit_packages(json, plan, packages, count, scratch);
}

/* The packed frame of each function that the script-free layer may link to, by its row. */
static void emit_linked_frames(fsvg_json_writer *json, const fsvg_report_plan *plan,
                               const fsvg_thinned *thinned, uint32_t function)
{
    const fsvg_functions *functions = &plan->answer.summary.functions;
    if (function >= functions->len)
        return;
    uint32_t frame = functions->items[function].frame;
    fsvg_emit_array(json, NULL);
    fsvg_emit_int(json, NULL, function);
    fsvg_emit_int(json, NULL, thinned ? thinned->frames[frame] : frame);
    fsvg_emit_array_end(json);
}

static void emit_links(fsvg_json_writer *json, const fsvg_report_plan *plan,
                       const fsvg_thinned *thinned)
{
    const fsvg_findings *findings = &plan->answer.findings;
    fsvg_emit_array(json, "sandwiches");
    emit_linked_frames(json, plan, thinned, plan->first_function);
    for (size_t i = 0; i < findings->len; i++)
        emit_linked_frames(json, plan, thinned, findings->items[i].function);
    for (uint32_t function = 0; function < FSVG_MOST_SANDWICHES; function++)
        emit_linked_frames(json, plan, thinned, function);
    fsvg_emit_array_end(json);
}

static void emit_scales(fsvg_json_writer *json)
{
    fsvg_legend changes = fsvg_change_legend();
    fsvg_emit_array(json, "originNames");
    for (fsvg_origin origin = 0; origin < FSVG_ORIGIN_COUNT; origin++)
        fsvg_emit_text(json, NULL, fsvg_origin_name(origin));
    fsvg_emit_array_end(json);
    fsvg_emit_array(json, "changeColors");
    for (size_t i = 0; i < changes.len; i++)
        fsvg_emit_int(json, NULL, changes.items[i].color);
    fsvg_emit_array_end(json);
}

static fsvg_status put_annex(const fsvg_report_plan *plan, const fsvg_thinned *thinned,
                             fsvg_output *out)
{
    const fsvg_picture *picture = plan->picture;
    fsvg_json_writer json = {.out = out};
    fsvg_emit_object(&json, NULL);
    FSVG_TRY(emit_frames(&json, plan, thinned, out->arena));
    emit_scales(&json);
    emit_links(&json, plan, thinned);
    fsvg_emit_number(&json, "factor", picture->factor > 0 ? picture->factor : 1, FSVG_MAX_SCALE);
    fsvg_emit_string(&json, "countName", fsvg_str_of(picture->count_name));
    fsvg_emit_bool(&json, "isIcicle", picture->layout == FSVG_LAYOUT_ICICLE);
    fsvg_emit_bool(&json, "hasOrder", plan->lanes.len > 0 && !thinned);
    fsvg_emit_bool(&json, "asksForSandwich", plan->answer.sandwiched != NULL);
    fsvg_emit_object_end(&json);
    return FSVG_OK;
}

fsvg_status fsvg_pack_annex(const fsvg_report_plan *plan, const fsvg_thinned *thinned,
                            fsvg_arena *arena, fsvg_str *block)
{
    fsvg_arena scratch = {0};
    fsvg_output json = fsvg_output_to_memory(&scratch);
    fsvg_status status = put_annex(plan, thinned, &json);
    if (status == FSVG_OK)
        status = pack("flamesvg-annex", &json, arena, block);
    fsvg_arena_free(&scratch);
    return status;
}
