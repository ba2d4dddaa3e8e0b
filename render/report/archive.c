#include "render/report/archive.h"

#include "base/base64.h"
#include "base/compress/gzip.h"
#include "model/embedding.h"
#include "model/encoding.h"
#include "render/report/analysis.h"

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

fsvg_status fsvg_pack_analysis(const fsvg_report_plan *plan, const fsvg_thinned *thinned,
                               fsvg_arena *arena, fsvg_str *block)
{
    fsvg_arena scratch = {0};
    fsvg_output json = fsvg_output_to_memory(&scratch);
    fsvg_status status = fsvg_write_analysis(plan, thinned, &json);
    if (status == FSVG_OK)
        status = pack("flamesvg-analysis", &json, arena, block);
    fsvg_arena_free(&scratch);
    return status;
}
