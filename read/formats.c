#include "read/formats.h"

#include "base/tar.h"
#include "read/unsupported.h"

/* From the surest signs to the loosest. */
const fsvg_format *const fsvg_formats[] = {
    &fsvg_format_report,
    &fsvg_format_perf_data,
    &fsvg_format_pprof,
    &fsvg_format_jfr,
    &fsvg_format_stackprof_marshal,
    &fsvg_format_pstats,
    &fsvg_format_svg,
    &fsvg_format_xctrace,
    &fsvg_format_async_profiler_html,
    /* JSON */
    &fsvg_format_speedscope,
    &fsvg_format_firefox,
    &fsvg_format_gecko,
    &fsvg_format_heapprofile,
    &fsvg_format_cpuprofile,
    &fsvg_format_stackprof,
    &fsvg_format_flamebearer,
    &fsvg_format_safari,
    &fsvg_format_jfr_json,
    &fsvg_format_ghc_json,
    &fsvg_format_trace_event,
    /* Lines of text */
    &fsvg_format_callgrind,
    &fsvg_format_heaptrack,
    &fsvg_format_memray,
    &fsvg_format_async_profiler_text,
    &fsvg_format_jstack,
    &fsvg_format_goroutines,
    &fsvg_format_go_text,
    &fsvg_format_backtraces,
    &fsvg_format_sample,
    &fsvg_format_instruments,
    &fsvg_format_ghc,
    &fsvg_format_vtune,
    &fsvg_format_visual_studio,
    &fsvg_format_bpftrace,
    &fsvg_format_bcc,
    &fsvg_format_perf,
    &fsvg_format_dtrace,
    &fsvg_format_sizes,
    &fsvg_format_du_ab,
    &fsvg_format_du_ak,
    &fsvg_format_folded,
    &fsvg_format_folded_diff,
    NULL,
};

const fsvg_format *fsvg_format_named(fsvg_str name)
{
    const fsvg_format *const *row = fsvg_formats;
    while (*row && !fsvg_str_is_any_case(name, (*row)->name))
        row++;
    return *row;
}

static const fsvg_format *find_by_content(const fsvg_format *const *row, fsvg_str head)
{
    bool is_archive = fsvg_may_be_tar(head); /* whose files may hold any lines */
    while (*row && !((*row)->sniff && !(is_archive && (*row)->is_lines) && (*row)->sniff(head)))
        row++;
    return *row;
}

/* A dump is often the end of a long log. This reads on until one is among the next bytes. */
static const fsvg_format *find_dump_in_log(fsvg_input *in, fsvg_str head)
{
    enum {
        OVERLAP = 16 << 10,
        LONGEST_LOG = 1 << 30,
    };
    static const fsvg_format *const dumps[] = {&fsvg_format_jstack, &fsvg_format_goroutines,
                                               &fsvg_format_go_text, &fsvg_format_backtraces, NULL};
    const fsvg_format *found = NULL;
    while (!found && head.len == FSVG_SNIFF_SIZE && fsvg_input_offset(in) < LONGEST_LOG) {
        uint64_t end = fsvg_input_offset(in) + FSVG_SNIFF_SIZE - OVERLAP;
        for (fsvg_str line; fsvg_input_offset(in) < end;)
            if (!fsvg_input_next_line(in, &line))
                return NULL;
        head = fsvg_str_head(fsvg_input_peek(in, FSVG_SNIFF_SIZE), FSVG_SNIFF_SIZE);
        found = find_by_content(dumps, head);
    }
    return found;
}

static bool is_binary(fsvg_str head)
{
    return fsvg_str_split(head, '\0').found;
}

static bool has_bare_cr_endings(fsvg_str head)
{
    head = fsvg_str_trim_end(head);
    return !fsvg_str_has(head, "\n") && fsvg_str_has(head, "\r") && !is_binary(head);
}

static fsvg_status fail_unrecognised(const char *name, fsvg_str head, fsvg_error *err)
{
    static const char hint[] = "--list-formats shows what flamesvg reads, and --from forces one";
    const char *advice = fsvg_unsupported_advice(head);
    if (advice)
        return fsvg_fail(err, FSVG_ERR_FORMAT, "%s: %s", name, advice);
    if (is_binary(head))
        return fsvg_fail(err, FSVG_ERR_FORMAT,
                         "%s: this seems to be binary data, not a profile; %s", name, hint);
    const char *kind = fsvg_kind_of_text(head);
    if (kind)
        return fsvg_fail(err, FSVG_ERR_FORMAT, "%s: this seems to be %s; %s", name, kind, hint);
    fsvg_str first_line = fsvg_str_trim(fsvg_str_split(fsvg_str_trim(head), '\n').before);
    return fsvg_fail(err, FSVG_ERR_FORMAT,
                     "%s: this seems to be plain text, not a profile: it starts \"%.*s\", where "
                     "a folded stack looks like \"main;parse 42\"; %s",
                     name, FSVG_EXCERPT(first_line), hint);
}

fsvg_status fsvg_choose_format(fsvg_input *in, const char *name, const fsvg_format **format,
                               fsvg_error *err)
{
    if (name && !(*format = fsvg_format_named(fsvg_str_of(name))))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "--from: no format is named \"%s\"; --list-formats shows them all", name);
    fsvg_str head = fsvg_str_head(fsvg_input_peek(in, FSVG_SNIFF_SIZE), FSVG_SNIFF_SIZE);
    FSVG_TRY(fsvg_input_status(in, err));
    if (head.len < FSVG_SNIFF_SIZE && fsvg_str_trim(head).len == 0)
        return fsvg_fail(err, FSVG_ERR_EMPTY, "%s is empty: there are no stacks to read",
                         fsvg_input_name(in));
    if (!name)
        *format = find_by_content(fsvg_formats, head);
    if ((!*format || (*format)->is_lines) && has_bare_cr_endings(head))
        return fsvg_fail(err, FSVG_ERR_FORMAT,
                         "%s: its lines end in a carriage return (CR) alone; convert those line "
                         "endings with `tr '\\r' '\\n'`",
                         fsvg_input_name(in));
    if (*format)
        return FSVG_OK;
    fsvg_status status = fail_unrecognised(fsvg_input_name(in), head, err);
    if (!is_binary(head) && fsvg_str_has(head, "\n"))
        *format = find_dump_in_log(in, head);
    return *format ? FSVG_OK : status;
}
