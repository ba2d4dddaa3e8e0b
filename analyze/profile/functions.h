/* The function table: what each function costs by itself, and with all that it calls. */
#ifndef FSVG_ANALYZE_PROFILE_FUNCTIONS_H
#define FSVG_ANALYZE_PROFILE_FUNCTIONS_H

#include "model/tree.h"

typedef struct fsvg_cost {
    int64_t self, total; /* a sample counts once in `total`, however deep the recursion */
} fsvg_cost;

/* A name with its file or module. Inlined and compiled copies of a function are one function. */
typedef struct fsvg_function {
    fsvg_str name;    /* without a `_[k]`-style mark; may be empty */
    uint32_t frame;   /* one of its frames, for its file, module, line and owner */
    fsvg_cost cost;   /* of the later side, in a comparison */
    fsvg_cost before; /* zero unless the tree is a comparison */
} fsvg_function;

typedef struct fsvg_functions {
    /* Those with any weight, by self weight, or in a comparison by the size of its change. */
    const fsvg_function *items;
    size_t len;
    const uint32_t *by_frame; /* an index in `items`; FSVG_NONE for the root, groups, the unused */
    const bool *is_nested;    /* by tree node: the same function is among its ancestors */
} fsvg_functions;

/* The table borrows from the tree's frames and from `arena`. */
fsvg_status fsvg_tabulate_functions(const fsvg_tree *tree, fsvg_arena *arena,
                                    fsvg_functions *functions);

typedef enum fsvg_function_order {
    FSVG_BY_SELF,
    FSVG_BY_TOTAL,
} fsvg_function_order;

/* The table's indices, by that weight, or in a comparison by the size of its change. */
fsvg_status fsvg_order_functions(const fsvg_functions *functions, fsvg_function_order by,
                                 fsvg_arena *arena, uint32_t **order);

/* Gives for every frame, whatever its weight, the frame that stands for its function; 0 for the
 * root and for groups. */
fsvg_status fsvg_identify_functions(const fsvg_frames *frames, fsvg_arena *arena,
                                    uint32_t **by_frame);

/* Only the table's `by_frame` and `is_nested`, with its functions in no order; needs no weights. */
fsvg_status fsvg_find_recursion(const fsvg_profile *profile, fsvg_arena *arena,
                                fsvg_functions *functions);

/* Adds up the nodes of a tree as the table does, by a key below `count` for each of its frames;
 * FSVG_NONE is none. Only its nodes and their weights are used. */
fsvg_status fsvg_costs_by_key(const fsvg_tree *tree, const uint32_t *keys, size_t count,
                              fsvg_arena *arena, fsvg_cost **costs);

static inline int64_t fsvg_self_change(const fsvg_function *function)
{
    return function->cost.self - function->before.self;
}

/* The name for a table or a sentence: never empty. */
static inline fsvg_str fsvg_function_label(const fsvg_function *function)
{
    return function->name.len ? function->name : FSVG_STR("[unnamed]");
}

#endif
