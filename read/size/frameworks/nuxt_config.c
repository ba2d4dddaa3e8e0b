#include "read/size/frameworks/nuxt_config.h"

#include "read/size/frameworks/prerendered.h"
#include "read/size/frameworks/public_files.h"

fsvg_status fsvg_nuxt_read_server_file(fsvg_app *app, const char *ending, fsvg_script *script,
                                       const char **name)
{
    fsvg_folder_entries files = fsvg_entries_under(app->entries, FSVG_STR("server/chunks/"));
    *script = (fsvg_script){0};
    for (size_t i = 0; i < files.len; i++) {
        if (fsvg_str_ends(files.items[i].name, ending)) {
            *name = files.items[i].name.ptr;
            return fsvg_app_read(app, files.items[i].name, app->arena, script);
        }
    }
    return FSVG_OK;
}

static fsvg_status read_config_in(fsvg_app *app, const char *ending, fsvg_nuxt_config *config)
{
    fsvg_script script;
    fsvg_literal rules;
    const char *name;
    FSVG_TRY(fsvg_nuxt_read_server_file(app, ending, &script, &name));
    fsvg_str head = fsvg_str_skip(script.text, fsvg_str_find(script.text, "const appHead = "));
    FSVG_TRY(fsvg_public_files_in(app, fsvg_str_until(head, "\n"), &config->head));
    FSVG_TRY(fsvg_script_read_after(&script, "\"routeRules\": ", &rules));
    for (size_t i = 0; i < rules.count; i++) {
        fsvg_literal rule = rules.items[i];
        bool matters = fsvg_literal_get(rule, "ssr").kind != FSVG_LITERAL_ABSENT ||
                       fsvg_literal_get(rule, "appLayout").kind != FSVG_LITERAL_ABSENT;
        if (matters && !fsvg_str_ends(rule.key, "/_payload.json"))
            FSVG_TRY(FSVG_PUSH(app->arena, config->rules, rule));
    }
    return FSVG_OK;
}

fsvg_status fsvg_nuxt_read_config(fsvg_app *app, fsvg_nuxt_config *config)
{
    static const char *const endings[] = {"/nitro.mjs", "/runtime.mjs", "/renderer.mjs"};
    for (size_t i = 0; i < FSVG_COUNT(endings); i++)
        FSVG_TRY(read_config_in(app, endings[i], config));
    return FSVG_OK;
}

fsvg_literal fsvg_nuxt_rule(const fsvg_nuxt_config *config, fsvg_str route, const char *key)
{
    fsvg_literal best = {0};
    size_t best_fit = 0;
    fsvg_str_drop_prefix(&route, "/");
    for (size_t i = 0; i < config->rules.len; i++) {
        fsvg_literal value = fsvg_literal_get(config->rules.items[i], key);
        size_t fit = fsvg_route_fit(config->rules.items[i].key, route);
        if (value.kind != FSVG_LITERAL_ABSENT && fit > best_fit) {
            best = value;
            best_fit = fit;
        }
    }
    return best;
}
