/* A program that was installed as a package, such as tsc or black, has no code outside the folder
 * of dependencies. There, the package that the most stacks start in is the application. */
#include "analyze/profile/owners/classify.h"

static bool is_script_of(const fsvg_attribution *found, fsvg_origin origin)
{
    return found->origin == origin &&
           (found->language == FSVG_LANGUAGE_JAVASCRIPT || found->language == FSVG_LANGUAGE_SCRIPT);
}

static fsvg_status find_outermost_package(const fsvg_stacks *stacks, fsvg_arena *scratch,
                                          const fsvg_attribution *attributions, fsvg_str *package)
{
    fsvg_intern packages = {0};
    fsvg_ids counts = {0};
    uint32_t *outermost; /* by stack: a package's id plus one */
    FSVG_TRY(FSVG_ALLOC(scratch, outermost, stacks->parent.len));
    for (size_t stack = 1; stack < stacks->parent.len; stack++) {
        const fsvg_attribution *found = &attributions[stacks->frame.items[stack]];
        outermost[stack] = outermost[stacks->parent.items[stack]];
        if (outermost[stack] == 0 && is_script_of(found, FSVG_ORIGIN_DEPENDENCY)) {
            FSVG_TRY(fsvg_intern_add(scratch, &packages, found->package, &outermost[stack]));
            FSVG_TRY(FSVG_EXTEND(scratch, counts, packages.texts.len));
            outermost[stack]++;
        }
        if (outermost[stack] > 0 && outermost[stack] <= counts.len) /* a bound for the analyzer */
            counts.items[outermost[stack] - 1]++;
    }
    uint32_t most = 0;
    for (size_t id = 0; id < counts.len; id++)
        if (counts.items[id] > most || (counts.items[id] == most &&
                                        fsvg_str_compare(packages.texts.items[id], *package) < 0)) {
            most = counts.items[id];
            *package = packages.texts.items[id];
        }
    return FSVG_OK;
}

fsvg_status fsvg_classify_installed_program(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                            fsvg_arena *scratch, fsvg_attribution *attributions)
{
    bool has_dependency = false;
    for (size_t frame = 1; frame < frames->list.len; frame++) {
        if (is_script_of(&attributions[frame], FSVG_ORIGIN_APPLICATION))
            return FSVG_OK;
        has_dependency |= is_script_of(&attributions[frame], FSVG_ORIGIN_DEPENDENCY);
    }
    if (!has_dependency)
        return FSVG_OK;
    fsvg_str program = FSVG_STR("");
    FSVG_TRY(find_outermost_package(stacks, scratch, attributions, &program));
    for (size_t frame = 1; frame < frames->list.len; frame++)
        if (is_script_of(&attributions[frame], FSVG_ORIGIN_DEPENDENCY) &&
            fsvg_str_equal(attributions[frame].package, program))
            attributions[frame].origin = FSVG_ORIGIN_APPLICATION;
    return FSVG_OK;
}
