/* Budgets: limits on a size, such as `route:*<=170kB`, or on its growth, such as `total<=+2%`, and
 * bans, such as `no package:moment`. They fail closed: what cannot be judged is an error. */
#ifndef FSVG_ANALYZE_SIZE_BUDGET_H
#define FSVG_ANALYZE_SIZE_BUDGET_H

#include "analyze/size/changes.h"

typedef struct fsvg_budget {
    fsvg_str rule; /* as written; like the globs, it ends in a NUL */
    fsvg_scope scope;
    fsvg_str glob, literal_glob; /* in the second, brackets stand for themselves */
    bool is_ban, is_growth, is_percent;
    double amount; /* bytes, or percent */
} fsvg_budget;

typedef FSVG_VEC(fsvg_budget) fsvg_budgets;

/* The message of a failure says what is wrong, but not where the rule came from. */
fsvg_status fsvg_parse_budget(fsvg_str rule, fsvg_arena *arena, fsvg_budget *budget,
                              fsvg_error *err);

/* A budget applied to one thing that it matches. */
typedef struct fsvg_size_gate {
    const fsvg_budget *budget;
    fsvg_str name;
    const fsvg_size_change *subject; /* NULL for a ban that holds, whose name is its glob */
    int64_t limit, actual; /* the largest size allowed, and the size, in the metric shown */
    bool has_passed;
} fsvg_size_gate;

typedef struct fsvg_size_gates {
    fsvg_size_gate *items; /* the furthest over the limit first */
    size_t len, cap;
    size_t breaches;                /* the gates that failed */
    size_t budgets, failed_budgets; /* the rules, and those with a gate that failed */
} fsvg_size_gates;

/* Fails if a budget would be judged on nothing, or on a build that lacks some of its files. */
fsvg_status fsvg_apply_budgets(const fsvg_budgets *budgets, const fsvg_size_comparison *comparison,
                               fsvg_arena *arena, fsvg_size_gates *gates, fsvg_error *err);

#endif
