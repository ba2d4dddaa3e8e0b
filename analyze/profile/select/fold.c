/* Folding runs of frames into one. */
#include "analyze/profile/select/fold.h"

#include "analyze/profile/functions.h"
#include "analyze/profile/select/steps.h"
#include "model/rewrite.h"

enum {
    MAX_FRAMES_IN_DETAIL = 64,
    /* In a tree this large, listing every chain would cost more than reading the profile did. Those
     * below one part in SLIVER_PARTS, far less than a pixel, name only their first frame. */
    LARGE_TREE = 200000,
    SLIVER_PARTS = 20000,
};

/* If `frame` would complete a second turn of a cycle on `stack`, the stack that ends the first. */
static uint32_t end_of_first_turn(const fsvg_stacks *stacks, const uint32_t *function_of,
                                  uint32_t stack, uint32_t frame)
{
    uint32_t functions[2 * FSVG_MAX_CYCLE] = {function_of[frame]}, nodes[2 * FSVG_MAX_CYCLE];
    size_t depth = 1;
    for (size_t length = 1; length <= FSVG_MAX_CYCLE; length++) {
        for (; depth < 2 * length; depth++, stack = stacks->parent.items[stack]) {
            if (stack == FSVG_ROOT)
                return FSVG_NONE;
            nodes[depth] = stack;
            functions[depth] = function_of[stacks->frame.items[stack]];
        }
        if (memcmp(functions, functions + length, length * sizeof *functions) == 0)
            return nodes[length];
    }
    return FSVG_NONE;
}

/* Only whole repeats go, so every function keeps its self and its total weight. */
fsvg_status fsvg_fold_recursion(const fsvg_selector *selector)
{
    fsvg_profile *profile = selector->profile;
    fsvg_functions functions;
    fsvg_rewrite to;
    FSVG_TRY(fsvg_find_recursion(profile, selector->scratch, &functions));
    if (!memchr(functions.is_nested, true, profile->stacks.parent.len))
        return FSVG_OK;
    FSVG_TRY(fsvg_rewrite_begin(profile, selector->scratch, &to));
    for (size_t old = 1; old < to.old.parent.len; old++) {
        if (!to.is_used[old])
            continue;
        uint32_t frame = to.old.frame.items[old], stack = to.moved[to.old.parent.items[old]];
        uint32_t folded = FSVG_NONE;
        if (functions.is_nested[old])
            folded = end_of_first_turn(&profile->stacks, functions.by_frame, stack, frame);
        if (folded == FSVG_NONE)
            FSVG_TRY(fsvg_profile_push(profile, frame, &stack));
        to.moved[old] = folded == FSVG_NONE ? stack : folded;
    }
    return fsvg_rewrite_end(&to, selector->scratch);
}

/* By frame id; NULL when there are no such frames. */
static fsvg_status find_library_frames(const fsvg_selector *selector, bool **is_library)
{
    const fsvg_frames *frames = &selector->profile->frames;
    fsvg_owners owners;
    FSVG_TRY(fsvg_find_profile_owners(selector->profile, selector->selection->app,
                                      selector->scratch, &owners, selector->err));
    FSVG_TRY(FSVG_ALLOC(selector->scratch, *is_library, frames->list.len));
    bool any = false;
    for (size_t frame = 1; frame < frames->list.len; frame++) {
        (*is_library)[frame] = fsvg_is_library_frame(frames, &owners, frame);
        any |= (*is_library)[frame];
    }
    if (!any) {
        fsvg_warn(selector->warnings, "--fold found only application code; say which code is "
                                      "yours with --app REGEX");
        *is_library = NULL;
    }
    return FSVG_OK;
}

/* The frame that the application called stands for the run. */
fsvg_status fsvg_fold_dependencies(const fsvg_selector *selector)
{
    bool *is_library;
    fsvg_rewrite to;
    FSVG_TRY(find_library_frames(selector, &is_library));
    if (!is_library)
        return FSVG_OK;
    FSVG_TRY(fsvg_rewrite_begin(selector->profile, selector->scratch, &to));
    for (size_t old = 1; old < to.old.parent.len; old++) {
        uint32_t frame = to.old.frame.items[old], parent = to.old.parent.items[old];
        to.moved[old] = to.moved[parent];
        if (to.is_used[old] && !(is_library[frame] && is_library[to.old.frame.items[parent]]))
            FSVG_TRY(fsvg_profile_push(to.profile, frame, &to.moved[old]));
    }
    return fsvg_rewrite_end(&to, selector->scratch);
}

static double both_sides(const int64_t *after, const int64_t *before, size_t node)
{
    return (double)(after[node] + (before ? before[node] : 0));
}

static double total_at(const fsvg_tree *tree, size_t node)
{
    return both_sides(tree->total, tree->before_total, node);
}

static inline bool passes_through(const fsvg_tree *tree, size_t node)
{
    double total = total_at(tree, node);
    double passed_on = total - both_sides(tree->self, tree->before_self, node);
    return total > 0 && 100 * passed_on >= FSVG_PASSED_ON_PERCENT * total;
}

/* Gives, by stack, the child that continues its chain; 0 where none does. */
static void link_chains(const fsvg_tree *tree, const bool *is_library, uint32_t *next)
{
    for (uint32_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        if ((is_library[tree->frame[node]] & is_library[tree->frame[parent]]) &&
            passes_through(tree, node) && passes_through(tree, parent) &&
            100 * total_at(tree, node) >= FSVG_MAIN_PATH_PERCENT * total_at(tree, parent))
            next[parent] = node;
    }
}

/* The frames made for chains so far. Most chains recur all over the tree. */
typedef struct chain_frames {
    fsvg_profile *profile;
    fsvg_arena *arena;
    fsvg_tree tree;
    uint32_t *next;
    fsvg_intern chains; /* each text is a `chain` */
    fsvg_ids by_chain;
    fsvg_ids chain; /* the one at hand: its length, then the frames to list; FSVG_NONE is a gap */
    fsvg_buffer name, detail;
} chain_frames;

static fsvg_status list_chain(chain_frames *made, uint32_t first)
{
    const fsvg_tree *tree = &made->tree;
    bool is_sliver = tree->count > LARGE_TREE &&
                     total_at(tree, first) * SLIVER_PARTS < total_at(tree, FSVG_ROOT);
    uint32_t room = is_sliver ? 1 : MAX_FRAMES_IN_DETAIL, length = 0, last = first;
    FSVG_TRY(FSVG_RESERVE(made->arena, made->chain, MAX_FRAMES_IN_DETAIL + 3));
    made->chain.len = 1;
    for (uint32_t stack = first; stack != 0; last = stack, stack = made->next[stack])
        if (length++ < room)
            made->chain.items[made->chain.len++] = tree->frame[stack];
    made->chain.items[0] = length;
    if (is_sliver || length > room + 1)
        made->chain.items[made->chain.len++] = FSVG_NONE;
    if (!is_sliver && length > room)
        made->chain.items[made->chain.len++] = tree->frame[last];
    return FSVG_OK;
}

/* A frame named after the first of the chain, whose detail lists them. */
static fsvg_status add_chain_frame(chain_frames *made, uint32_t *frame)
{
    const fsvg_frames *frames = &made->profile->frames;
    made->detail.len = made->name.len = 0;
    for (size_t i = 1; i < made->chain.len; i++) {
        uint32_t id = made->chain.items[i];
        fsvg_str name = id == FSVG_NONE ? FSVG_STR("...") : fsvg_frame_name(frames, id);
        if (i > 1)
            FSVG_TRY(fsvg_buffer_append(made->arena, &made->detail, FSVG_STR(" \xe2\x86\x92 ")));
        FSVG_TRY(fsvg_buffer_append(made->arena, &made->detail, fsvg_name_unmarked(name)));
    }
    fsvg_frame_text text = fsvg_frame_describe(frames, *frame);
    fsvg_short_text others = fsvg_decimal_text((fsvg_decimal){made->chain.items[0] - 1, 0});
    fsvg_str shown = fsvg_name_unmarked(text.name);
    const fsvg_str parts[] = {shown, FSVG_STR(" [+"), fsvg_str_of(others.text), FSVG_STR("]"),
                              fsvg_str_skip(text.name, shown.len)};
    for (size_t i = 0; i < FSVG_COUNT(parts); i++)
        FSVG_TRY(fsvg_buffer_append(made->arena, &made->name, parts[i]));
    text.name = fsvg_buffer_text(&made->name);
    text.detail = fsvg_buffer_text(&made->detail);
    return fsvg_profile_frame(made->profile, &text, frame);
}

/* Replaces `*frame`, that of the stack `first`, with the frame of the chain that starts there. */
static fsvg_status find_chain_frame(chain_frames *made, uint32_t first, uint32_t *frame)
{
    FSVG_TRY(list_chain(made, first));
    fsvg_str key = {(const char *)made->chain.items, made->chain.len * sizeof *made->chain.items};
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(made->arena, &made->chains, key, &id));
    if (id < made->by_chain.len) {
        *frame = made->by_chain.items[id];
        return FSVG_OK;
    }
    FSVG_TRY(add_chain_frame(made, frame));
    return FSVG_PUSH(made->arena, made->by_chain, *frame);
}

fsvg_status fsvg_fold_passthrough(const fsvg_selector *selector)
{
    bool *is_library;
    fsvg_rewrite to;
    chain_frames made = {.profile = selector->profile, .arena = selector->scratch};
    FSVG_TRY(find_library_frames(selector, &is_library));
    if (!is_library)
        return FSVG_OK;
    FSVG_TRY(fsvg_tree_merged(made.profile, made.profile->metric, made.arena, &made.tree));
    FSVG_TRY(FSVG_ALLOC(made.arena, made.next, made.tree.count));
    link_chains(&made.tree, is_library, made.next);
    FSVG_TRY(fsvg_rewrite_begin(selector->profile, selector->scratch, &to));
    for (uint32_t old = 1; old < to.old.parent.len; old++) {
        uint32_t frame = to.old.frame.items[old], parent = to.old.parent.items[old];
        to.moved[old] = to.moved[parent];
        if (!to.is_used[old] || made.next[parent] == old)
            continue;
        if (made.next[old] != 0)
            FSVG_TRY(find_chain_frame(&made, old, &frame));
        FSVG_TRY(fsvg_profile_push(to.profile, frame, &to.moved[old]));
    }
    return fsvg_rewrite_end(&to, selector->scratch);
}
