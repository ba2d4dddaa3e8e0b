#include "history/export.h"

fsvg_status fsvg_export_start(fsvg_exporter *exporter)
{
    const fsvg_stream *shape = exporter->shape;
    fsvg_profile *profile = exporter->profile;
    profile->is_diff = shape->is_diff;
    profile->is_partial = shape->is_partial;
    for (size_t i = 0; i < shape->metrics.len; i++) {
        const fsvg_metric *model = &shape->metrics.items[i];
        uint32_t id;
        FSVG_TRY(
            fsvg_profile_metric(profile, fsvg_str_of(model->name), fsvg_str_of(model->unit), &id));
        profile->metrics.items[id].meaning = model->meaning;
        profile->metrics.items[id].is_gauge = model->is_gauge;
        profile->metrics.items[id].scale = model->scale;
        profile->metrics.items[id].was_rounded = model->was_rounded;
    }
    exporter->draft = (fsvg_label_draft){.profile = profile, .arena = exporter->arena};
    FSVG_TRY(FSVG_ALLOC(exporter->arena, exporter->weights, shape->metrics.len));
    static const fsvg_part parts[] = {FSVG_PART_FRAMES, FSVG_PART_STACKS, FSVG_PART_LOCATIONS,
                                      FSVG_PART_PATHS};
    for (size_t i = 0; i < FSVG_COUNT(parts); i++)
        FSVG_TRY(FSVG_ALLOC(exporter->arena, exporter->ids[parts[i]],
                            fsvg_dictionary_count(exporter->dictionary, parts[i])));
    return FSVG_OK;
}

fsvg_status fsvg_export_tags(fsvg_exporter *exporter, const fsvg_tags *tags)
{
    exporter->tags = FSVG_NO_LABELS;
    for (size_t i = 0; i < tags->len; i++)
        FSVG_TRY(fsvg_profile_label(exporter->profile, tags->items[i].key, tags->items[i].value,
                                    &exporter->tags));
    return FSVG_OK;
}

static fsvg_status export_frame(fsvg_exporter *exporter, uint32_t id)
{
    if (exporter->ids[FSVG_PART_FRAMES][id])
        return FSVG_OK;
    fsvg_dictionary *dictionary = exporter->dictionary;
    const uint32_t *row = fsvg_dictionary_row(dictionary, FSVG_PART_FRAMES, id);
    fsvg_frame_text text = {
        .name = fsvg_dictionary_text(dictionary, row[FSVG_FRAME_NAME]),
        .file = fsvg_dictionary_text(dictionary, row[FSVG_FRAME_FILE]),
        .module = fsvg_dictionary_text(dictionary, row[FSVG_FRAME_MODULE]),
        .detail = fsvg_dictionary_text(dictionary, row[FSVG_FRAME_DETAIL]),
        .kind = (fsvg_frame_kind)row[FSVG_FRAME_KIND],
        .line = row[FSVG_FRAME_LINE],
    };
    return fsvg_profile_frame(exporter->profile, &text, &exporter->ids[FSVG_PART_FRAMES][id]);
}

static fsvg_status export_location(fsvg_exporter *exporter, uint32_t id)
{
    uint32_t *exported = &exporter->ids[FSVG_PART_LOCATIONS][id];
    if (*exported)
        return FSVG_OK;
    fsvg_profile *profile = exporter->profile;
    const uint32_t *row = fsvg_dictionary_row(exporter->dictionary, FSVG_PART_LOCATIONS, id);
    FSVG_TRY(export_frame(exporter, row[FSVG_LOCATION_FRAME]));
    fsvg_location location = {
        .frame = exporter->ids[FSVG_PART_FRAMES][row[FSVG_LOCATION_FRAME]],
        .line = row[FSVG_LOCATION_LINE],
        .is_inlined = row[FSVG_LOCATION_IS_INLINED],
    };
    FSVG_TRY(fsvg_intern_add(&profile->arena, &profile->frames.strings,
                             fsvg_dictionary_text(exporter->dictionary, row[FSVG_LOCATION_FILE]),
                             &location.file));
    return fsvg_lines_add(&profile->arena, &profile->lines, location, exported);
}

/* A stack or a path of lines. Climbs to one that is there already, then copies the way back down.
 */
static fsvg_status export_branch(fsvg_exporter *exporter, fsvg_part part, uint32_t id,
                                 uint32_t *branch)
{
    uint32_t *exported = exporter->ids[part];
    while (id != FSVG_ROOT && !exported[id]) {
        FSVG_TRY(FSVG_PUSH(exporter->arena, exporter->path, id));
        id = fsvg_dictionary_row(exporter->dictionary, part, id)[FSVG_ROW_PARENT];
    }
    *branch = exported[id];
    while (exporter->path.len > 0) {
        id = exporter->path.items[--exporter->path.len];
        uint32_t item = fsvg_dictionary_row(exporter->dictionary, part, id)[FSVG_ROW_ITEM];
        if (part == FSVG_PART_STACKS) {
            FSVG_TRY(export_frame(exporter, item));
            FSVG_TRY(fsvg_profile_push(exporter->profile, exporter->ids[FSVG_PART_FRAMES][item],
                                       branch));
        } else {
            FSVG_TRY(export_location(exporter, item));
            FSVG_TRY(fsvg_profile_push_line(exporter->profile,
                                            exporter->ids[FSVG_PART_LOCATIONS][item], branch));
        }
        exported[id] = *branch;
    }
    return FSVG_OK;
}

static fsvg_status export_labels(fsvg_exporter *exporter, uint32_t id, uint32_t *labels)
{
    fsvg_dictionary *dictionary = exporter->dictionary;
    uint64_t key = fsvg_pair(exporter->tags, id);
    *labels = id == FSVG_NO_LABELS ? exporter->tags : fsvg_map_get(&exporter->labels, key);
    if (*labels != FSVG_NONE)
        return FSVG_OK;
    for (*labels = exporter->tags; id != FSVG_NO_LABELS;) {
        const uint32_t *row = fsvg_dictionary_row(dictionary, FSVG_PART_LABELS, id);
        FSVG_TRY(fsvg_draft_label(&exporter->draft,
                                  fsvg_dictionary_text(dictionary, row[FSVG_LABEL_KEY]),
                                  fsvg_dictionary_text(dictionary, row[FSVG_LABEL_VALUE])));
        id = row[FSVG_ROW_PARENT];
    }
    FSVG_TRY(fsvg_finish_labels(&exporter->draft, labels));
    return fsvg_map_set(exporter->arena, &exporter->labels, key, *labels);
}

static fsvg_status export_sample(fsvg_exporter *exporter, uint32_t id, fsvg_sample *sample)
{
    const uint32_t *row = fsvg_dictionary_row(exporter->dictionary, FSVG_PART_SAMPLES, id);
    sample->side = (fsvg_side)row[FSVG_SAMPLE_SIDE];
    FSVG_TRY(export_branch(exporter, FSVG_PART_STACKS, row[FSVG_SAMPLE_STACK], &sample->stack));
    FSVG_TRY(export_branch(exporter, FSVG_PART_PATHS,
                           exporter->keeps_lines ? row[FSVG_SAMPLE_LINES] : FSVG_NO_LINES,
                           &sample->lines));
    FSVG_TRY(export_labels(exporter, row[FSVG_SAMPLE_LABELS], &sample->labels));
    if (!exporter->id_key)
        return FSVG_OK;
    fsvg_short_text number = fsvg_decimal_text((fsvg_decimal){id, 0});
    return fsvg_profile_label(exporter->profile, fsvg_str_of(exporter->id_key),
                              fsvg_str_of(number.text), &sample->labels);
}

static void add_periods(fsvg_exporter *exporter, const fsvg_piece *piece)
{
    for (size_t i = 0; i < piece->metric_count; i++) {
        fsvg_metric *metric = &exporter->profile->metrics.items[i];
        fsvg_decimal added = {fsvg_piece_total(piece, i), exporter->shape->metrics.items[i].scale};
        metric->meaning.period =
            fsvg_period_of_sum(metric->meaning.period, fsvg_metric_total(metric),
                               fsvg_piece_period(piece, i), fsvg_decimal_to_double(added));
    }
}

fsvg_status fsvg_export_piece(fsvg_exporter *exporter, const fsvg_piece *piece, int64_t time)
{
    const int64_t *digits = piece->weights.items;
    add_periods(exporter, piece);
    for (size_t i = 0; i < piece->samples.len; i++) {
        fsvg_sample sample;
        FSVG_TRY(export_sample(exporter, piece->samples.items[i], &sample));
        for (uint32_t metric = 0; metric < piece->metric_count; metric++) {
            fsvg_decimal amount = {*digits++, exporter->shape->metrics.items[metric].scale};
            exporter->weights[metric] = (fsvg_weight){metric, amount};
        }
        FSVG_TRY(fsvg_profile_record(exporter->profile, sample, time, exporter->weights,
                                     piece->metric_count));
    }
    return exporter->dictionary->status;
}
