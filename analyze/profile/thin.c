#include "analyze/profile/thin.h"

#include "model/merge.h"

typedef struct thinner {
    const fsvg_profile *from;
    const fsvg_tree *tree;
    fsvg_thinning thinning;
    fsvg_thinned *to;
    fsvg_arena scratch;
    uint32_t *stacks; /* by old stack: the new one, or for a joined one its nearest kept caller */
    bool *is_joined;
} thinner;

static fsvg_status keep_stack(thinner *job, size_t stack)
{
    uint32_t old = job->tree->frame[stack], *frame = &job->to->frames[old];
    if (*frame == 0) {
        fsvg_frame_text text = fsvg_frame_describe(&job->from->frames, old);
        FSVG_TRY(fsvg_profile_frame(&job->to->profile, &text, frame));
    }
    return fsvg_profile_push(&job->to->profile, *frame, &job->stacks[stack]);
}

static fsvg_status move_stacks(thinner *job)
{
    const fsvg_tree *tree = job->tree;
    FSVG_TRY(FSVG_ALLOC(&job->scratch, job->stacks, tree->count));
    FSVG_TRY(FSVG_ALLOC(&job->scratch, job->is_joined, tree->count));
    for (size_t stack = 1; stack < tree->count; stack++) {
        int64_t weight = tree->total[stack] + (tree->before_total ? tree->before_total[stack] : 0);
        job->stacks[stack] = job->stacks[tree->parent[stack]];
        job->is_joined[stack] = weight < job->thinning.min_weight;
        if (job->is_joined[stack])
            job->to->joined += weight > 0;
        else
            FSVG_TRY(keep_stack(job, stack));
    }
    return FSVG_OK;
}

static fsvg_status move_samples(thinner *job)
{
    fsvg_profile *into = &job->to->profile;
    uint32_t *labels = NULL, others = 0;
    fsvg_sample *samples;
    if (!job->thinning.drops_labels)
        FSVG_TRY(fsvg_import_labels(into, job->from, &job->scratch, &labels));
    FSVG_TRY(FSVG_ALLOC(&job->scratch, samples, job->from->samples.len));
    for (size_t i = 0; i < job->from->samples.len; i++) {
        fsvg_sample old = job->from->samples.items[i];
        samples[i] =
            (fsvg_sample){job->stacks[old.stack], labels ? labels[old.labels] : FSVG_NO_LABELS,
                          old.side, FSVG_NO_LINES};
        if (!job->is_joined[old.stack])
            continue;
        if (others == 0)
            FSVG_TRY(fsvg_profile_frame(
                into, &(fsvg_frame_text){.name = FSVG_STR(FSVG_THINNED_FRAME)}, &others));
        FSVG_TRY(fsvg_profile_push(into, others, &samples[i].stack));
    }
    return fsvg_import_samples(into, job->from, samples, NULL);
}

static fsvg_status thin(thinner *job)
{
    fsvg_profile *into = &job->to->profile;
    FSVG_TRY(fsvg_profile_init_like(into, job->from));
    into->timing = FSVG_TIMING_NONE;
    FSVG_TRY(FSVG_ALLOC(&into->arena, job->to->frames, job->from->frames.list.len));
    FSVG_TRY(move_stacks(job));
    return move_samples(job);
}

fsvg_status fsvg_thin_profile(const fsvg_profile *profile, const fsvg_tree *tree,
                              fsvg_thinning thinning, fsvg_thinned *thinned)
{
    *thinned = (fsvg_thinned){0};
    thinner job = {.from = profile, .tree = tree, .thinning = thinning, .to = thinned};
    fsvg_status status = thin(&job);
    fsvg_arena_free(&job.scratch);
    return status;
}
