/* A subject is a set of files on each side. Each file is paired with its counterpart if the subject
 * has both, and a pair is reduced, once, to the sources that differ: so a route costs only what
 * changed in it, however much it shares with others.
 *
 * Bundlers move code between chunks, so a source that one of the subject's files gained and another
 * lost counts by its net change, and not as a part of either file. */
#include "analyze/size/causes.h"

#include <stdlib.h>

typedef struct difference {
    uint32_t source; /* a row of the comparison's `sources` */
    int64_t change, raw;
} difference;

typedef struct file_pair {
    uint32_t was, is; /* one may be FSVG_NONE */
    FSVG_VEC(difference) sources;
    difference unowned;
    bool is_mapped;
} file_pair;

typedef struct sum {
    int64_t change, raw;
    int64_t moved; /* the part of `change` that made the move `move` */
    fsvg_move move;
    difference largest;
    bool is_used, has_gain, has_loss;
} sum;

/* Sums by id, cleared in the time that it took to fill them. */
typedef struct tally {
    sum *sums;
    fsvg_ids used;
} tally;

struct fsvg_size_explainer {
    const fsvg_size_comparison *comparison;
    fsvg_arena *arena;
    fsvg_map pair_ids;
    FSVG_VEC(file_pair) pairs;
    /* An owner is a package, or after those a source or the source file around it. */
    tally by_source, by_owner, within_file;
    uint32_t *stamps; /* by earlier module: whether the subject has it and it is not yet paired */
    uint32_t stamp;

    /* Of the subject being explained. */
    const fsvg_size_change *subject;
    fsvg_ids own_pairs;
    fsvg_size_causes *causes;
    size_t offered;
};

typedef fsvg_size_explainer explainer;

static void clear(tally *t)
{
    while (t->used.len > 0)
        t->sums[t->used.items[--t->used.len]] = (sum){0};
}

static void add_to_sum(sum *to, difference d, fsvg_move move)
{
    to->change += d.change;
    to->raw += d.raw;
    if (llabs(d.change) > llabs(to->largest.change))
        to->largest = d;
    to->has_gain |= d.raw > 0;
    to->has_loss |= d.raw < 0;
    if (move == to->move) {
        to->moved += d.change;
    } else if (llabs(d.change) > llabs(to->moved)) {
        to->move = move;
        to->moved = d.change;
    }
}

static fsvg_status add(explainer *e, tally *t, uint32_t id, difference d, fsvg_move move)
{
    if (!t->sums[id].is_used)
        FSVG_TRY(FSVG_PUSH(e->arena, t->used, id));
    t->sums[id].is_used = true;
    add_to_sum(&t->sums[id], d, move);
    return FSVG_OK;
}

/* Otherwise it is only that the same bytes compress differently. */
static bool is_real(const explainer *e, int64_t change, int64_t raw)
{
    return fsvg_is_compressed(e->comparison->metric) ? raw != 0 : change != 0;
}

static const fsvg_module *module_at(const explainer *e, bool is_after, uint32_t id)
{
    return &(is_after ? e->comparison->after : e->comparison->before)->bundle->modules.items[id];
}

static fsvg_status add_side(explainer *e, file_pair *pair, bool is_after)
{
    uint32_t id = is_after ? pair->is : pair->was;
    if (id == FSVG_NONE)
        return FSVG_OK;
    const fsvg_module *module = module_at(e, is_after, id);
    const uint32_t *rows = fsvg_source_rows(e->comparison, is_after, id);
    int64_t sign = is_after ? 1 : -1;
    fsvg_size_metric metric = e->comparison->metric;
    pair->is_mapped = rows != NULL;
    pair->unowned.change += sign * module->size.in[metric];
    pair->unowned.raw += sign * module->size.in[FSVG_SIZE_RAW];
    for (size_t i = 0; rows && i < module->sources.len; i++) {
        const fsvg_sizes *size = &module->sources.items[i].size;
        difference d = {rows[i], sign * size->in[metric], sign * size->in[FSVG_SIZE_RAW]};
        if (d.source == FSVG_NONE)
            continue;
        pair->unowned.change -= d.change;
        pair->unowned.raw -= d.raw;
        FSVG_TRY(add(e, &e->by_source, d.source, d, FSVG_MOVE_NONE));
    }
    return FSVG_OK;
}

static fsvg_status take_pair(explainer *e, uint32_t was, uint32_t is)
{
    uint32_t id = (uint32_t)e->pairs.len;
    FSVG_TRY(fsvg_map_claim(e->arena, &e->pair_ids, fsvg_pair(was + 1, is + 1), &id));
    FSVG_TRY(FSVG_PUSH(e->arena, e->own_pairs, id));
    if (id < e->pairs.len)
        return FSVG_OK;
    file_pair pair = {.was = was, .is = is};
    clear(&e->by_source);
    FSVG_TRY(add_side(e, &pair, false));
    FSVG_TRY(add_side(e, &pair, true));
    for (size_t i = 0; i < e->by_source.used.len; i++) {
        uint32_t source = e->by_source.used.items[i];
        const sum *net = &e->by_source.sums[source];
        if (is_real(e, net->change, net->raw))
            FSVG_TRY(
                FSVG_PUSH(e->arena, pair.sources, (difference){source, net->change, net->raw}));
    }
    return FSVG_PUSH(e->arena, e->pairs, pair);
}

static fsvg_ids files_of(const fsvg_size_summary *side, fsvg_scope scope, uint32_t *index)
{
    if (*index == FSVG_NONE)
        return (fsvg_ids){0};
    switch (scope) {
    case FSVG_SCOPE_ALL:
        return side->reachable;
    case FSVG_SCOPE_ROUTE:
        return side->routes.items[*index].modules;
    case FSVG_SCOPE_LAZY:
        return side->entries.items[*index].modules;
    case FSVG_SCOPE_MODULE:
        return (fsvg_ids){index, 1, 1};
    case FSVG_SCOPE_PACKAGE:
        return side->packages.items[*index].modules;
    default:
        return side->loaded;
    }
}

static fsvg_status pair_files(explainer *e, uint32_t was, uint32_t is)
{
    fsvg_ids before = files_of(e->comparison->before, e->subject->scope, &was);
    fsvg_ids after = files_of(e->comparison->after, e->subject->scope, &is);
    e->own_pairs.len = 0;
    e->stamp++;
    for (size_t i = 0; i < before.len; i++)
        e->stamps[before.items[i]] = e->stamp;
    for (size_t i = 0; i < after.len; i++) {
        uint32_t earlier = e->comparison->earlier[after.items[i]];
        bool is_kept = earlier != FSVG_NONE && e->stamps[earlier] == e->stamp;
        if (is_kept)
            e->stamps[earlier] = 0;
        FSVG_TRY(take_pair(e, is_kept ? earlier : FSVG_NONE, after.items[i]));
    }
    for (size_t i = 0; i < before.len; i++)
        if (e->stamps[before.items[i]] == e->stamp)
            FSVG_TRY(take_pair(e, before.items[i], FSVG_NONE));
    return FSVG_OK;
}

/* Keeps the largest, in order. */
static void offer(explainer *e, fsvg_size_cause cause)
{
    fsvg_size_causes *causes = e->causes;
    size_t at = causes->len;
    if (cause.change == 0)
        return;
    e->offered++;
    causes->len += causes->len < FSVG_MOST_SIZE_CAUSES;
    for (; at > 0 && llabs(causes->items[at - 1].change) < llabs(cause.change); at--)
        if (at < FSVG_MOST_SIZE_CAUSES)
            causes->items[at] = causes->items[at - 1];
    if (at < FSVG_MOST_SIZE_CAUSES)
        causes->items[at] = cause;
}

static fsvg_move main_move(const sum *of)
{
    return llabs(of->moved) > llabs(of->change) / 2 && (of->moved > 0) == (of->change > 0)
               ? of->move
               : FSVG_MOVE_NONE;
}

static size_t package_count(const explainer *e)
{
    return e->comparison->in[FSVG_SCOPE_PACKAGE].len;
}

static const fsvg_size_change *owner_at(const explainer *e, uint32_t owner)
{
    return owner < package_count(e) ? &e->comparison->in[FSVG_SCOPE_PACKAGE].items[owner]
                                    : &e->comparison->sources.items[owner - package_count(e)];
}

/* A source's path starts with its section, after its module if there are several. */
static bool is_in_section(const explainer *e, const fsvg_size_change *source)
{
    const fsvg_module *module =
        module_at(e, source->is != FSVG_NONE, source->is != FSVG_NONE ? source->is : source->was);
    fsvg_str path = source->name;
    if (e->comparison->after->bundle->modules.len > 1 &&
        fsvg_str_drop_prefix(&path, module->name.ptr))
        fsvg_str_drop_prefix(&path, "/");
    return fsvg_str_drop_prefix(&path, e->subject->name.ptr) && fsvg_str_starts(path, "/");
}

static fsvg_status add_to_owner(explainer *e, tally *owners, difference d)
{
    const fsvg_size_change *source = &e->comparison->sources.items[d.source];
    uint32_t owner = source->package;
    if (e->subject->scope == FSVG_SCOPE_PACKAGE &&
        (owner == FSVG_NONE || owner_at(e, owner) != e->subject))
        return FSVG_OK;
    if (e->subject->scope == FSVG_SCOPE_SECTION && !is_in_section(e, source))
        return FSVG_OK;
    if (owner == FSVG_NONE || e->subject->scope >= FSVG_SCOPE_PACKAGE)
        owner = (uint32_t)package_count(e) + (source->file != FSVG_NONE ? source->file : d.source);
    return add(e, owners, owner, d, fsvg_move_of(source));
}

static fsvg_move move_of_file(const explainer *e, const file_pair *pair)
{
    fsvg_size_change file = {
        .was = pair->was != FSVG_NONE ? pair->was : e->comparison->earlier[pair->is],
        .is = pair->is != FSVG_NONE ? pair->is : e->comparison->later[pair->was],
    };
    if (file.was != FSVG_NONE && file.is != FSVG_NONE) {
        file.was_used = module_at(e, false, file.was)->use;
        file.is_used = module_at(e, true, file.is)->use;
    }
    return fsvg_move_of(&file);
}

static fsvg_size_cause file_cause(const explainer *e, const file_pair *pair,
                                  fsvg_size_cause_kind kind, const sum *bytes)
{
    bool is_after = pair->is != FSVG_NONE;
    return (fsvg_size_cause){
        .kind = kind,
        .name = module_at(e, is_after, is_after ? pair->is : pair->was)->name,
        .change = bytes->change,
        .move = main_move(bytes),
        .is = is_after ? pair->is : e->comparison->later[pair->was],
    };
}

static fsvg_status explain_as_file(explainer *e, const file_pair *pair)
{
    sum bytes = {0};
    int64_t only_moved = 0;
    add_to_sum(&bytes, pair->unowned, move_of_file(e, pair));
    clear(&e->within_file);
    for (size_t i = 0; i < pair->sources.len; i++) {
        difference d = pair->sources.items[i];
        const sum *net = &e->by_source.sums[d.source];
        bool has_moved = net->has_gain && net->has_loss;
        FSVG_TRY(add_to_owner(e, has_moved ? &e->by_owner : &e->within_file, d));
        if (has_moved)
            only_moved += llabs(d.change);
        else
            add_to_sum(&bytes, d, fsvg_move_of(&e->comparison->sources.items[d.source]));
    }
    fsvg_size_cause cause = file_cause(
        e, pair, pair->is != FSVG_NONE ? FSVG_CAUSE_NOW_LOADED : FSVG_CAUSE_NO_LONGER_LOADED,
        &bytes);
    cause.only_moved = only_moved;
    for (size_t i = 0; i < e->within_file.used.len; i++) {
        uint32_t owner = e->within_file.used.items[i];
        if (llabs(e->within_file.sums[owner].change) > llabs(bytes.change) / 2)
            cause.mostly = owner_at(e, owner)->name;
    }
    offer(e, cause);
    return FSVG_OK;
}

static fsvg_status explain_by_owners(explainer *e, const file_pair *pair)
{
    sum unowned = {0};
    add_to_sum(&unowned, pair->unowned, pair->is_mapped ? FSVG_MOVE_NONE : move_of_file(e, pair));
    if (e->subject->scope < FSVG_SCOPE_PACKAGE && is_real(e, unowned.change, unowned.raw))
        offer(e, file_cause(e, pair, pair->is_mapped ? FSVG_CAUSE_UNMAPPED : FSVG_CAUSE_FILE,
                            &unowned));
    for (size_t i = 0; i < pair->sources.len; i++)
        FSVG_TRY(add_to_owner(e, &e->by_owner, pair->sources.items[i]));
    return FSVG_OK;
}

/* The symbol that makes most of a source file's change, if one does. */
static fsvg_str main_symbol(const explainer *e, const fsvg_size_change *owner, const sum *bytes)
{
    difference largest = bytes->largest;
    if (owner->file == FSVG_NONE || (largest.change > 0) != (bytes->change > 0) ||
        llabs(largest.change) <= llabs(bytes->change) / 2)
        return FSVG_STR("");
    return fsvg_str_skip(e->comparison->sources.items[largest.source].name, owner->name.len + 1);
}

static void offer_owners(explainer *e)
{
    for (size_t i = 0; i < e->by_owner.used.len; i++) {
        const sum *bytes = &e->by_owner.sums[e->by_owner.used.items[i]];
        const fsvg_size_change *owner = owner_at(e, e->by_owner.used.items[i]);
        bool is_package = owner->scope == FSVG_SCOPE_PACKAGE;
        fsvg_move move = main_move(bytes);
        /* More files of a package that was there do not make it new. */
        if (move == FSVG_MOVE_NEW || move == FSVG_MOVE_REMOVED)
            move = fsvg_move_of(owner);
        if (is_real(e, bytes->change, bytes->raw))
            offer(e, (fsvg_size_cause){.kind = is_package ? FSVG_CAUSE_PACKAGE : FSVG_CAUSE_SOURCE,
                                       .name = owner->name,
                                       .change = bytes->change,
                                       .move = move,
                                       .mostly = main_symbol(e, owner, bytes),
                                       .is = is_package ? owner->is : FSVG_NONE});
    }
}

static fsvg_status explain_code(explainer *e, bool from_nothing)
{
    const fsvg_size_change *subject = e->subject;
    bool names_files = !from_nothing && fsvg_move_of(subject) == FSVG_MOVE_NONE &&
                       (subject->scope == FSVG_SCOPE_ROUTE || subject->scope == FSVG_SCOPE_LAZY);
    FSVG_TRY(pair_files(e, from_nothing ? FSVG_NONE : subject->was, subject->is));
    clear(&e->by_source);
    clear(&e->by_owner);
    for (size_t i = 0; names_files && i < e->own_pairs.len; i++) {
        const file_pair *pair = &e->pairs.items[e->own_pairs.items[i]];
        for (size_t j = 0; j < pair->sources.len; j++)
            FSVG_TRY(add(e, &e->by_source, pair->sources.items[j].source, pair->sources.items[j],
                         FSVG_MOVE_NONE));
    }
    for (size_t i = 0; i < e->own_pairs.len; i++) {
        const file_pair *pair = &e->pairs.items[e->own_pairs.items[i]];
        bool is_kept = pair->was != FSVG_NONE && pair->is != FSVG_NONE;
        FSVG_TRY(names_files && !is_kept ? explain_as_file(e, pair) : explain_by_owners(e, pair));
    }
    offer_owners(e);
    return FSVG_OK;
}

static void explain_assets(explainer *e, bool from_nothing)
{
    const fsvg_size_changes *assets = &e->comparison->in[FSVG_SCOPE_ASSET];
    for (size_t i = 0; i < assets->len; i++) {
        const fsvg_size_change *asset = &assets->items[i];
        int64_t before = from_nothing ? 0 : asset->before.in[FSVG_SIZE_RAW];
        offer(e, (fsvg_size_cause){.kind = FSVG_CAUSE_FILE,
                                   .name = asset->name,
                                   .change = asset->after.in[FSVG_SIZE_RAW] - before,
                                   .move = fsvg_move_of(asset),
                                   .is = FSVG_NONE});
    }
}

static int order_of(const fsvg_size_cause *cause)
{
    return (int)FSVG_MIN(cause->kind, FSVG_CAUSE_PACKAGE);
}

/* Drops what is slight beside the largest, and puts whole files first. */
static void arrange(fsvg_size_causes *causes)
{
    enum {
        FEW_BYTES = 32
    };
    int64_t largest = llabs(causes->items[0].change);
    int64_t least = FSVG_MAX(largest / 50, FSVG_MIN(FEW_BYTES, largest / 4));
    while (causes->len > 1 && llabs(causes->items[causes->len - 1].change) < least)
        causes->len--;
    for (size_t i = 1; i < causes->len; i++) {
        fsvg_size_cause cause = causes->items[i];
        size_t at = i;
        for (; at > 0 && order_of(&causes->items[at - 1]) > order_of(&cause); at--)
            causes->items[at] = causes->items[at - 1];
        causes->items[at] = cause;
    }
}

fsvg_status fsvg_explain_size(fsvg_size_explainer *e, const fsvg_size_change *subject,
                              bool from_nothing, fsvg_size_causes *causes)
{
    *causes = (fsvg_size_causes){0};
    e->subject = subject;
    e->causes = causes;
    e->offered = 0;
    if (subject->scope == FSVG_SCOPE_ASSETS)
        explain_assets(e, from_nothing);
    else
        FSVG_TRY(explain_code(e, from_nothing));
    arrange(causes);
    causes->smaller = e->offered - causes->len;
    causes->rest = from_nothing ? subject->after.in[e->comparison->metric]
                                : fsvg_growth_of(e->comparison, subject);
    for (size_t i = 0; i < causes->len; i++) {
        fsvg_size_cause *cause = &causes->items[i];
        causes->rest -= cause->change;
        cause->move = from_nothing ? FSVG_MOVE_NONE : cause->move;
    }
    return FSVG_OK;
}

fsvg_status fsvg_start_explaining(const fsvg_size_comparison *comparison, fsvg_arena *arena,
                                  fsvg_size_explainer **result)
{
    explainer *e;
    FSVG_TRY(FSVG_ALLOC(arena, e, 1));
    *e = (explainer){.comparison = comparison, .arena = arena};
    *result = e;
    size_t owners = package_count(e) + comparison->sources.len;
    FSVG_TRY(FSVG_ALLOC(arena, e->by_source.sums, comparison->sources.len));
    FSVG_TRY(FSVG_ALLOC(arena, e->by_owner.sums, owners));
    FSVG_TRY(FSVG_ALLOC(arena, e->within_file.sums, owners));
    return FSVG_ALLOC(arena, e->stamps, comparison->before->bundle->modules.len);
}
