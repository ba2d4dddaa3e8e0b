/* Filters leave a profile's tables alone, and some outputs embed those tables whole. So what no
 * sample refers to any longer is taken out here, once, for every writer. */
#include "analyze/profile/select/steps.h"

#include "base/output.h"
#include "model/labels.h"
#include "model/merge.h"

typedef struct pruner {
    const fsvg_profile *from;
    fsvg_profile *to;
    fsvg_arena *scratch;
    uint32_t *frames, *stacks, *labels, *lines; /* by old id; 0 for one that is gone */
} pruner;

static void mark_path(const fsvg_stacks *tree, uint32_t node, bool *is_used)
{
    for (; !is_used[node]; node = tree->parent.items[node])
        is_used[node] = true;
}

static fsvg_status copy_used_stacks(pruner *job)
{
    const fsvg_profile *from = job->from;
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(job->scratch, is_used, from->stacks.parent.len));
    FSVG_TRY(FSVG_ALLOC(job->scratch, job->stacks, from->stacks.parent.len));
    FSVG_TRY(FSVG_ALLOC(job->scratch, job->frames, from->frames.list.len));
    for (size_t i = 0; i < from->samples.len; i++)
        mark_path(&from->stacks, from->samples.items[i].stack, is_used);
    for (size_t stack = 1; stack < from->stacks.parent.len; stack++) {
        if (!is_used[stack])
            continue;
        uint32_t old = from->stacks.frame.items[stack], *frame = &job->frames[old];
        if (*frame == 0) {
            fsvg_frame_text text = fsvg_frame_describe(&from->frames, old);
            FSVG_TRY(fsvg_profile_frame(job->to, &text, frame));
        }
        job->stacks[stack] = job->stacks[from->stacks.parent.items[stack]];
        FSVG_TRY(fsvg_profile_push(job->to, *frame, &job->stacks[stack]));
    }
    return FSVG_OK;
}

/* A location may name a file of its own, so one that only removed samples had must go too. */
static fsvg_status copy_used_lines(pruner *job)
{
    const fsvg_profile *from = job->from;
    const fsvg_stacks *paths = &from->lines.paths;
    fsvg_profile *to = job->to;
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(job->scratch, is_used, paths->parent.len));
    FSVG_TRY(FSVG_ALLOC(job->scratch, job->lines, paths->parent.len));
    for (size_t i = 0; i < from->samples.len; i++)
        mark_path(paths, from->samples.items[i].lines, is_used);
    for (size_t path = 1; path < paths->parent.len; path++) {
        fsvg_location location = fsvg_lines_location(&from->lines, paths->frame.items[path]);
        location.frame = job->frames[location.frame];
        job->lines[path] = job->lines[paths->parent.items[path]];
        if (!is_used[path] || location.frame == 0)
            continue;
        uint32_t id;
        FSVG_TRY(fsvg_intern_add(&to->arena, &to->frames.strings,
                                 fsvg_frames_string(&from->frames, location.file), &location.file));
        FSVG_TRY(fsvg_lines_add(&to->arena, &to->lines, location, &id));
        FSVG_TRY(fsvg_stacks_push(&to->arena, &to->lines.paths, id, &job->lines[path]));
    }
    return FSVG_OK;
}

static fsvg_status copy_used_labels(pruner *job)
{
    const fsvg_profile *from = job->from;
    fsvg_label_draft draft = {.profile = job->to, .arena = job->scratch};
    FSVG_TRY(FSVG_ALLOC(job->scratch, job->labels, from->label_sets.texts.len));
    for (size_t i = 0; i < from->samples.len; i++) {
        uint32_t old = from->samples.items[i].labels;
        if (old == FSVG_NO_LABELS || job->labels[old] != FSVG_NO_LABELS)
            continue;
        fsvg_labels set = fsvg_profile_labels(from, old);
        for (size_t k = 0; k < set.len; k++)
            FSVG_TRY(fsvg_draft_label(&draft, fsvg_frames_string(&from->frames, set.items[k].key),
                                      fsvg_frames_string(&from->frames, set.items[k].value)));
        FSVG_TRY(fsvg_finish_labels(&draft, &job->labels[old]));
    }
    return FSVG_OK;
}

static bool was_removed(const pruner *job, fsvg_str text)
{
    return fsvg_intern_find(&job->from->frames.strings, text) != FSVG_NONE &&
           fsvg_intern_find(&job->to->frames.strings, text) == FSVG_NONE;
}

/* A function may be called `time`, and a count may equal a thread's id. */
static bool could_be_prose(fsvg_str word)
{
    bool has_letter = false, has_digit = false;
    for (size_t i = 0; i < word.len; i++) {
        if (fsvg_is_digit(word.ptr[i]))
            has_digit = true;
        else if (word.ptr[i] >= 'a' && word.ptr[i] <= 'z')
            has_letter = true;
        else
            return false;
    }
    return has_letter != has_digit;
}

/* A note may quote a pattern, a library or a profiler's comment. */
static fsvg_status redact(const pruner *job, fsvg_str *note)
{
    fsvg_output out = fsvg_output_to_memory(&job->to->arena);
    bool is_quoted = false;
    for (fsvg_str rest = *note; rest.len > 0;) {
        size_t len = 0;
        while (len < rest.len && !fsvg_is_one_of(rest.ptr[len], " ,;\"'`=|^$()"))
            len++;
        fsvg_str word = fsvg_str_head(rest, len), gap = fsvg_str_head(fsvg_str_skip(rest, len), 1);
        if (fsvg_str_drop_suffix(&word, ".") || fsvg_str_drop_suffix(&word, ":"))
            gap = (fsvg_str){word.ptr + word.len, gap.len + 1};
        bool is_removed = was_removed(job, word) && (is_quoted || !could_be_prose(word));
        fsvg_put_str(&out, is_removed ? FSVG_STR(FSVG_WITHHELD) : word);
        fsvg_put_str(&out, gap);
        is_quoted = fsvg_str_starts(word, "--") || !fsvg_str_ends(gap, " ");
        rest = fsvg_str_skip(rest, word.len + gap.len);
    }
    return fsvg_output_text(&out, note);
}

static fsvg_status copy_what_is_used(pruner *job)
{
    const fsvg_profile *from = job->from;
    fsvg_sample *samples;
    FSVG_TRY(fsvg_profile_init_like(job->to, from));
    FSVG_TRY(copy_used_stacks(job));
    FSVG_TRY(copy_used_labels(job));
    FSVG_TRY(copy_used_lines(job));
    FSVG_TRY(FSVG_ALLOC(job->scratch, samples, from->samples.len));
    for (size_t i = 0; i < from->samples.len; i++) {
        samples[i] = from->samples.items[i];
        samples[i].stack = job->stacks[samples[i].stack];
        samples[i].labels = job->labels[samples[i].labels];
        samples[i].lines = job->lines[samples[i].lines];
    }
    FSVG_TRY(fsvg_import_samples(job->to, from, samples, NULL));
    for (size_t i = 0; i < job->to->notes.len; i++)
        FSVG_TRY(redact(job, &job->to->notes.items[i]));
    return FSVG_OK;
}

fsvg_status fsvg_prune(const fsvg_selector *selector)
{
    fsvg_profile pruned = {0};
    pruner job = {.from = selector->profile, .to = &pruned, .scratch = selector->scratch};
    fsvg_status status = copy_what_is_used(&job);
    fsvg_profile_release(status == FSVG_OK ? selector->profile : &pruned);
    if (status == FSVG_OK)
        *selector->profile = pruned;
    return status;
}

fsvg_status fsvg_find_unused_labels(const fsvg_selector *selector, bool *found)
{
    const fsvg_profile *profile = selector->profile;
    size_t count = profile->label_sets.texts.len;
    bool *set_is_used, *value_is_used;
    *found = false;
    if (count == 1)
        return FSVG_OK;
    FSVG_TRY(FSVG_ALLOC(selector->scratch, set_is_used, count));
    FSVG_TRY(FSVG_ALLOC(selector->scratch, value_is_used, profile->frames.strings.texts.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        set_is_used[profile->samples.items[i].labels] = true;
    for (uint32_t set = 1; set < count; set++) {
        fsvg_labels labels = fsvg_profile_labels(profile, set);
        for (size_t k = 0; k < labels.len; k++)
            value_is_used[labels.items[k].value] |= set_is_used[set];
    }
    for (uint32_t set = 1; set < count; set++) {
        fsvg_labels labels = fsvg_profile_labels(profile, set);
        for (size_t k = 0; k < labels.len; k++)
            *found |= !value_is_used[labels.items[k].value];
    }
    return FSVG_OK;
}
