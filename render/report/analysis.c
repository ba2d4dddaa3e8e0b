#include "render/report/analysis.h"

#include "analyze/profile/select/fold.h"
#include "layout/treemap.h"
#include "model/names/short.h"
#include "model/quantity.h"
#include "render/json.h"

enum trait {
    IS_LIBRARY = 1,
    IS_WAIT = 2,
    IS_ANONYMOUS = 4,
};

static const struct {
    char letter;
    const char *name;
} marks[] = {{0, ""}, {'k', "kernel"}, {'j', "JIT"}, {'i', "inlined"}, {'w', "waker"}};

typedef struct analysis {
    const fsvg_report_plan *plan;
    const fsvg_summary *summary;
    const fsvg_thinned *thinned;
    const fsvg_frames *frames; /* those that are packed, by whose ids the script goes */
    uint32_t *sources;         /* by packed frame: the plan's; 0 for one that thinning made */
    fsvg_json_writer json;
    fsvg_arena *arena;
} analysis;

static uint32_t packed_frame(const analysis *at, uint32_t frame)
{
    return at->thinned ? at->thinned->frames[frame] : frame;
}

static fsvg_status trace_frames(analysis *at)
{
    FSVG_TRY(FSVG_ALLOC(at->arena, at->sources, at->frames->list.len));
    for (uint32_t frame = 1; frame < at->plan->profile->frames.list.len; frame++)
        at->sources[packed_frame(at, frame)] = frame;
    at->sources[0] = 0;
    return FSVG_OK;
}

static bool has_timeline(const analysis *at)
{
    return at->plan->lanes.len > 0 && !at->thinned;
}

static uint32_t color_of(const analysis *at, uint32_t frame)
{
    return at->plan->frame_colors[frame];
}

static uint32_t package_of(const analysis *at, uint32_t frame)
{
    return at->summary->owners.by_frame[frame].package;
}

static uint32_t origin_of(const analysis *at, uint32_t frame)
{
    return at->summary->owners.by_frame[frame].origin;
}

static uint32_t mark_of(const analysis *at, uint32_t frame)
{
    char letter = fsvg_name_mark(fsvg_frame_name(at->summary->tree.frames, frame));
    uint32_t mark = FSVG_COUNT(marks) - 1;
    while (mark > 0 && marks[mark].letter != letter)
        mark--;
    return mark;
}

static uint32_t traits_of(const analysis *at, uint32_t frame)
{
    const fsvg_frames *frames = at->summary->tree.frames;
    fsvg_frame_text text = fsvg_frame_describe(frames, frame);
    fsvg_function function = {.name = fsvg_name_unmarked(text.name), .frame = frame};
    if (frame == 0 || text.kind != FSVG_FRAME_FUNCTION)
        return 0;
    bool is_anonymous =
        function.name.len == 0 || fsvg_is_known(&fsvg_known_anonymous_functions, function.name);
    return (fsvg_is_library_frame(frames, &at->summary->owners, frame) ? IS_LIBRARY : 0) |
           (has_timeline(at) && fsvg_is_wait(at->summary, &function) ? IS_WAIT : 0) |
           (is_anonymous && text.file.len + text.module.len > 0 ? IS_ANONYMOUS : 0);
}

static void emit_column(analysis *at, const char *key,
                        uint32_t value_of(const analysis *, uint32_t))
{
    fsvg_emit_array(&at->json, key);
    for (size_t frame = 0; frame < at->frames->list.len; frame++)
        fsvg_emit_int(&at->json, NULL, value_of(at, at->sources[frame]));
    fsvg_emit_array_end(&at->json);
}

/* Most frames stand for their own function, so it is stored XOR the frame, which gives 0. */
static fsvg_status emit_functions(analysis *at)
{
    uint32_t *functions;
    FSVG_TRY(fsvg_identify_functions(at->frames, at->arena, &functions));
    fsvg_emit_array(&at->json, "functions");
    for (uint32_t frame = 0; frame < at->frames->list.len; frame++)
        fsvg_emit_int(&at->json, NULL, functions[frame] ^ frame);
    fsvg_emit_array_end(&at->json);
    return FSVG_OK;
}

static fsvg_status emit_labels(analysis *at)
{
    size_t count = at->frames->list.len;
    fsvg_name_forms *forms;
    FSVG_TRY(FSVG_ALLOC(at->arena, forms, count));
    for (uint32_t frame = 1; frame < count; frame++) {
        fsvg_str name = fsvg_name_unmarked(fsvg_frame_name(at->frames, frame));
        if (at->frames->list.items[frame].kind == FSVG_FRAME_FUNCTION)
            FSVG_TRY(fsvg_shorten_function(name, at->arena, &forms[frame]));
        if (fsvg_str_equal(forms[frame].last, name))
            forms[frame] = (fsvg_name_forms){0};
    }
    fsvg_emit_array(&at->json, "ownNames");
    for (size_t frame = 0; frame < count; frame++)
        fsvg_emit_string(&at->json, NULL, forms[frame].last);
    fsvg_emit_array_end(&at->json);
    fsvg_emit_array(&at->json, "scopes");
    for (size_t frame = 0; frame < count; frame++) {
        fsvg_str telling = forms[frame].telling;
        fsvg_emit_string(&at->json, NULL,
                         (fsvg_str){telling.ptr, telling.len - forms[frame].last.len});
    }
    fsvg_emit_array_end(&at->json);
    return FSVG_OK;
}

/* A package that no packed frame belongs to keeps its id and loses its name. */
static fsvg_status emit_packages(analysis *at)
{
    const fsvg_strs *names = &at->summary->owners.packages.texts;
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(at->arena, is_used, names->len));
    for (size_t frame = 0; frame < at->frames->list.len; frame++)
        is_used[package_of(at, at->sources[frame])] = true;
    fsvg_emit_array(&at->json, "packageNames");
    fsvg_emit_text(&at->json, NULL, FSVG_NO_PACKAGE);
    for (size_t i = 1; i < names->len; i++)
        fsvg_emit_string(&at->json, NULL, is_used[i] ? names->items[i] : FSVG_STR(""));
    fsvg_emit_array_end(&at->json);
    fsvg_emit_array(&at->json, "packageColors");
    for (size_t i = 0; i < names->len; i++)
        fsvg_emit_int(&at->json, NULL, at->plan->package_colors[i]);
    fsvg_emit_array_end(&at->json);
    return FSVG_OK;
}

static fsvg_status emit_frames(analysis *at)
{
    FSVG_TRY(trace_frames(at));
    FSVG_TRY(emit_functions(at));
    emit_column(at, "colors", color_of);
    emit_column(at, "packages", package_of);
    emit_column(at, "origins", origin_of);
    emit_column(at, "marks", mark_of);
    emit_column(at, "traits", traits_of);
    FSVG_TRY(emit_labels(at));
    return emit_packages(at);
}

static void emit_frame_kinds(fsvg_json_writer *json)
{
    fsvg_emit_object(json, "traitBits");
    fsvg_emit_int(json, "library", IS_LIBRARY);
    fsvg_emit_int(json, "wait", IS_WAIT);
    fsvg_emit_int(json, "anonymous", IS_ANONYMOUS);
    fsvg_emit_object_end(json);
    fsvg_emit_array(json, "markKinds");
    for (size_t i = 0; i < FSVG_COUNT(marks); i++) {
        fsvg_emit_object(json, NULL);
        fsvg_emit_text(json, "name", marks[i].name);
        fsvg_emit_int(json, "length", marks[i].letter ? (int64_t)strlen("_[k]") : 0);
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
    fsvg_emit_array(json, "originNames");
    for (fsvg_origin origin = 0; origin < FSVG_ORIGIN_COUNT; origin++)
        fsvg_emit_text(json, NULL, fsvg_origin_name(origin));
    fsvg_emit_array_end(json);
}

static void emit_measure(fsvg_json_writer *json, fsvg_measure measure)
{
    fsvg_unit_steps steps = fsvg_steps_of_unit(measure.unit);
    fsvg_emit_object(json, "measure");
    fsvg_emit_array(json, "units");
    for (size_t i = 0; i < steps.len; i++)
        fsvg_emit_text(json, NULL, steps.names[i]);
    if (steps.len == 0)
        fsvg_emit_text(json, NULL, measure.unit);
    fsvg_emit_array_end(json);
    fsvg_emit_text(json, "singular", fsvg_unit_singular(measure.unit).text);
    fsvg_emit_text(json, "zeroUnit", steps.of_zero);
    fsvg_emit_number(json, "step", steps.step, 0);
    fsvg_emit_number(json, "first", steps.first, 0);
    fsvg_emit_int(json, "scale", measure.scale);
    fsvg_emit_number(json, "factor", measure.factor > 0 ? measure.factor : 1, FSVG_MAX_SCALE);
    fsvg_emit_int(json, "decimals", fsvg_measure_amount(&measure, 1).scale);
    fsvg_emit_object_end(json);
}

static void emit_sides(fsvg_json_writer *json, const char *key, const double by_side[2])
{
    fsvg_emit_object(json, key);
    fsvg_emit_number(json, "before", by_side[FSVG_BEFORE], FSVG_MAX_SCALE);
    fsvg_emit_number(json, "after", by_side[FSVG_AFTER], FSVG_MAX_SCALE);
    fsvg_emit_object_end(json);
}

static void emit_noise(fsvg_json_writer *json, const fsvg_noise *noise)
{
    fsvg_emit_object(json, "noise");
    fsvg_emit_number(json, "drift", noise->drift, FSVG_MAX_SCALE);
    emit_sides(json, "counting", noise->counting);
    emit_sides(json, "spread", noise->spread);
    fsvg_emit_object_end(json);
}

static fsvg_status emit_metrics(analysis *at)
{
    const fsvg_profile *profile = at->plan->profile;
    fsvg_json_writer *json = &at->json;
    fsvg_emit_array(json, "metrics");
    for (uint32_t id = 0; id < profile->metrics.len; id++) {
        fsvg_summary other = *at->summary;
        other.metric = id;
        if (id != profile->metric)
            other.measure = fsvg_measure_of(&profile->metrics.items[id], NULL, 0);
        fsvg_str subtitle;
        FSVG_TRY(fsvg_report_subtitle(at->plan, id, &other.measure, at->arena, &subtitle));
        const fsvg_wording *wording = fsvg_wording_of(&other);
        fsvg_emit_object(json, NULL);
        emit_measure(json, other.measure);
        fsvg_emit_string(json, "subtitle", subtitle);
        fsvg_emit_text(json, "ranking", fsvg_ranking_title(&other));
        fsvg_emit_text(json, "item", wording->item);
        fsvg_emit_bool(json, "waitsAreIdle", wording->can_idle);
        fsvg_emit_number(json, "period", profile->metrics.items[id].meaning.period, FSVG_MAX_SCALE);
        if (id == profile->metric && fsvg_verdict_noise(at->plan->answer.verdict))
            emit_noise(json, fsvg_verdict_noise(at->plan->answer.verdict));
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
    return FSVG_OK;
}

static void emit_heat_grid(fsvg_json_writer *json, const fsvg_heat_grid *grid)
{
    fsvg_emit_object(json, "heat");
    fsvg_emit_int(json, "columns", grid->columns);
    fsvg_emit_int(json, "rows", grid->rows);
    fsvg_emit_int(json, "cell", grid->cell);
    fsvg_emit_int(json, "color", FSVG_HEAT_COLOR);
    fsvg_emit_array(json, "shades");
    for (size_t i = 0; i < FSVG_HEAT_SHADES; i++)
        fsvg_emit_number(json, NULL, fsvg_heat_shades[i], 2);
    fsvg_emit_array_end(json);
    fsvg_emit_object_end(json);
}

static fsvg_status emit_timeline(analysis *at)
{
    const fsvg_profile *profile = at->plan->profile;
    fsvg_json_writer *json = &at->json;
    fsvg_threads threads;
    int64_t interval;
    FSVG_TRY(fsvg_find_threads(profile, at->arena, &threads));
    FSVG_TRY(fsvg_usual_interval(profile, &at->plan->lanes, at->arena, &interval));
    fsvg_emit_object(json, "timeline");
    fsvg_emit_array(json, "threads");
    for (size_t i = 0; i < threads.titles.len; i++)
        fsvg_emit_string(json, NULL, threads.titles.items[i]);
    fsvg_emit_array_end(json);
    fsvg_emit_array(json, "threadOfLabels");
    for (size_t set = 0; set < profile->label_sets.texts.len; set++)
        fsvg_emit_int(json, NULL, threads.by_labels[set]);
    fsvg_emit_array_end(json);
    emit_measure(json, (fsvg_measure){.unit = FSVG_UNIT_NANOSECONDS});
    fsvg_emit_int(json, "interval", interval);
    fsvg_clock clock = fsvg_first_time_metric(profile);
    fsvg_emit_int(json, "timeMetric", clock.lengths ? clock.lengths - profile->metrics.items : -1);
    fsvg_emit_int(json, "timePlaces", clock.places);
    if (at->plan->activity.grid.columns > 0)
        emit_heat_grid(json, &at->plan->activity.grid);
    fsvg_emit_object_end(json);
    return FSVG_OK;
}

static void emit_link(analysis *at, uint32_t function)
{
    const fsvg_functions *functions = &at->summary->functions;
    if (function >= functions->len)
        return;
    fsvg_emit_array(&at->json, NULL);
    fsvg_emit_int(&at->json, NULL, function);
    fsvg_emit_int(&at->json, NULL, packed_frame(at, functions->items[function].frame));
    fsvg_emit_array_end(&at->json);
}

/* The packed frame of each function that the script-free layer may link to, by its row. */
static void emit_links(analysis *at)
{
    const fsvg_findings *findings = &at->plan->answer.findings;
    fsvg_emit_array(&at->json, "sandwiches");
    emit_link(at, at->plan->first_function);
    for (size_t i = 0; i < findings->len; i++)
        emit_link(at, findings->items[i].function);
    for (uint32_t function = 0; function < FSVG_MOST_SANDWICHES; function++)
        emit_link(at, function);
    fsvg_emit_array_end(&at->json);
    fsvg_emit_bool(&at->json, "asksForSandwich", at->plan->answer.sandwiched != NULL);
}

static void emit_change_colors(fsvg_json_writer *json, fsvg_legend changes)
{
    fsvg_emit_array(json, "changeSteps");
    for (size_t i = 0; i < changes.len; i++) {
        fsvg_emit_object(json, NULL);
        fsvg_emit_int(json, "color", changes.items[i].color);
        fsvg_emit_string(json, "label", changes.items[i].label);
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
    fsvg_emit_array(json, "changePercents");
    for (size_t i = 0; i < FSVG_CHANGE_SHADES; i++)
        fsvg_emit_int(json, NULL, fsvg_change_percents[i]);
    fsvg_emit_array_end(json);
}

static void emit_constants(fsvg_json_writer *json)
{
    fsvg_emit_object(json, "folding");
    fsvg_emit_int(json, "longestCycle", FSVG_MAX_CYCLE);
    fsvg_emit_int(json, "passedOn", FSVG_PASSED_ON_PERCENT);
    fsvg_emit_int(json, "mainPath", FSVG_MAIN_PATH_PERCENT);
    fsvg_emit_object_end(json);
    fsvg_emit_number(json, "tileAspect", FSVG_CELL_ASPECT, FSVG_MAX_SCALE);
    fsvg_emit_int(json, "lineShades", FSVG_LINE_SHADES);
    fsvg_emit_object(json, "opening");
    fsvg_emit_int(json, "trunkPercent", FSVG_TRUNK_PERCENT);
    fsvg_emit_int(json, "contextRows", FSVG_CONTEXT_ROWS);
    fsvg_emit_object_end(json);
    fsvg_emit_object(json, "summary");
    fsvg_emit_int(json, "rows", FSVG_SUMMARY_ROWS);
    fsvg_emit_int(json, "labels", FSVG_SUMMARY_LABELS);
    fsvg_emit_object_end(json);
    fsvg_emit_object(json, "words");
    fsvg_emit_string(json, "unnamed", fsvg_function_label(&(fsvg_function){0}));
    fsvg_emit_text(json, "totalChange", FSVG_CHANGE_TITLE);
    fsvg_emit_text(json, "selfChange", FSVG_SELF_CHANGE_TITLE);
    fsvg_emit_object_end(json);
}

static void emit_nouns(fsvg_json_writer *json, const fsvg_nouns *nouns)
{
    fsvg_emit_object(json, "nouns");
    fsvg_emit_text(json, "one", nouns->one);
    fsvg_emit_text(json, "many", nouns->many);
    fsvg_emit_text(json, "table", nouns->table);
    fsvg_emit_text(json, "tree", nouns->tree);
    fsvg_emit_text(json, "sandwich", nouns->sandwich);
    fsvg_emit_text(json, "callers", nouns->callers);
    fsvg_emit_text(json, "callees", nouns->callees);
    fsvg_emit_object_end(json);
}

static void emit_options(analysis *at)
{
    const fsvg_picture *picture = at->plan->picture;
    fsvg_json_writer *json = &at->json;
    fsvg_emit_array(json, "measureOptions");
    if (picture->count_name) {
        fsvg_emit_text(json, NULL, "--countname");
        fsvg_emit_text(json, NULL, picture->count_name);
    }
    if (picture->factor > 0) {
        fsvg_emit_text(json, NULL, "--factor");
        fsvg_emit_text(json, NULL, fsvg_fixed_text(picture->factor, FSVG_MAX_SCALE).text);
    }
    fsvg_emit_array_end(json);
    fsvg_emit_text(json, "app", at->plan->app ? at->plan->app : "");
    fsvg_emit_int(json, "rowHeight", (int64_t)fsvg_report_row_height(picture));
    fsvg_emit_bool(json, "isIcicle", picture->layout == FSVG_LAYOUT_ICICLE);
}

fsvg_status fsvg_write_analysis(const fsvg_report_plan *plan, const fsvg_thinned *thinned,
                                fsvg_output *out)
{
    analysis at = {
        .plan = plan,
        .summary = &plan->answer.summary,
        .thinned = thinned,
        .frames = thinned ? &thinned->profile.frames : &plan->profile->frames,
        .json = {.out = out},
        .arena = out->arena,
    };
    fsvg_emit_object(&at.json, NULL);
    FSVG_TRY(emit_frames(&at));
    emit_frame_kinds(&at.json);
    FSVG_TRY(emit_metrics(&at));
    if (has_timeline(&at))
        FSVG_TRY(emit_timeline(&at));
    emit_links(&at);
    emit_change_colors(&at.json, plan->change_legend);
    emit_constants(&at.json);
    emit_nouns(&at.json, fsvg_nouns_of(at.summary));
    emit_options(&at);
    fsvg_emit_object_end(&at.json);
    return FSVG_OK;
}
