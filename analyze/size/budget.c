#include "analyze/size/budget.h"

#include "analyze/size/ranking.h"
#include "model/quantity.h"

#include <fnmatch.h>

static bool parse_limit(fsvg_str text, fsvg_budget *budget)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {
        {"", 1},     {"B", 1},        {"%", 1},        {"kB", 1e3},     {"MB", 1e6},
        {"GB", 1e9}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
    };
    budget->is_growth = fsvg_str_drop_prefix(&text, "+");
    text = fsvg_str_trim_start(text);
    size_t digits = 0;
    while (digits < text.len && (fsvg_is_digit(text.ptr[digits]) || text.ptr[digits] == '.'))
        digits++;
    fsvg_str unit = fsvg_str_trim(fsvg_str_skip(text, digits));
    budget->is_percent = fsvg_str_is(unit, "%");
    if (!fsvg_parse_double(fsvg_str_head(text, digits), &budget->amount))
        return false;
    for (size_t i = 0; i < FSVG_COUNT(units); i++) {
        if (fsvg_str_is_any_case(unit, units[i].name)) {
            budget->amount *= units[i].bytes;
            return budget->is_growth || !budget->is_percent;
        }
    }
    return false;
}

static fsvg_status keep_globs(fsvg_str glob, fsvg_arena *arena, fsvg_budget *budget)
{
    fsvg_buffer literal = {0};
    for (size_t i = 0; i < glob.len; i++) {
        if (glob.ptr[i] == '[')
            FSVG_TRY(FSVG_PUSH(arena, literal, '\\'));
        FSVG_TRY(FSVG_PUSH(arena, literal, glob.ptr[i]));
    }
    FSVG_TRY(fsvg_arena_copy(arena, glob, &budget->glob));
    return fsvg_arena_copy(arena, fsvg_buffer_text(&literal), &budget->literal_glob);
}

static fsvg_status parse_subject(fsvg_str subject, fsvg_arena *arena, fsvg_budget *budget,
                                 fsvg_error *err)
{
    fsvg_split parts = fsvg_str_split(subject, ':');
    fsvg_str glob = fsvg_str_trim(parts.after);
    for (budget->scope = 0; budget->scope < FSVG_SCOPE_SOURCE; budget->scope++)
        if (fsvg_str_is_any_case(fsvg_str_trim(parts.before), fsvg_scope_name(budget->scope)) &&
            (budget->scope < FSVG_SCOPE_ROUTE ? !parts.found : glob.len > 0))
            return keep_globs(parts.found ? glob : FSVG_STR("*"), arena, budget);
    return fsvg_fail(err, FSVG_ERR_USAGE,
                     "expected total, all, assets, route:GLOB, lazy:GLOB, module:GLOB, "
                     "package:GLOB or section:GLOB, found \"%.*s\"",
                     FSVG_EXCERPT(subject));
}

fsvg_status fsvg_parse_budget(fsvg_str rule, fsvg_arena *arena, fsvg_budget *budget,
                              fsvg_error *err)
{
    *budget = (fsvg_budget){0};
    rule = fsvg_str_trim(rule);
    FSVG_TRY(fsvg_arena_copy(arena, rule, &budget->rule));
    size_t sign = fsvg_str_find_last(rule, "<=");
    fsvg_str rest = rule, word, glob;
    budget->is_ban = fsvg_str_next_word(&rest, &word) && fsvg_str_is_any_case(word, "no");
    if (budget->is_ban) {
        /* A list of names would be one name, which no package has, and so would always pass. */
        glob = fsvg_str_trim(fsvg_str_split(rest, ':').after);
        if (fsvg_str_until(glob, " \t,;|{<'\"").len == glob.len &&
            parse_subject(rest, arena, budget, err) == FSVG_OK &&
            budget->scope == FSVG_SCOPE_PACKAGE)
            return FSVG_OK;
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "expected a ban on one name or pattern, such as 'no package:moment', "
                         "found \"%.*s\"",
                         FSVG_EXCERPT(rule));
    }
    if (sign == FSVG_NOT_FOUND)
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "expected a rule such as 'route:*<=170kB', in quotes, found \"%.*s\"",
                         FSVG_EXCERPT(rule));
    fsvg_str limit = fsvg_str_trim(fsvg_str_skip(rule, sign + 2));
    FSVG_TRY(parse_subject(fsvg_str_trim(fsvg_str_head(rule, sign)), arena, budget, err));
    if (parse_limit(limit, budget))
        return FSVG_OK;
    return fsvg_fail(err, FSVG_ERR_USAGE,
                     "expected a size such as 170kB or 1.5MiB, or a growth such as +5kB or "
                     "+2%%, found \"%.*s\"",
                     FSVG_EXCERPT(limit));
}

/* `*` crosses slashes. */
static bool matches(fsvg_str glob, fsvg_str name)
{
    if (fsvg_str_equal(glob, name) || fnmatch(glob.ptr, name.ptr, 0) == 0)
        return true;
    return fsvg_str_drop_prefix(&glob, "**/") && fnmatch(glob.ptr, name.ptr, 0) == 0;
}

static int64_t limit_of(const fsvg_budget *budget, int64_t before)
{
    double allowed = budget->is_percent ? (double)before * budget->amount / 100 : budget->amount;
    /* 1.1 kB is 1,100 bytes, though as a double it may fall just short. */
    allowed = FSVG_MIN(allowed + 1e-6, (double)FSVG_MAX_BUNDLE_BYTES);
    return (int64_t)allowed + (budget->is_growth ? before : 0);
}

static fsvg_rank rank_gate(const void *context, const void *item)
{
    (void)context;
    const fsvg_size_gate *gate = item;
    return (fsvg_rank){gate->has_passed ? gate->actual - gate->limit
                                        : FSVG_MAX(gate->actual - gate->limit, 1),
                       gate->name};
}

typedef struct judge {
    const fsvg_size_comparison *comparison;
    fsvg_arena *arena;
    fsvg_size_gates *gates;
    fsvg_error *err;
} judge;

static fsvg_status refuse(const judge *j, const fsvg_budget *budget, const char *why)
{
    return fsvg_fail(j->err, FSVG_ERR_USAGE, "the budget %s cannot be judged: %s", budget->rule.ptr,
                     why);
}

static fsvg_status add_gates(const judge *j, const fsvg_budget *budget, fsvg_str glob)
{
    fsvg_size_metric metric = j->comparison->after->metric;
    const fsvg_size_changes *subjects = &j->comparison->in[budget->scope];
    for (size_t i = 0; i < subjects->len; i++) {
        const fsvg_size_change *subject = &subjects->items[i];
        if (subject->is == FSVG_NONE || !matches(glob, subject->name) ||
            (budget->is_ban && subject->after.in[FSVG_SIZE_RAW] == 0))
            continue;
        if (budget->is_growth && !fsvg_is_comparable(j->comparison, subject))
            return refuse(j, budget,
                          "the baseline does not record such sizes; write it again from its build "
                          "folder");
        fsvg_size_gate gate = {.budget = budget,
                               .name = subject->name,
                               .subject = subject,
                               .limit = limit_of(budget, subject->before.in[metric]),
                               .actual = subject->after.in[metric]};
        gate.has_passed = gate.actual <= gate.limit && !budget->is_ban;
        j->gates->breaches += !gate.has_passed;
        FSVG_TRY(FSVG_PUSH(j->arena, *j->gates, gate));
    }
    return FSVG_OK;
}

/* A ban holds only if the package would have been seen. Some runtime code has no map in most
 * builds, so it is enough that most scripts do. A framework maps all of an app or none of it, but
 * its own code, which may be most of a small app, can come with empty maps. */
static fsvg_status pass_ban(const judge *j, const fsvg_budget *budget)
{
    const fsvg_size_summary *build = j->comparison->after;
    if (build->script_bytes == 0 && build->packages.len == 0)
        return refuse(j, budget, "nothing in this input names packages");
    bool is_mapped_framework = build->bundle->framework && build->packages.len > 0;
    if (build->unmapped_script_bytes > build->script_bytes / 2 && !is_mapped_framework)
        return refuse(j, budget,
                      "most of the scripts have no source map, so their packages are not known");
    return FSVG_PUSH(j->arena, *j->gates,
                     (fsvg_size_gate){.budget = budget, .name = budget->glob, .has_passed = true});
}

static fsvg_status refuse_unmatched(const judge *j, const fsvg_budget *budget)
{
    const fsvg_size_changes *subjects = &j->comparison->in[budget->scope];
    const char *example = NULL;
    for (size_t i = 0; i < subjects->len && !example; i++)
        example = subjects->items[i].is == FSVG_NONE ? NULL : subjects->items[i].name.ptr;
    return fsvg_fail(j->err, FSVG_ERR_USAGE, "the budget %s matches no %s%s; %s%s",
                     budget->rule.ptr, fsvg_scope_name(budget->scope),
                     budget->scope == FSVG_SCOPE_LAZY ? " entry" : "",
                     example ? "one is named " : "there are none", example ? example : "");
}

static fsvg_status check_evidence(const judge *j, const fsvg_budget *budget)
{
    const fsvg_size_comparison *comparison = j->comparison;
    const fsvg_size_summary *build = comparison->after;
    bool is_assets = budget->scope == FSVG_SCOPE_ASSETS;
    if (is_assets && build->assets.len == 0)
        return refuse(j, budget, "no page or stylesheet names an image or a font of the build");
    if (!is_assets && budget->scope <= FSVG_SCOPE_ROUTE && fsvg_is_empty(&build->total))
        return refuse(j, budget,
                      build->routes.len > 0 ? "no route loads any of the build's files"
                                            : "the total is 0 bytes");
    if (!budget->is_growth)
        return FSVG_OK;
    if (!comparison->has_baseline ||
        (!fsvg_has_one_size(budget->scope) && !comparison->before->has[build->metric]))
        return fsvg_fail(j->err, FSVG_ERR_USAGE,
                         "the budget %s limits growth, so it needs a --baseline with %s sizes",
                         budget->rule.ptr, fsvg_size_metric_name(build->metric));
    return FSVG_OK;
}

static fsvg_status apply_budget(const judge *j, const fsvg_budget *budget)
{
    size_t first = j->gates->len;
    FSVG_TRY(check_evidence(j, budget));
    /* In `/shop/[id]` the brackets are part of a name; only failing that are they a set. */
    FSVG_TRY(add_gates(j, budget, budget->literal_glob));
    if (j->gates->len == first && budget->literal_glob.len != budget->glob.len)
        FSVG_TRY(add_gates(j, budget, budget->glob));
    if (j->gates->len > first)
        return FSVG_OK;
    return budget->is_ban ? pass_ban(j, budget) : refuse_unmatched(j, budget);
}

static fsvg_status refuse_missing(const fsvg_bundle *bundle, fsvg_error *err)
{
    const fsvg_missing_file *first = &bundle->missing.items[0];
    return fsvg_fail(
        err, FSVG_ERR_USAGE,
        "no budget can be judged while %s cannot be found: %.*s loads %.*s; give "
        "--base-url if it is in the build, or --external GLOB if it is not meant to be",
        fsvg_count_text(bundle->missing.len, "file").text, FSVG_SPREAD(first->from),
        FSVG_SPREAD(first->address));
}

fsvg_status fsvg_apply_budgets(const fsvg_budgets *budgets, const fsvg_size_comparison *comparison,
                               fsvg_arena *arena, fsvg_size_gates *gates, fsvg_error *err)
{
    judge j = {comparison, arena, gates, err};
    *gates = (fsvg_size_gates){.budgets = budgets->len};
    if (budgets->len > 0 && comparison->after->bundle->missing.len > 0)
        return refuse_missing(comparison->after->bundle, err);
    for (size_t i = 0; i < budgets->len; i++) {
        size_t breaches = gates->breaches;
        FSVG_TRY(apply_budget(&j, &budgets->items[i]));
        gates->failed_budgets += gates->breaches > breaches;
    }
    return FSVG_RANK(*gates, rank_gate, NULL);
}
