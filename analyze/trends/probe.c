#include "analyze/trends/probe.h"

#include "analyze/compare/blur.h"
#include "model/rewrite.h"

#include <math.h>

#define ID_KEY "\x01id"

static fsvg_status merge_lines(fsvg_profile *profile)
{
    fsvg_buffer name = {0};
    uint32_t *frames;
    size_t count = profile->frames.list.len;
    FSVG_TRY(FSVG_ALLOC(&profile->arena, frames, count));
    for (uint32_t frame = 1; frame < count; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(&profile->frames, frame);
        FSVG_TRY(fsvg_drop_line(&text.name, &profile->arena, &name));
        FSVG_TRY(fsvg_profile_frame(profile, &text, &frames[frame]));
    }
    return name.len == 0 ? FSVG_OK : fsvg_replace_frames(profile, frames, &profile->arena);
}

fsvg_status fsvg_read_probe(const fsvg_query *query, fsvg_selection selection, fsvg_probe *probe)
{
    *probe = (fsvg_probe){.query = query};
    fsvg_profile *profile = &probe->profile;
    fsvg_error *err = query->history->db.err;
    fsvg_reading reading = {.tags = &(fsvg_strs){0}, .id_key = ID_KEY};
    selection.group_by = (fsvg_strs){0};
    selection.reverse = false;
    FSVG_TRY(fsvg_query_read(query, &reading, profile));
    fsvg_status status = fsvg_select(profile, &selection, &(fsvg_warnings){0}, err);
    FSVG_TRY(FSVG_ALLOC(&profile->arena, probe->samples, fsvg_query_sample_count(query)));
    /* The selection may leave nothing of one side of a comparison. */
    if (status != FSVG_OK)
        return status == FSVG_ERR_USAGE ? FSVG_OK : status;
    FSVG_TRY(merge_lines(profile));
    for (uint32_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        uint32_t label = fsvg_profile_label_value(profile, sample.labels, FSVG_STR(ID_KEY));
        uint64_t id;
        if (sample.side == FSVG_AFTER && label != FSVG_NONE &&
            fsvg_parse_uint(fsvg_frames_string(&profile->frames, label), &id) &&
            id < fsvg_query_sample_count(query))
            probe->samples[id] = i + 1;
    }
    return fsvg_summarize(profile, profile->metric, selection.app, &profile->arena, &probe->summary,
                          err);
}

typedef struct scanning {
    const fsvg_probe *probe;
    fsvg_tally *tally;
    uint32_t metric;
    double per_unit, per_digit; /* in the tally's unit */
} scanning;

static fsvg_status take_piece(void *context, const fsvg_piece *piece, int64_t time)
{
    (void)time;
    const scanning *scan = context;
    fsvg_tally *tally = scan->tally;
    double period = scan->per_unit * fsvg_piece_period(piece, scan->metric);
    tally->profiles += FSVG_MIN(piece->facts.profiles, UINT32_MAX);
    for (size_t i = 0; i < piece->samples.len; i++) {
        uint32_t kept = scan->probe->samples[piece->samples.items[i]];
        double weight =
            scan->per_digit * (double)piece->weights.items[i * piece->metric_count + scan->metric];
        if (kept == 0)
            continue;
        tally->variance += period * weight;
        tally->add(tally->context, kept - 1, weight);
    }
    return FSVG_OK;
}

fsvg_status fsvg_tally_stream(const fsvg_probe *probe, const fsvg_stream *stream, fsvg_tally *tally)
{
    scanning scan = {probe, tally, .metric = fsvg_stream_metric(stream, probe->query->metric)};
    const fsvg_metric *metric = &stream->metrics.items[scan.metric];
    int places = 0;
    fsvg_unit_converts(metric->unit, tally->unit, &places);
    scan.per_unit = pow(10, places);
    scan.per_digit = pow(10, places - metric->scale);
    return fsvg_query_scan(probe->query, stream,
                           &(fsvg_scan){tally->period, FSVG_END_OF_TIME, take_piece, &scan});
}
