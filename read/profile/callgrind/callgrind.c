/* The callgrind format, from Valgrind, Xdebug, rbspy and others: names, then the costs under them.
 */
#include "read/profile/call_graph/call_graph.h"

#include "read/formats.h"
#include "read/profile/callgrind/events.h"
#include "read/profile/callgrind/names.h"
#include "read/profile/dumps/printed_frames.h"

enum {
    MOST_EVENTS = 256,
    FRAME_BUDGET = 16 << 20, /* for all events together */
    LINES_SNIFFED = 200,
};

typedef struct event {
    uint32_t metric;
    int64_t multiplier;
    fsvg_int64s costs; /* by site */
} event;

typedef struct callgrind {
    fsvg_reader *reader;
    fsvg_callgrind_names names;
    event *events;    /* by metric */
    fsvg_ids columns; /* the metric of each cost on a line */
    fsvg_intern event_names;
    fsvg_strs descriptions; /* by event name */
    size_t position_count, line_position;
    uint64_t line;
    uint32_t labels;

    FSVG_VEC(fsvg_cost_site) sites;
    fsvg_intern site_keys;
    uint32_t callee; /* FSVG_NONE unless the next cost is that of a call */
    bool is_xdebug, has_calls, awaits_totals;
} callgrind;

static bool sniff_callgrind(fsvg_str head)
{
    if (fsvg_str_starts(head, "# callgrind format"))
        return true;
    fsvg_str line;
    for (int i = 0; i < LINES_SNIFFED && fsvg_str_next_line(&head, &line); i++)
        if (fsvg_str_starts(line, "events:"))
            return fsvg_str_starts(head, "fn=") || fsvg_str_has(head, "\nfn=") ||
                   fsvg_str_has(head, "\ntotals:");
    return false;
}

static fsvg_status find_description(callgrind *file, fsvg_str name, uint32_t *index)
{
    FSVG_TRY(fsvg_intern_add(&file->reader->scratch, &file->event_names, name, index));
    return FSVG_EXTEND(&file->reader->scratch, file->descriptions, file->event_names.texts.len);
}

/* `event: curB : currently allocated Bytes` */
static fsvg_status describe_event(callgrind *file, fsvg_str value)
{
    fsvg_split parts = fsvg_str_split(value, ':');
    uint32_t index;
    FSVG_TRY(find_description(file, fsvg_str_trim(parts.before), &index));
    return fsvg_arena_copy(&file->reader->scratch, fsvg_str_trim(parts.after),
                           &file->descriptions.items[index]);
}

static fsvg_status add_event(callgrind *file, fsvg_str name)
{
    fsvg_profile *profile = file->reader->profile;
    uint32_t described;
    FSVG_TRY(find_description(file, name, &described));
    fsvg_callgrind_unit unit =
        fsvg_callgrind_unit_of(name, file->descriptions.items[described], file->is_xdebug);
    event added = {.multiplier = unit.multiplier};
    if (fsvg_str_is_any_case(name, FSVG_METRIC_SAMPLES))
        name = FSVG_STR(FSVG_METRIC_SAMPLES);
    size_t count = profile->metrics.len;
    FSVG_TRY(fsvg_profile_metric(profile, name, fsvg_str_of(unit.unit), &added.metric));
    fsvg_profile_define(profile, added.metric,
                        fsvg_callgrind_meaning(name, unit.unit, file->names.is_valgrind));
    if (added.metric >= MOST_EVENTS)
        return fsvg_fail_at(file->reader->err, file->reader->in, FSVG_ERR_LIMIT,
                            "more events than the limit of %d", MOST_EVENTS);
    if (added.metric == count)
        file->events[count] = added;
    return FSVG_PUSH(&file->reader->scratch, file->columns, added.metric);
}

/* Turns the costs so far into stacks, and starts again from none. */
static fsvg_status record_stacks(callgrind *file)
{
    fsvg_profile *profile = file->reader->profile;
    for (size_t i = 0; i < file->sites.len; i++) {
        uint32_t *callee = &file->sites.items[i].callee;
        if (*callee != FSVG_NONE)
            *callee = fsvg_callgrind_definition(&file->names, *callee);
    }
    fsvg_call_graph graph = {file->names.functions.len, file->sites.items, file->sites.len, NULL,
                             NULL};
    if (file->sites.len > 0)
        FSVG_TRY(fsvg_callgrind_levels(&file->names, &graph.levels));
    for (size_t i = 0; file->sites.len > 0 && i < profile->metrics.len; i++) {
        graph.costs = &file->events[i].costs;
        FSVG_TRY(fsvg_estimate_stacks(file->reader, &graph, file->events[i].metric, file->labels,
                                      FRAME_BUDGET / FSVG_MAX(profile->metrics.len, 4)));
        file->events[i].costs.len = 0;
    }
    file->sites.len = 0;
    file->site_keys = (fsvg_intern){0};
    return FSVG_OK;
}

/* Parts of one thread add up to one graph; another thread or process has its own. */
static fsvg_status set_label(callgrind *file, const char *key, fsvg_str value)
{
    uint32_t labels = file->labels;
    FSVG_TRY(fsvg_profile_label(file->reader->profile, fsvg_str_of(key), value, &labels));
    if (labels != file->labels)
        FSVG_TRY(record_stacks(file));
    file->labels = labels;
    return FSVG_OK;
}

static fsvg_status read_header(callgrind *file, fsvg_str key, fsvg_str value)
{
    fsvg_str word;
    if (fsvg_str_is(key, "events")) {
        file->columns.len = 0;
        file->awaits_totals = file->names.is_valgrind;
        while (fsvg_str_next_word(&value, &word))
            FSVG_TRY(add_event(file, word));
    } else if (fsvg_str_is(key, "event")) {
        return describe_event(file, value);
    } else if (fsvg_str_is(key, "positions")) {
        file->line_position = FSVG_NOT_FOUND;
        for (file->position_count = 0; fsvg_str_next_word(&value, &word); file->position_count++)
            if (fsvg_str_is(word, "line"))
                file->line_position = file->position_count;
    } else if (fsvg_str_is(key, "creator")) {
        file->names.is_valgrind = fsvg_str_starts(value, "callgrind-");
        file->is_xdebug = fsvg_str_starts(value, "xdebug");
    } else if (fsvg_str_is(key, "totals")) {
        file->awaits_totals = false;
    } else if (fsvg_str_is(key, "thread")) {
        return set_label(file, FSVG_LABEL_THREAD, value);
    } else if (fsvg_str_is(key, "pid")) {
        return set_label(file, FSVG_LABEL_PROCESS, value);
    }
    return FSVG_OK;
}

static bool parse_number(fsvg_str word, uint64_t *number)
{
    return fsvg_str_starts(word, "0x") ? fsvg_parse_hex(word, number)
                                       : fsvg_parse_uint(word, number);
}

/* A position is a number, a step from the last one, or `*` for no step. */
static bool parse_position(fsvg_str word, uint64_t *position)
{
    if (word.len == 1 && word.ptr[0] == '*')
        return true;
    char sign = word.ptr[0];
    uint64_t step;
    if (sign != '+' && sign != '-')
        return parse_number(word, position);
    if (!parse_number(fsvg_str_skip(word, 1), &step))
        return false;
    *position += sign == '+' ? step : -step;
    return true;
}

static fsvg_status find_site(callgrind *file, uint32_t *site)
{
    fsvg_arena *arena = &file->reader->scratch;
    fsvg_cost_site key = {.function = file->names.function, .callee = file->callee};
    uint32_t line = file->line <= UINT32_MAX ? (uint32_t)file->line : 0;
    FSVG_TRY(fsvg_callgrind_locate(&file->names, line, &key.at));
    *site = (uint32_t)file->sites.len - 1;
    if (file->sites.len > 0 && memcmp(&file->sites.items[*site], &key, sizeof key) == 0)
        return FSVG_OK;
    FSVG_TRY(
        fsvg_intern_add(arena, &file->site_keys, (fsvg_str){(const char *)&key, sizeof key}, site));
    return *site == file->sites.len ? FSVG_PUSH(arena, file->sites, key) : FSVG_OK;
}

static fsvg_status add_cost(callgrind *file, event *counted, uint32_t site, fsvg_str word)
{
    /* Old Xdebug writes freed memory as a negative cost, which has no width to draw. */
    bool is_negative = word.ptr[0] == '-';
    uint64_t number = 0;
    if (!fsvg_str_is(word, ".") && !parse_number(fsvg_str_skip(word, is_negative), &number))
        return fsvg_malformed(file->reader, "expected a cost, found \"%.*s\"", FSVG_EXCERPT(word));
    if (is_negative || number == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_EXTEND(&file->reader->scratch, counted->costs, (size_t)site + 1));
    int64_t cost;
    int64_t *sum = &counted->costs.items[site];
    if (__builtin_mul_overflow(number, counted->multiplier, &cost) ||
        __builtin_add_overflow(*sum, cost, sum))
        return fsvg_malformed(file->reader, "costs add up past 2^63");
    return FSVG_OK;
}

static fsvg_status read_costs(callgrind *file, fsvg_str line)
{
    fsvg_reader *reader = file->reader;
    if (file->columns.len == 0 || file->names.function == FSVG_NONE)
        return fsvg_malformed(reader, "expected %s before the first cost",
                              file->columns.len == 0 ? "an events: line" : "an fn= line");
    fsvg_str rest = line;
    fsvg_str word;
    uint64_t other_position = 0;
    for (size_t i = 0; i < file->position_count; i++)
        if (!fsvg_str_next_word(&rest, &word) ||
            !parse_position(word, i == file->line_position ? &file->line : &other_position))
            return fsvg_malformed(reader, "expected %zu positions and then costs, found \"%.*s\"",
                                  file->position_count, FSVG_EXCERPT(line));
    uint32_t site;
    FSVG_TRY(find_site(file, &site));
    file->callee = FSVG_NONE;
    for (size_t i = 0; i < file->columns.len && fsvg_str_next_word(&rest, &word); i++)
        FSVG_TRY(add_cost(file, &file->events[file->columns.items[i]], site, word));
    return FSVG_OK;
}

static fsvg_status read_line(callgrind *file, fsvg_str line)
{
    char first = line.ptr[0];
    if (fsvg_is_digit(first) || first == '+' || first == '-' || first == '*')
        return read_costs(file, line);
    if (first == '#' || first == '=') /* Xdebug rules off appended profiles with "====" */
        return FSVG_OK;
    if (file->callee != FSVG_NONE)
        return fsvg_malformed(file->reader, "expected the cost of a call, found \"%.*s\"",
                              FSVG_EXCERPT(line));

    size_t len = 0;
    while (len < line.len && fsvg_to_lower(line.ptr[len]) >= 'a' &&
           fsvg_to_lower(line.ptr[len]) <= 'z')
        len++;
    fsvg_str key = fsvg_str_head(line, len);
    fsvg_str value = fsvg_str_skip(line, len);
    if (fsvg_str_drop_prefix(&value, ":"))
        return read_header(file, key, fsvg_str_trim(value));
    if (!fsvg_str_drop_prefix(&value, "="))
        return fsvg_reader_stray(file->reader, "a name, a call or a cost", line);
    if (fsvg_str_is(key, "calls")) {
        file->has_calls = true;
        return fsvg_callgrind_take_callee(&file->names, &file->callee);
    }
    if (fsvg_str_is(key, "jump") || fsvg_str_is(key, "jcnd"))
        return FSVG_OK;
    return fsvg_callgrind_read_name(&file->names, key, fsvg_str_trim(value), line);
}

/* The first event of a memory tree is what is still allocated, which a tidy program leaves at 0. */
static void show_first_with_costs(fsvg_profile *profile)
{
    for (size_t i = profile->metrics.len; i-- > 0;)
        if (profile->metrics.items[i].sum > 0)
            profile->metric = (uint32_t)i;
}

static fsvg_status read_callgrind(fsvg_reader *reader)
{
    callgrind file = {.reader = reader, .position_count = 1, .callee = FSVG_NONE};
    FSVG_TRY(fsvg_callgrind_names_init(&file.names, reader));
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, file.events, MOST_EVENTS));
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);) {
        line = fsvg_str_trim(line);
        if (line.len > 0)
            FSVG_TRY(read_line(&file, line));
    }
    FSVG_TRY(fsvg_input_status(reader->in, reader->err));
    if (file.callee != FSVG_NONE)
        return fsvg_malformed(reader, "expected the cost of a call; the file was cut short");
    if (file.awaits_totals)
        FSVG_TRY(fsvg_reader_cut(reader, "The callgrind file ends before its totals, so it was "
                                         "cut short and costs are missing."));
    FSVG_TRY(record_stacks(&file));
    show_first_with_costs(reader->profile);
    if (!file.has_calls)
        return FSVG_OK;
    return fsvg_reader_caveat(
        reader, "Callgrind records calls, not stacks: each function's costs are exact, "
                "but the tree is an estimate.");
}

const fsvg_format fsvg_format_callgrind = {
    .name = "callgrind",
    .summary = "call graphs from Valgrind's Callgrind, Xdebug and rbspy",
    .sniff = sniff_callgrind,
    .read = read_callgrind,
    .is_lines = true,
};
