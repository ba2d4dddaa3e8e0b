/* The profile that one of our own HTML reports carries. */
#include "base/base64.h"
#include "model/embedding.h"
#include "model/encoding.h"
#include "read/formats.h"

/* What follows the version in the page's mark; empty if this is no page of ours. */
static fsvg_str page_kind(fsvg_str page)
{
    page = fsvg_str_head(page, FSVG_PAGE_MARK_REACH);
    size_t mark = fsvg_str_find(page, FSVG_PAGE_MARK);
    if (mark == FSVG_NOT_FOUND || !fsvg_str_starts(fsvg_str_trim_start(page), "<!"))
        return FSVG_STR("");
    fsvg_str content =
        fsvg_str_split(fsvg_str_skip(page, mark + strlen(FSVG_PAGE_MARK)), '"').before;
    return fsvg_str_split(content, ' ').after;
}

static bool sniff_report(fsvg_str head)
{
    return page_kind(head).len > 0;
}

static fsvg_status find_block(fsvg_reader *reader, fsvg_str page, fsvg_str *block)
{
    const char *name = fsvg_input_name(reader->in);
    fsvg_str kind = page_kind(page);
    if (kind.len == 0)
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT, "%s is not a report that flamesvg wrote",
                         name);
    if (!fsvg_str_is(kind, FSVG_PROFILE_REPORT) && fsvg_str_has(page, "</head>"))
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT,
                         "%s is a %.*s, which holds no profile; to compare sizes, keep the output "
                         "of `flamesvg size --format json`",
                         name, FSVG_EXCERPT(kind));

    size_t start = fsvg_str_find(page, "<script id=\"" FSVG_PROFILE_BLOCK "\"");
    if (start == FSVG_NOT_FOUND && fsvg_str_has(page, "</html>"))
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT,
                         "%s holds no profile: it was written with --no-javascript, or its "
                         "scripts were removed",
                         name);
    fsvg_split content = fsvg_str_split(fsvg_str_split(fsvg_str_skip(page, start), '>').after, '<');
    if (!content.found)
        return fsvg_malformed(reader, "the report is cut off before the end of its profile");
    *block = content.before;
    return FSVG_OK;
}

static fsvg_status decode_block(fsvg_reader *reader, fsvg_str block, fsvg_input **packed)
{
    const char *name = fsvg_input_name(reader->in);
    fsvg_str bytes, format;
    fsvg_status status = fsvg_decode_base64(block, &reader->scratch, &bytes);
    if (status == FSVG_ERR_SYNTAX)
        return fsvg_fail(reader->err, status, "%s: its profile is damaged: it is not base64", name);
    FSVG_TRY(status);
    FSVG_TRY(fsvg_input_from_memory(name, bytes, packed, reader->err));
    FSVG_TRY(fsvg_input_rest(*packed, &bytes, reader->err));
    FSVG_TRY(fsvg_profile_decode(bytes, name, reader->profile, &format, reader->err));
    return fsvg_arena_copy(&reader->scratch, format, &reader->first_format);
}

static fsvg_status read_report(fsvg_reader *reader)
{
    fsvg_str page, block = {0};
    FSVG_TRY(fsvg_input_rest(reader->in, &page, reader->err));
    FSVG_TRY(find_block(reader, page, &block));
    fsvg_input *packed = NULL;
    fsvg_status status = decode_block(reader, block, &packed);
    fsvg_input_close(packed);
    FSVG_TRY(status);

    fsvg_reader_timing(reader, reader->profile->timing);
    const fsvg_strs *notes = &reader->profile->notes;
    for (size_t i = 0; i < notes->len; i++)
        if (fsvg_str_starts(notes->items[i], FSVG_LOSS_NOTE))
            fsvg_warn(reader->warnings, "%s: %.*s", fsvg_input_name(reader->in),
                      FSVG_SPREAD(notes->items[i]));
    return FSVG_OK;
}

const fsvg_format fsvg_format_report = {
    .name = "report",
    .summary = "an HTML report that flamesvg wrote",
    .sniff = sniff_report,
    .read = read_report,
};
