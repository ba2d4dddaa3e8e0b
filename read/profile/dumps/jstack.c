/* Java thread dumps from jstack, `jcmd Thread.print` or SIGQUIT, one after another. Each thread
 * in each dump is one sample. Threads that are not runnable are left out, unless the user names the
 * `state` label or there is no other kind, as in a program that hangs. */
#include "model/labels.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/java.h"

#define STATE_LABEL "state"
#define STATE_PREFIX "java.lang.Thread.State: "

typedef struct timed_sample {
    fsvg_sample sample;
    int64_t time;
} timed_sample;

typedef struct jstack_reader {
    fsvg_reader *reader;
    uint32_t metric;
    bool keeps_idle, saw_runnable;
    size_t idle_count;
    FSVG_VEC(timed_sample) held; /* idle threads, in case no runnable one comes */
    fsvg_frame_memo memo;
    int64_t time;
    bool in_thread;
    /* HotSpot, whose headers have a nid, ends a dump with its JNI references. */
    bool awaits_last_line;
    fsvg_buffer thread, id, state;
    fsvg_located_list leaf_first;
    size_t carrier_depth; /* of the frames that are listed before a mounted virtual thread's */
} jstack_reader;

/* `"main" #1 prio=5 ...`, `"main" Id=1 RUNNABLE` from the management API, or `#1 "main" RUNNABLE`
 * from Thread.dump_to_file. A deadlock report repeats stacks under `"main":`, which is not one. */
static bool parse_header(fsvg_str line, fsvg_str *name, fsvg_str *rest)
{
    if (fsvg_str_starts(line, "#"))
        line = fsvg_str_split(line, ' ').after;
    if (!fsvg_str_drop_prefix(&line, "\""))
        return false;
    size_t end = fsvg_str_find(line, "\" Id=");
    if (end == FSVG_NOT_FOUND)
        end = fsvg_str_find(line, "\" id=");
    if (end == FSVG_NOT_FOUND)
        end = fsvg_str_find(line, "\" daemon prio=");
    if (end == FSVG_NOT_FOUND)
        end = fsvg_str_find(line, "\" prio=");
    if (end == FSVG_NOT_FOUND)
        end = fsvg_str_find_last(line, "\"");
    if (end == FSVG_NOT_FOUND)
        return false;
    *name = fsvg_str_head(line, end);
    *rest = fsvg_str_skip(line, end + 1);
    return !rest->len || rest->ptr[0] == ' ';
}

static bool sniff_jstack(fsvg_str head)
{
    bool after_header = false;
    if (!fsvg_str_has(head, "\""))
        return false;
    for (fsvg_str line, name, rest; fsvg_str_next_line(&head, &line);) {
        line = fsvg_str_trim(line);
        if (!line.len)
            continue;
        if (fsvg_str_starts(line, "Full thread dump ") && fsvg_str_ends(line, ":"))
            return true;
        if (after_header && (fsvg_str_starts(line, STATE_PREFIX) ||
                             (fsvg_str_starts(line, "at ") && fsvg_str_ends(line, ")"))))
            return true;
        after_header = parse_header(line, &name, &rest);
    }
    return false;
}

/* Takes `java.base@17.0.9/` or `app//` off the front, but not a generated class's `/0x7f`. */
static void take_module(fsvg_str *text, fsvg_str *module)
{
    for (;;) {
        fsvg_split parts = fsvg_str_split(*text, '/');
        if (!parts.found || (parts.after.len && fsvg_is_digit(parts.after.ptr[0])))
            return;
        *module = fsvg_str_split(parts.before, '@').before;
        *text = parts.after;
    }
}

/* `java.util.TreeMap.put(java.base@17.0.9/TreeMap.java:534)` */
static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_located *frame)
{
    fsvg_java_frame java = {0};
    fsvg_split call = fsvg_str_split(text, '(');
    fsvg_str place = fsvg_str_split(call.after, ')').before;
    take_module(&call.before, &java.module);
    take_module(&place, &java.module);
    fsvg_split name = fsvg_str_split_last(call.before, '.');
    fsvg_split source = fsvg_str_split(place, ':');
    java.owner = name.before;
    java.method = name.after;
    if (fsvg_str_has(source.before, ".")) /* not "Native Method" or "Unknown Source" */
        java.file = source.before;
    if (!fsvg_parse_int(source.after, &java.line))
        java.line = 0;
    fsvg_buffer joined = {0};
    FSVG_TRY(fsvg_java_add_frame(reader, &java, &joined, frame));
    FSVG_RELEASE(&reader->scratch, joined);
    return FSVG_OK;
}

static fsvg_status record(jstack_reader *jstack, timed_sample timed)
{
    return fsvg_profile_record(jstack->reader->profile, timed.sample, timed.time,
                               &(fsvg_weight){jstack->metric, {1, 0}}, 1);
}

static fsvg_status end_thread(jstack_reader *jstack)
{
    fsvg_profile *profile = jstack->reader->profile;
    const fsvg_located *frames = jstack->leaf_first.items;
    size_t depth = jstack->leaf_first.len, carrier_depth = jstack->carrier_depth;
    jstack->in_thread = false;
    jstack->leaf_first.len = jstack->carrier_depth = 0;
    if (!depth)
        return FSVG_OK;
    fsvg_str thread = fsvg_buffer_text(&jstack->thread);
    fsvg_str state = jstack->state.len ? fsvg_buffer_text(&jstack->state) : FSVG_STR("UNKNOWN");
    bool is_shown = jstack->keeps_idle || fsvg_str_is(state, "RUNNABLE");
    jstack->saw_runnable |= is_shown;
    jstack->idle_count += !is_shown;
    if (!is_shown && jstack->saw_runnable)
        return FSVG_OK;

    timed_sample timed = {.time = jstack->time};
    fsvg_sample *sample = &timed.sample;
    FSVG_TRY(fsvg_push_group(profile, thread, &sample->stack));
    FSVG_TRY(fsvg_reader_enter_leaf_first(jstack->reader, frames, carrier_depth, sample));
    FSVG_TRY(fsvg_reader_enter_leaf_first(jstack->reader, frames + carrier_depth,
                                          depth - carrier_depth, sample));
    FSVG_TRY(fsvg_label_thread(profile, FSVG_STR(""), thread, fsvg_buffer_text(&jstack->id),
                               &sample->labels));
    FSVG_TRY(fsvg_profile_label(profile, FSVG_STR(STATE_LABEL), state, &sample->labels));
    return is_shown ? record(jstack, timed)
                    : FSVG_PUSH(&jstack->reader->scratch, jstack->held, timed);
}

/* Takes the first word of `text` that is one of Java's thread states, if any. */
static fsvg_status find_state(jstack_reader *jstack, fsvg_str text)
{
    static const char *const states[] = {"RUNNABLE",      "BLOCKED", "WAITING",
                                         "TIMED_WAITING", "NEW",     "TERMINATED"};
    jstack->state.len = 0;
    for (fsvg_str word; fsvg_str_next_word(&text, &word);) {
        fsvg_str_drop_prefix(&word, "state="); /* Dropwizard's */
        for (size_t i = 0; i < FSVG_COUNT(states); i++) {
            if (fsvg_str_is(word, states[i]))
                return fsvg_buffer_append(&jstack->reader->scratch, &jstack->state, word);
        }
    }
    return FSVG_OK;
}

/* Java's number for the thread, or else the system's. */
static fsvg_str find_id(fsvg_str text)
{
    static const char *const keys[] = {"#", "Id=", "id=", "nid="};
    for (fsvg_str word; fsvg_str_next_word(&text, &word);)
        for (size_t i = 0; i < FSVG_COUNT(keys); i++)
            if (fsvg_str_drop_prefix(&word, keys[i]))
                return word;
    return FSVG_STR("");
}

static fsvg_status start_thread(jstack_reader *jstack, fsvg_str line, fsvg_str name, fsvg_str rest)
{
    FSVG_TRY(end_thread(jstack));
    jstack->id.len = 0;
    FSVG_TRY(fsvg_buffer_append(&jstack->reader->scratch, &jstack->id,
                                find_id(fsvg_str_starts(line, "#") ? line : rest)));
    jstack->in_thread = true;
    jstack->awaits_last_line |= fsvg_str_has(rest, " nid=");
    jstack->thread.len = 0;
    if (!name.len) /* as most virtual threads are */
        name = FSVG_STR("(unnamed)");
    FSVG_TRY(fsvg_buffer_append(&jstack->reader->scratch, &jstack->thread, name));
    return find_state(jstack, rest);
}

static fsvg_status add_frame(jstack_reader *jstack, fsvg_str line)
{
    fsvg_reader *reader = jstack->reader;
    if (!fsvg_str_has(line, ")"))
        return fsvg_reader_stray(reader, "a frame such as \"at Shop.main(Shop.java:12)\"", line);
    fsvg_located frame;
    FSVG_TRY(fsvg_memo_frame(reader, &jstack->memo, fsvg_str_skip(line, strlen("at ")), parse_frame,
                             &frame));
    return fsvg_list_frame(reader, &jstack->leaf_first, frame);
}

/* A dump holds many other kinds of line, and often sits in a log: none of those is a fault. */
static fsvg_status read_line(jstack_reader *jstack, fsvg_str raw)
{
    fsvg_str line = fsvg_str_trim(raw), name, rest;
    if (fsvg_str_starts(line, "at "))
        return jstack->in_thread ? add_frame(jstack, line) : FSVG_OK;
    if (fsvg_str_drop_prefix(&line, STATE_PREFIX))
        return jstack->in_thread ? find_state(jstack, line) : FSVG_OK;
    /* A thread that runs a virtual thread says so in place of its state. */
    if (jstack->in_thread && fsvg_str_starts(line, "Carrying virtual thread #"))
        return find_state(jstack, FSVG_STR("RUNNABLE"));
    if (fsvg_str_starts(line, "Mounted virtual thread #"))
        jstack->carrier_depth = jstack->leaf_first.len;
    if (parse_header(line, &name, &rest))
        return start_thread(jstack, line, name, rest);
    if (!line.len || line.ptr[0] == '-' || fsvg_indent_of(raw))
        return FSVG_OK;
    FSVG_TRY(end_thread(jstack));
    if (fsvg_str_starts(line, "JNI global ref"))
        jstack->awaits_last_line = false;
    int64_t time;
    if (fsvg_java_parse_time(line, &time))
        jstack->time = time;
    return FSVG_OK;
}

static bool names_state(const fsvg_strs *arguments)
{
    for (size_t i = 0; arguments && i < arguments->len; i++) {
        fsvg_str rest = arguments->items[i];
        if (fsvg_str_drop_prefix(&rest, STATE_LABEL) &&
            (!rest.len || rest.ptr[0] == '=' || rest.ptr[0] == '!'))
            return true;
    }
    return false;
}

static fsvg_status settle_idle_threads(jstack_reader *jstack)
{
    if (!jstack->idle_count)
        return FSVG_OK;
    if (jstack->saw_runnable)
        return fsvg_reader_caveat(jstack->reader,
                                  "Left out %zu stack%s of threads that were not runnable; "
                                  "--group-by state shows them.",
                                  jstack->idle_count, jstack->idle_count == 1 ? "" : "s");
    for (size_t i = 0; i < jstack->held.len; i++)
        FSVG_TRY(record(jstack, jstack->held.items[i]));
    return fsvg_reader_caveat(jstack->reader, "No thread was runnable, so the others are shown.");
}

static fsvg_status read_jstack(fsvg_reader *reader)
{
    jstack_reader jstack = {.reader = reader, .time = FSVG_NO_TIME};
    fsvg_reader_timing(reader, FSVG_TIMING_INSTANTS);
    jstack.keeps_idle =
        names_state(reader->options->where) || names_state(reader->options->group_by);
    FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_WALL, &jstack.metric));
    for (fsvg_str line; fsvg_input_next_line(reader->in, &line);)
        FSVG_TRY(read_line(&jstack, line));
    FSVG_TRY(end_thread(&jstack));
    if (jstack.awaits_last_line)
        FSVG_TRY(fsvg_reader_cut(reader,
                                 "The last dump has no end, so threads or frames may be missing."));
    if (jstack.time == FSVG_NO_TIME)
        fsvg_reader_timing(reader, FSVG_TIMING_ORDER);
    return settle_idle_threads(&jstack);
}

const fsvg_format fsvg_format_jstack = {
    .name = "jstack",
    .summary = "Java thread dumps, from jstack or jcmd Thread.print",
    .sniff = sniff_jstack,
    .read = read_jstack,
    .is_lines = true,
};
