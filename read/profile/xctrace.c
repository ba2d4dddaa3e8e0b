/* Instruments' time-profile or cpu-profile table, from `xctrace export`. Each row is a sample. An
 * element is spelled out once, with an id, and after that is only a `ref` to it. */
#include "base/xml.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"

#define EXPORT_ADVICE                                                                              \
    "export the time-profile table: xctrace export --input NAME.trace --xpath "                    \
    "'/trace-toc/run/data/table[@schema=\"time-profile\"]'"

typedef enum element_kind {
    OTHER,
    ROW,
    TIME,
    WEIGHT,
    CYCLES,
    THREAD,
    PROCESS,
    STATE,
    BACKTRACE,
    FRAME,
    FRAME_NAME, /* an attribute, needed when its frame closes */
    BINARY,
    SOURCE,
    PATH,
    KIND_COUNT
} element_kind;

/* A number, the id of a text, or a pair of a frame or a stack with its lines, as its kind has it.
 */
typedef struct element {
    element_kind kind;
    int64_t value;
} element;

typedef struct open_element {
    element_kind kind;
    uint64_t id;
    bool has_id, is_reference;
} open_element;

typedef struct xctrace_reader {
    fsvg_reader *reader;
    FSVG_VEC(open_element) open;
    FSVG_VEC(element) defined;
    fsvg_map defined_by_id;
    fsvg_intern texts;
    int64_t latest[KIND_COUNT]; /* in this row, or in this frame; -1 for none */
    fsvg_located_list leaf_first;
    bool saw_frames;
} xctrace_reader;

static bool sniff_xctrace(fsvg_str head)
{
    head = fsvg_str_trim_start(fsvg_str_head(head, 4096));
    return fsvg_str_starts(head, "<") && fsvg_str_has(head, "<trace-query-result");
}

static element_kind kind_of(fsvg_str name)
{
    static const struct {
        const char *name;
        element_kind kind;
    } kinds[] = {
        {"frame", FRAME},         {"row", ROW},
        {"sample-time", TIME},    {"weight", WEIGHT},
        {"cycle-weight", CYCLES}, {"thread", THREAD},
        {"process", PROCESS},     {"thread-state", STATE},
        {"backtrace", BACKTRACE}, {"tagged-backtrace", BACKTRACE},
        {"binary", BINARY},       {"source", SOURCE},
        {"path", PATH},
    };
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++) {
        if (fsvg_str_is(name, kinds[i].name))
            return kinds[i].kind;
    }
    return OTHER;
}

static void forget_row(xctrace_reader *xctrace)
{
    for (size_t i = 0; i < KIND_COUNT; i++)
        xctrace->latest[i] = -1;
}

static fsvg_status keep_text(xctrace_reader *xctrace, element_kind kind, fsvg_str text)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&xctrace->reader->scratch, &xctrace->texts, text, &id));
    xctrace->latest[kind] = id;
    return FSVG_OK;
}

static fsvg_str latest_text(const xctrace_reader *xctrace, element_kind kind)
{
    int64_t id = xctrace->latest[kind];
    return id < 0 ? FSVG_STR("") : xctrace->texts.texts.items[id];
}

static fsvg_status follow_reference(xctrace_reader *xctrace, element_kind kind, fsvg_str reference)
{
    uint64_t id;
    uint32_t index =
        fsvg_parse_uint(reference, &id) ? fsvg_map_get(&xctrace->defined_by_id, id) : FSVG_NONE;
    if (index == FSVG_NONE || xctrace->defined.items[index].kind != kind)
        return fsvg_malformed(xctrace->reader,
                              "ref=\"%.*s\" names no earlier element of the same kind",
                              FSVG_EXCERPT(reference));
    xctrace->latest[kind] = xctrace->defined.items[index].value;
    return FSVG_OK;
}

static fsvg_status start_definition(xctrace_reader *xctrace, element_kind kind,
                                    const fsvg_element *tag)
{
    int64_t *latest = xctrace->latest;
    switch (kind) {
    case ROW:
        forget_row(xctrace);
        return FSVG_OK;
    case THREAD:
    case PROCESS:
    case STATE:
        return keep_text(xctrace, kind, fsvg_element_get(tag, "fmt"));
    case BACKTRACE:
        xctrace->leaf_first.len = 0;
        latest[BACKTRACE] = -1;
        return FSVG_OK;
    case FRAME:
        latest[BINARY] = latest[SOURCE] = latest[PATH] = -1;
        return keep_text(xctrace, FRAME_NAME,
                         fsvg_element_get(tag, fsvg_element_has(tag, "name") ? "name" : "addr"));
    case BINARY:
        return keep_text(xctrace, kind, fsvg_element_get(tag, "name"));
    case SOURCE:
        if (!fsvg_parse_int(fsvg_element_get(tag, "line"), &latest[SOURCE]))
            latest[SOURCE] = -1;
        return FSVG_OK;
    default:
        return FSVG_OK;
    }
}

static fsvg_status on_open(void *context, const fsvg_element *tag)
{
    xctrace_reader *xctrace = context;
    open_element opened = {.kind = kind_of(tag->name)};
    if (opened.kind != OTHER) {
        opened.is_reference = fsvg_element_has(tag, "ref");
        opened.has_id = fsvg_parse_uint(fsvg_element_get(tag, "id"), &opened.id);
        FSVG_TRY(opened.is_reference
                     ? follow_reference(xctrace, opened.kind, fsvg_element_get(tag, "ref"))
                     : start_definition(xctrace, opened.kind, tag));
    }
    return FSVG_PUSH(&xctrace->reader->scratch, xctrace->open, opened);
}

static fsvg_status end_frame(xctrace_reader *xctrace)
{
    int64_t line = xctrace->latest[SOURCE];
    fsvg_frame_text text = {.name = latest_text(xctrace, FRAME_NAME),
                            .module = latest_text(xctrace, BINARY),
                            .file = latest_text(xctrace, PATH),
                            .line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0};
    fsvg_located located;
    FSVG_TRY(fsvg_reader_locate_running(xctrace->reader, text, &located));
    xctrace->latest[FRAME] = (int64_t)fsvg_pair(located.location, located.frame);
    return FSVG_OK;
}

/* A tagged backtrace may hold its frames itself, or hold a backtrace that does. */
static fsvg_status end_backtrace(xctrace_reader *xctrace)
{
    fsvg_sample sample = {0};
    if (xctrace->latest[BACKTRACE] >= 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_reader_enter_leaf_first(xctrace->reader, xctrace->leaf_first.items,
                                          xctrace->leaf_first.len, &sample));
    xctrace->saw_frames |= xctrace->leaf_first.len > 0;
    xctrace->latest[BACKTRACE] = (int64_t)fsvg_pair(sample.lines, sample.stack);
    return FSVG_OK;
}

static fsvg_status add_label(xctrace_reader *xctrace, const char *key, fsvg_str value,
                             uint32_t *labels)
{
    if (!value.len)
        return FSVG_OK;
    return fsvg_profile_label(xctrace->reader->profile, fsvg_str_of(key), value, labels);
}

static fsvg_status end_row(xctrace_reader *xctrace)
{
    static const struct {
        element_kind kind;
        const char *metric, *unit;
    } measures[] = {{WEIGHT, "time", FSVG_UNIT_NANOSECONDS},
                    {CYCLES, "cycles", "cycles"},
                    {ROW, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES}};
    fsvg_profile *profile = xctrace->reader->profile;
    int64_t *latest = xctrace->latest;
    fsvg_weight weights[FSVG_COUNT(measures)];
    size_t count = 0;
    latest[ROW] = 1;
    for (size_t i = 0; i < FSVG_COUNT(measures); i++) {
        if (latest[measures[i].kind] < 0)
            continue;
        weights[count].amount = (fsvg_decimal){latest[measures[i].kind], 0};
        FSVG_TRY(fsvg_reader_metric(xctrace->reader, measures[i].metric, measures[i].unit,
                                    fsvg_sampled(FSVG_RESOURCE_CPU, measures[i].kind == ROW),
                                    &weights[count++].metric));
    }
    /* A thread reads `Main Thread 0x2a (shop, pid: 77)`. */
    fsvg_str thread = latest_text(xctrace, THREAD);
    if (fsvg_str_has(thread, ", pid: "))
        thread = fsvg_str_head(thread, fsvg_str_find_last(thread, " ("));
    int64_t backtrace = FSVG_MAX(latest[BACKTRACE], 0);
    fsvg_sample sample = {.stack = (uint32_t)backtrace, .lines = (uint32_t)(backtrace >> 32)};
    FSVG_TRY(add_label(xctrace, FSVG_LABEL_THREAD, thread, &sample.labels));
    FSVG_TRY(add_label(xctrace, FSVG_LABEL_PROCESS, latest_text(xctrace, PROCESS), &sample.labels));
    FSVG_TRY(add_label(xctrace, "state", latest_text(xctrace, STATE), &sample.labels));
    return fsvg_profile_record(profile, sample, latest[TIME] < 0 ? FSVG_NO_TIME : latest[TIME],
                               weights, count);
}

static fsvg_status end_definition(xctrace_reader *xctrace, element_kind kind, fsvg_str text)
{
    switch (kind) {
    case TIME:
    case WEIGHT:
    case CYCLES:
        if (!fsvg_parse_int(fsvg_str_trim(text), &xctrace->latest[kind]) ||
            xctrace->latest[kind] < 0)
            return fsvg_malformed(xctrace->reader, "expected a time or a weight, found \"%.*s\"",
                                  FSVG_EXCERPT(text));
        return FSVG_OK;
    case PATH:
        return keep_text(xctrace, kind, text);
    case FRAME:
        return end_frame(xctrace);
    case BACKTRACE:
        return end_backtrace(xctrace);
    case ROW:
        return end_row(xctrace);
    default:
        return FSVG_OK;
    }
}

static fsvg_status on_close(void *context, fsvg_str name, fsvg_str text)
{
    (void)name;
    xctrace_reader *xctrace = context;
    fsvg_arena *arena = &xctrace->reader->scratch;
    open_element closed = xctrace->open.items[--xctrace->open.len];
    if (!closed.is_reference)
        FSVG_TRY(end_definition(xctrace, closed.kind, text));
    int64_t value = xctrace->latest[closed.kind];
    if (closed.kind == FRAME && value >= 0)
        FSVG_TRY(fsvg_list_frame(xctrace->reader, &xctrace->leaf_first,
                                 (fsvg_located){(uint32_t)value, (uint32_t)(value >> 32)}));
    if (!closed.has_id || closed.is_reference)
        return FSVG_OK;
    FSVG_TRY(
        fsvg_map_set(arena, &xctrace->defined_by_id, closed.id, (uint32_t)xctrace->defined.len));
    return FSVG_PUSH(arena, xctrace->defined, (element){closed.kind, value});
}

static fsvg_status read_xctrace(fsvg_reader *reader)
{
    static const fsvg_xml_handler handler = {on_open, on_close};
    xctrace_reader xctrace = {.reader = reader};
    forget_row(&xctrace);
    fsvg_reader_timing(reader, FSVG_TIMING_INSTANTS);
    FSVG_TRY(fsvg_xml_read(reader->in, &handler, &xctrace, reader->err));
    if (!xctrace.saw_frames)
        return fsvg_malformed(reader,
                              "no row has frames; with Xcode 14.3 or later, " EXPORT_ADVICE);
    return FSVG_OK;
}

const fsvg_format fsvg_format_xctrace = {
    .name = "xctrace",
    .summary = "Instruments' time profile, from xctrace export",
    .sniff = sniff_xctrace,
    .read = read_xctrace,
};
