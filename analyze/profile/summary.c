#include "analyze/profile/summary.h"

#include "model/names/name.h"

fsvg_status fsvg_summarize(const fsvg_profile *profile, uint32_t metric, const char *app,
                           fsvg_arena *arena, fsvg_summary *summary, fsvg_error *err)
{
    *summary = (fsvg_summary){
        .profile = profile,
        .metric = metric,
        .measure = fsvg_measure_of(&profile->metrics.items[metric], NULL, 0),
    };
    FSVG_TRY(fsvg_find_profile_owners(profile, app, arena, &summary->owners, err));
    FSVG_TRY(fsvg_tree_merged(profile, metric, arena, &summary->tree));
    return fsvg_tabulate_functions(&summary->tree, arena, &summary->functions);
}

const fsvg_wording *fsvg_wording_of(const fsvg_summary *summary)
{
    static const fsvg_wording time = {"Hottest functions",       "Function",
                                      "is the hottest function", "spends",
                                      .has_calls = true,         .can_idle = true};
    static const fsvg_wording amount = {"Heaviest functions", "Function",
                                        "is the heaviest function", "accounts for",
                                        .has_calls = true};
    static const fsvg_wording by_resource[FSVG_RESOURCE_COUNT] = {
        [FSVG_RESOURCE_BLOCKED] = {"Longest waits", "Function", "waits the longest", "waits",
                                   .has_calls = true, .is_waiting = true},
        [FSVG_RESOURCE_THREADS] = {"Where threads are", "Function", "has the most threads",
                                   "accounts for", .has_calls = true, .is_waiting = true},
        [FSVG_RESOURCE_ALLOCATED] = {"Largest allocators", "Function", "allocates the most",
                                     "allocates", .has_calls = true},
        [FSVG_RESOURCE_LIVE] = {"Largest holders of memory", "Function", "holds the most memory",
                                "holds", .has_calls = true},
        [FSVG_RESOURCE_PAUSE] = {"Longest pauses", "Cause", .superlative = "pauses the longest"},
        [FSVG_RESOURCE_SIZE] = {"Largest parts", "Name", .superlative = "is the largest part"},
    };
    fsvg_resource resource = summary->profile->metrics.items[summary->metric].meaning.resource;
    if (by_resource[resource].ranking)
        return &by_resource[resource];
    const char *unit = summary->measure.unit;
    return strcmp(unit, FSVG_UNIT_BYTES) == 0 || strcmp(unit, "objects") == 0 ? &amount : &time;
}

const fsvg_nouns *fsvg_nouns_of(const fsvg_summary *summary)
{
    static const fsvg_nouns functions = {"function",  "functions",           "Functions",
                                         "Call tree", "Callers and callees", "callers",
                                         "callees"};
    static const fsvg_nouns files = {
        "file", "files", "Files", "Folders", "Folders and contents", "folders", "contents"};
    fsvg_resource resource = summary->profile->metrics.items[summary->metric].meaning.resource;
    return resource == FSVG_RESOURCE_SIZE ? &files : &functions;
}

bool fsvg_is_wait(const fsvg_summary *summary, const fsvg_function *function)
{
    fsvg_qualified_name name;
    fsvg_parse_symbol(fsvg_parse_name(function->name).symbol, &name);
    if (name.len == 0)
        return false;
    fsvg_str own = name.parts[name.own].text;
    if (fsvg_is_known(&fsvg_known_waits, own))
        return true;
    fsvg_owner owner = fsvg_function_owner(summary, function);
    bool is_library = owner.origin == FSVG_ORIGIN_RUNTIME || (owner.package == 0 && name.own == 0);
    /* Queues and futures have a `poll` that does not sleep. */
    return is_library && fsvg_is_known(&fsvg_known_library_waits, own) &&
           (name.own == 0 || !fsvg_str_is(own, "poll"));
}

bool fsvg_is_idle_function(const fsvg_summary *summary, const fsvg_function *function)
{
    return fsvg_wording_of(summary)->can_idle && fsvg_is_wait(summary, function);
}

bool fsvg_is_unnamed_function(const fsvg_summary *summary, const fsvg_function *function)
{
    if (function->name.len == 0)
        return summary->tree.frames->list.items[function->frame].file == 0;
    return fsvg_is_placeholder_name(function->name);
}
