#include "render/size/words.h"

#include "analyze/size/packages.h"

#include <stdio.h>
#include <stdlib.h>

static fsvg_short_text print(const char *format, ...) FSVG_PRINTF(1, 2);

static fsvg_short_text print(const char *format, ...)
{
    fsvg_short_text result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static fsvg_short_text grouped(int64_t number)
{
    return fsvg_decimal_grouped((fsvg_decimal){number, 0});
}

fsvg_short_text fsvg_size_text(const fsvg_size_summary *summary, int64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    if (summary->has_no_unit)
        return fsvg_quantity_text((fsvg_decimal){bytes, 0}, FSVG_SOME_UNIT);
    double amount = (double)llabs(bytes);
    size_t unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1000;
    int decimals = unit == 0 || amount >= 99.95 ? 0 : 1 + (amount < 9.995);
    return print("%s%s %s", bytes < 0 ? "-" : "", fsvg_fixed_text(amount, decimals).text,
                 units[unit]);
}

fsvg_short_text fsvg_size_change_text(const fsvg_size_summary *summary, int64_t bytes)
{
    return print("%s%s", bytes > 0 ? "+" : "", fsvg_size_text(summary, bytes).text);
}

fsvg_short_text fsvg_growth_text(int64_t before, int64_t after)
{
    if (before != after && (before == 0 || after == 0))
        return print("%s", before == 0 ? "new" : "removed");
    const char *sign = after > before ? "+" : "-";
    int64_t change = llabs(after - before);
    if (change > 0 && change < before / 10000)
        return print("%s<0.01%%", sign);
    int decimals = 1 + (change > 0 && change < before / 1000); /* rather than +0.0% */
    return print("%s%s%%", after == before ? "" : sign,
                 fsvg_percent_text(change, before, decimals).text);
}

fsvg_short_text fsvg_sizes_text(const fsvg_size_summary *summary, const fsvg_sizes *size)
{
    fsvg_short_text all = {""};
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (summary->has[metric])
            all = print("%s%s%s %s", all.text, all.text[0] ? ", " : "",
                        fsvg_size_text(summary, size->in[metric]).text,
                        fsvg_size_metric_name(metric));
    return all;
}

fsvg_short_text fsvg_metric_title(fsvg_size_metric metric, const char *more)
{
    const char *name = fsvg_size_metric_name(metric);
    if (metric == FSVG_SIZE_RAM)
        return print("RAM%s", more);
    return print("%c%s%s", name[0] - 'a' + 'A', name + 1, more);
}

fsvg_status fsvg_describe_total(const fsvg_size_summary *summary, fsvg_arena *arena, fsvg_str *text)
{
    fsvg_short_text sizes = fsvg_sizes_text(summary, &summary->total);
    fsvg_short_text modules = fsvg_count_text(summary->loaded.len, "module");
    if (summary->routes.len > 0)
        return fsvg_arena_print(arena, text, "%s, in %s loaded by %s", sizes.text, modules.text,
                                fsvg_count_text(summary->routes.len, "route").text);
    FSVG_TRY(summary->loaded.len == 1
                 ? fsvg_arena_print(arena, text, "%s", sizes.text)
                 : fsvg_arena_print(arena, text, "%s, in %s", sizes.text, modules.text));
    if (summary->packed_bytes > 0)
        return fsvg_arena_print(arena, text, "%s; %s packed", text->ptr,
                                fsvg_size_text(summary, summary->packed_bytes).text);
    if (summary->debug_bytes == 0)
        return FSVG_OK;
    int64_t rest = summary->total.in[FSVG_SIZE_RAW] - summary->debug_bytes;
    return fsvg_arena_print(arena, text, "%s; %s raw without debug sections", text->ptr,
                            fsvg_size_text(summary, rest).text);
}

void fsvg_put_route_names(fsvg_output *out, const fsvg_bundle *bundle, fsvg_ids routes, size_t most)
{
    for (size_t i = 0; i < FSVG_MIN(routes.len, most); i++) {
        fsvg_put(out, i > 0 ? ", " : "");
        fsvg_put_str(out, bundle->routes.items[routes.items[i]].name);
    }
    if (routes.len > most)
        fsvg_put_format(out, " and %s more", grouped((int64_t)(routes.len - most)).text);
}

void fsvg_put_import_chain(fsvg_output *out, const fsvg_provenance *provenance, size_t most)
{
    if (!provenance || !provenance->importer)
        return;
    size_t place = 0, skipped = 0;
    fsvg_put(out, provenance->is_by_chunks ? "chunks only: " : "");
    for (const fsvg_importer *link = provenance->importer; link; link = link->next, place++) {
        if (place + 1 >= most && link->next) {
            skipped++;
            continue;
        }
        if (skipped > 0)
            fsvg_put_format(out, " ← %zu more", skipped);
        fsvg_put(out, place > 0 ? " ← " : "");
        fsvg_put_str(out, fsvg_short_source_name(link->name));
        if (link->next || provenance->route.len == 0 ||
            fsvg_str_equal(provenance->route, link->name))
            continue;
        fsvg_put(out, ", on ");
        fsvg_put_str(out, provenance->route);
    }
}

fsvg_str fsvg_short_source_name(fsvg_str path)
{
    fsvg_package_place place = fsvg_package_in_path(path);
    if (place.name.len > 0 && place.version.len > 0 &&
        place.name.ptr + place.name.len + 1 == place.file.ptr)
        return fsvg_str_skip(path, (size_t)(place.name.ptr - path.ptr));
    fsvg_str_drop_prefix(&path, "node_modules/");
    return path;
}
