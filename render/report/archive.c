#include "render/report/archive.h"

#include "base/base64.h"
#include "model/embedding.h"
#include "model/encoding.h"
#include "render/json.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    /* Beyond this size, the time that tighter packing takes is noticed. */
    LARGE_BLOCK = 1 << 18,
    GZIP_WINDOW = 15 + 16,
    CHUNK = 3 << 14, /* a multiple of 3, so that chunks of base64 join without padding */
};

static fsvg_status put_gzipped(fsvg_output *out, fsvg_str bytes)
{
    z_stream stream = {0};
    int level = bytes.len > LARGE_BLOCK ? Z_BEST_SPEED : Z_DEFAULT_COMPRESSION;
    if (deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        return FSVG_ERR_MEMORY;
    char chunk[CHUNK];
    for (int state = Z_OK; state == Z_OK;) {
        stream.next_out = (Bytef *)chunk;
        stream.avail_out = sizeof chunk;
        while (state == Z_OK && stream.avail_out > 0) {
            fsvg_str rest = fsvg_str_skip(bytes, stream.total_in);
            stream.next_in = (const Bytef *)rest.ptr;
            stream.avail_in = (uInt)FSVG_MIN(rest.len, (size_t)1 << 30);
            state = deflate(&stream, stream.avail_in == rest.len ? Z_FINISH : Z_NO_FLUSH);
        }
        fsvg_put_base64(out, (fsvg_str){chunk, sizeof chunk - stream.avail_out});
    }
    deflateEnd(&stream);
    return FSVG_OK;
}

static fsvg_status pack(const char *id, fsvg_output *content, fsvg_arena *arena, fsvg_str *block)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_str bytes;
    FSVG_TRY(fsvg_output_text(content, &bytes));
    fsvg_put_format(&out, "<script id=\"%s\" type=\"application/gzip\">", id);
    FSVG_TRY(put_gzipped(&out, bytes));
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
static fsvg_status emit_packages(fsvg_json_writer *json, const fsvg_outline *outline,
                                 const uint32_t *by_frame, size_t count, fsvg_arena *scratch)
{
    const fsvg_strs *names = &outline->answer.summary.owners.packages.texts;
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(scratch, is_used, names->len));
    for (size_t frame = 0; frame < count; frame++)
        is_used[by_frame[frame]] = true;
    emit_ids(json, "packageColors", outline->package_colors, names->len);
    fsvg_emit_array(json, "packageNames");
    for (size_t i = 0; i < names->len; i++)
        fsvg_emit_string(json, NULL, is_used[i] ? names->items[i] : FSVG_STR(""));
    fsvg_emit_array_end(json);
    return FSVG_OK;
}

/* Most frames stand for their own function, so it is stored XOR the frame, which gives 0. */
static fsvg_status emit_frames(fsvg_json_writer *json, const fsvg_outline *outline,
                               const fsvg_thinned *thinned, fsvg_arena *scratch)
{
    const fsvg_frames *packed = thinned ? &thinned->profile.frames : &outline->profile->frames;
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
    for (uint32_t old = 1; old < outline->profile->frames.list.len; old++) {
        uint32_t frame = thinned ? thinned->frames[old] : old;
        if (frame == 0)
            continue;
        colors[frame] = outline->frame_colors[old];
        packages[frame] = outline->answer.summary.owners.by_frame[old].package;
        origins[frame] = outline->answer.summary.owners.by_frame[old].origin;
    }
    emit_ids(json, "functions", functions, count);
    emit_ids(json, "colors", colors, count);
    emit_ids(json, "packages", packages, count);
    emit_ids(json, "origins", origins, count);
    return emit_packages(json, outline, packages, count, scratch);
}

/* The packed frame of each function that the script-free layer may link to, by its row. */
static void emit_linked_frames(fsvg_json_writer *json, const fsvg_outline *outline,
                               const fsvg_thinned *thinned, uint32_t function)
{
    const fsvg_functions *functions = &outline->answer.summary.functions;
    if (function >= functions->len)
        return;
    uint32_t frame = functions->items[function].frame;
    fsvg_emit_array(json, NULL);
    fsvg_emit_int(json, NULL, function);
    fsvg_emit_int(json, NULL, thinned ? thinned->frames[frame] : frame);
    fsvg_emit_array_end(json);
}

static void emit_links(fsvg_json_writer *json, const fsvg_outline *outline,
                       const fsvg_thinned *thinned)
{
    const fsvg_findings *findings = &outline->answer.findings;
    fsvg_emit_array(json, "sandwiches");
    emit_linked_frames(json, outline, thinned, outline->first_function);
    for (size_t i = 0; i < findings->len; i++)
        emit_linked_frames(json, outline, thinned, findings->items[i].function);
    for (uint32_t function = 0; function < FSVG_MOST_SANDWICHES; function++)
        emit_linked_frames(json, outline, thinned, function);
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

static fsvg_status put_annex(const fsvg_outline *outline, const fsvg_thinned *thinned,
                             fsvg_output *out)
{
    const fsvg_picture *picture = outline->picture;
    fsvg_json_writer json = {.out = out};
    fsvg_emit_object(&json, NULL);
    FSVG_TRY(emit_frames(&json, outline, thinned, out->arena));
    emit_scales(&json);
    emit_links(&json, outline, thinned);
    fsvg_emit_number(&json, "factor", picture->factor > 0 ? picture->factor : 1, FSVG_MAX_SCALE);
    fsvg_emit_string(&json, "countName", fsvg_str_of(picture->count_name));
    fsvg_emit_bool(&json, "isIcicle", picture->layout == FSVG_LAYOUT_ICICLE);
    fsvg_emit_bool(&json, "hasOrder", outline->lanes.len > 0 && !thinned);
    fsvg_emit_bool(&json, "asksForSandwich", outline->answer.sandwiched != NULL);
    fsvg_emit_object_end(&json);
    return FSVG_OK;
}

fsvg_status fsvg_pack_annex(const fsvg_outline *outline, const fsvg_thinned *thinned,
                            fsvg_arena *arena, fsvg_str *block)
{
    fsvg_arena scratch = {0};
    fsvg_output json = fsvg_output_to_memory(&scratch);
    fsvg_status status = put_annex(outline, thinned, &json);
    if (status == FSVG_OK)
        status = pack("flamesvg-annex", &json, arena, block);
    fsvg_arena_free(&scratch);
    return status;
}
