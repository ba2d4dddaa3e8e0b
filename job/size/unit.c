/* Lists of bare numbers, such as du's. Their unit comes from --countname or stays unknown, and then
 * they are not measured against bytes. */
#include "job/size/size.h"

#include "read/size/lists/amount.h"

#define NAME_IT "name it with --countname, as B, KiB, MiB or the like"

/* The first module with no unit, or NULL. */
static const fsvg_module *find_bare(const fsvg_bundle *bundle, bool *has_bytes)
{
    const fsvg_module *bare = NULL;
    for (size_t i = bundle->modules.len; i-- > 0;) {
        const fsvg_module *module = &bundle->modules.items[i];
        bare = module->has_no_unit ? module : bare;
        *has_bytes |= !module->has_no_unit;
    }
    return bare;
}

fsvg_status fsvg_job_settle_unit(fsvg_job *job, fsvg_size_study *study, bool is_baseline)
{
    fsvg_bundle *bundle = is_baseline ? &study->baseline : &study->bundle;
    const char *name = job->settings.picture.count_name;
    int64_t unit = fsvg_bytes_in_unit(fsvg_str_of(name));
    bool has_bytes = false;
    const fsvg_module *bare = find_bare(bundle, &has_bytes);
    if (name && !bare && !is_baseline)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--countname gives a unit to a list of bare numbers, but these sizes are "
                         "known to be bytes");
    if (name && unit == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--countname: expected a unit of size such as B, kB or MiB, found \"%s\"; "
                         "plain `flamesvg` draws a list in any unit",
                         name);
    for (size_t i = 0; name && i < bundle->modules.len; i++)
        if (bundle->modules.items[i].has_no_unit)
            FSVG_TRY(fsvg_module_give_unit(&bundle->modules.items[i], unit));
    if (name)
        return FSVG_OK;
    const fsvg_module *later = find_bare(&study->bundle, &has_bytes);
    bare = later ? later : bare;
    if (!bare)
        return FSVG_OK;
    if (has_bytes)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "%s gives no unit, so it cannot be set beside sizes in bytes; " NAME_IT,
                         bare->name.ptr);
    for (size_t i = 0; i < study->budgets.len; i++)
        if (!study->budgets.items[i].is_percent && !study->budgets.items[i].is_ban)
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "the budget %s needs a unit, and %s gives none; " NAME_IT
                             ", or give du's with --from du-ab or du-ak",
                             study->budgets.items[i].rule.ptr, bare->name.ptr);
    return fsvg_bundle_note(&study->bundle, "The sizes have no unit; " NAME_IT);
}
