/* Sorts the lines without holding them. A node offers its siblings two entries, its own line and
 * the lines below it; as no name holds a `;`, sorting those sorts the whole text. */
#include "render/export/folded.h"

#include "base/sort.h"
#include "model/merge.h"
#include "model/tree.h"
#include "render/escape.h"

typedef struct entry {
    uint32_t node;
    bool is_line;    /* otherwise the lines below the node */
    size_t path_len; /* of the text before its name */
} entry;

typedef struct writer {
    fsvg_arena arena;
    fsvg_output *out;
    fsvg_profile by_name;
    fsvg_tree tree;
    uint32_t *first_child, *next_sibling;
    FSVG_VEC(entry) siblings, waiting;
    fsvg_ids order;
    fsvg_buffer path;
} writer;

static fsvg_status add_plain_name(writer *w, fsvg_str name, uint32_t *frame)
{
    fsvg_buffer *plain = &w->path;
    plain->len = 0;
    FSVG_TRY(fsvg_buffer_append(&w->arena, plain, name));
    for (size_t i = 0; i < plain->len; i++) {
        if (plain->items[i] == ';')
            plain->items[i] = ':';
        else if (plain->items[i] == '\n' || plain->items[i] == '\r')
            plain->items[i] = ' ';
    }
    return fsvg_profile_frame(&w->by_name, &(fsvg_frame_text){.name = fsvg_buffer_text(plain)},
                              frame);
}

static fsvg_status merge_by_name(writer *w, const fsvg_profile *profile)
{
    FSVG_TRY(fsvg_profile_init_like(&w->by_name, profile));
    w->by_name.timing = FSVG_TIMING_NONE;
    uint32_t *frames, *stacks;
    FSVG_TRY(FSVG_ALLOC(&w->arena, frames, profile->frames.list.len));
    for (uint32_t i = 0; i < profile->frames.list.len; i++)
        FSVG_TRY(add_plain_name(w, fsvg_frame_name(&profile->frames, i), &frames[i]));
    FSVG_TRY(fsvg_import_stacks(&w->by_name, profile, frames, &w->arena, &stacks));

    fsvg_sample *samples;
    FSVG_TRY(FSVG_ALLOC(&w->arena, samples, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample old = profile->samples.items[i];
        samples[i] = (fsvg_sample){.stack = stacks[old.stack], .side = old.side};
    }
    FSVG_TRY(fsvg_import_samples(&w->by_name, profile, samples, NULL));
    return fsvg_tree_merged(&w->by_name, profile->metric, &w->arena, &w->tree);
}

static bool has_weight(const int64_t *after, const int64_t *before, uint32_t node)
{
    return after[node] > 0 || (before && before[node] > 0);
}

static fsvg_status link_children(writer *w)
{
    const fsvg_tree *tree = &w->tree;
    FSVG_TRY(FSVG_ALLOC(&w->arena, w->first_child, tree->count));
    FSVG_TRY(FSVG_ALLOC(&w->arena, w->next_sibling, tree->count));
    for (uint32_t node = 1; node < tree->count; node++) {
        if (has_weight(tree->total, tree->before_total, node)) {
            w->next_sibling[node] = w->first_child[tree->parent[node]];
            w->first_child[tree->parent[node]] = node;
        }
    }
    return FSVG_OK;
}

static fsvg_str name_of(const writer *w, const entry *e)
{
    return fsvg_frame_name(w->tree.frames, w->tree.frame[e->node]);
}

static void append_count(fsvg_short_text *ending, int64_t digits, int scale)
{
    fsvg_short_text count = fsvg_decimal_text((fsvg_decimal){digits, scale});
    char *end = ending->text + strlen(ending->text);
    *end = ' ';
    memcpy(end + 1, count.text, strlen(count.text) + 1);
}

/* What follows the entry's name. */
static fsvg_short_text ending_of(const writer *w, const entry *e)
{
    if (!e->is_line)
        return (fsvg_short_text){";"};
    fsvg_short_text ending = {""};
    if (w->tree.before_self)
        append_count(&ending, w->tree.before_self[e->node], w->tree.scale);
    append_count(&ending, w->tree.self[e->node], w->tree.scale);
    return ending;
}

static int byte_at(fsvg_str name, fsvg_str ending, size_t at)
{
    if (at < name.len)
        return (unsigned char)name.ptr[at];
    return at - name.len < ending.len ? (unsigned char)ending.ptr[at - name.len] : -1;
}

static int by_text(const void *context, uint32_t a, uint32_t b)
{
    const writer *w = context;
    const entry *left = &w->siblings.items[a], *right = &w->siblings.items[b];
    fsvg_str left_name = name_of(w, left), right_name = name_of(w, right);
    size_t at = FSVG_MIN(left_name.len, right_name.len);
    int order = fsvg_str_compare(fsvg_str_head(left_name, at), fsvg_str_head(right_name, at));
    if (order)
        return order;
    fsvg_short_text left_end = ending_of(w, left), right_end = ending_of(w, right);
    for (;; at++) {
        int l = byte_at(left_name, fsvg_str_of(left_end.text), at);
        int r = byte_at(right_name, fsvg_str_of(right_end.text), at);
        if (l != r || l < 0)
            return l - r;
    }
}

static fsvg_status offer_line(writer *w, uint32_t node)
{
    if (!has_weight(w->tree.self, w->tree.before_self, node))
        return FSVG_OK;
    return FSVG_PUSH(&w->arena, w->siblings, (entry){node, true, w->path.len});
}

/* Puts the entries of the node's children on the waiting stack, the first on top. */
static fsvg_status open_node(writer *w, uint32_t node)
{
    w->siblings.len = w->order.len = 0;
    if (node == 0)
        FSVG_TRY(offer_line(w, node));
    for (uint32_t child = w->first_child[node]; child; child = w->next_sibling[child]) {
        FSVG_TRY(offer_line(w, child));
        if (w->first_child[child])
            FSVG_TRY(FSVG_PUSH(&w->arena, w->siblings, (entry){child, false, w->path.len}));
    }
    for (uint32_t i = 0; i < w->siblings.len; i++)
        FSVG_TRY(FSVG_PUSH(&w->arena, w->order, i));
    FSVG_TRY(fsvg_sort_ids(w->order.items, w->order.len, by_text, w));
    for (size_t i = w->order.len; i > 0; i--)
        FSVG_TRY(FSVG_PUSH(&w->arena, w->waiting, w->siblings.items[w->order.items[i - 1]]));
    return FSVG_OK;
}

static fsvg_status write_lines(writer *w, const fsvg_profile *profile)
{
    FSVG_TRY(merge_by_name(w, profile));
    FSVG_TRY(link_children(w));
    w->path.len = 0;
    FSVG_TRY(open_node(w, 0));
    while (w->waiting.len > 0 && !w->out->failure) {
        entry next = w->waiting.items[--w->waiting.len];
        fsvg_short_text ending = ending_of(w, &next);
        w->path.len = next.path_len;
        FSVG_TRY(fsvg_buffer_append(&w->arena, &w->path, name_of(w, &next)));
        FSVG_TRY(fsvg_buffer_append(&w->arena, &w->path, fsvg_str_of(ending.text)));
        if (!next.is_line) {
            FSVG_TRY(open_node(w, next.node));
            continue;
        }
        if (w->out->columns > 0)
            fsvg_put_terminal(w->out, fsvg_buffer_text(&w->path));
        else
            fsvg_put_str(w->out, fsvg_buffer_text(&w->path));
        fsvg_put_char(w->out, '\n');
    }
    return FSVG_OK;
}

fsvg_status fsvg_write_folded(const fsvg_profile *profile, fsvg_output *out)
{
    writer w = {.out = out};
    fsvg_status status = write_lines(&w, profile);
    fsvg_profile_release(&w.by_name);
    fsvg_arena_free(&w.arena);
    return status;
}
