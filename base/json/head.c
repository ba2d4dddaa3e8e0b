/* Looks into the first bytes of a JSON file, for sniffers. */
#include "base/json/json.h"

uint32_t fsvg_json_head_keys(fsvg_str head, const char *const *keys, size_t count)
{
    fsvg_json json = fsvg_json_from_text("", head, NULL, NULL);
    uint32_t seen = 0;
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
        for (size_t i = 0; i < count; i++)
            seen |= (uint32_t)fsvg_json_key_is(&json, keys[i]) << i;
    return seen;
}

static bool find_step(fsvg_json *json, fsvg_str step)
{
    if (fsvg_str_is(step, "0")) {
        fsvg_json_array(json);
        return fsvg_json_next_item(json);
    }
    for (fsvg_json_object(json); fsvg_json_next_key(json);)
        if (fsvg_str_equal(json->key, step))
            return true;
    return false;
}

static fsvg_json_type follow(fsvg_json *json, fsvg_str path)
{
    for (fsvg_str step; fsvg_str_next_field(&path, '.', &step);)
        if (!find_step(json, step))
            return FSVG_JSON_NONE;
    return fsvg_json_peek(json);
}

fsvg_json_type fsvg_json_head_find(fsvg_str head, const char *path, fsvg_json *value)
{
    fsvg_json json = fsvg_json_from_text("", head, NULL, NULL);
    fsvg_json_type type = follow(&json, fsvg_str_of(path));
    if (value)
        *value = type == FSVG_JSON_NONE ? fsvg_json_from_text("", FSVG_STR(""), NULL, NULL) : json;
    return type;
}

/* Whether any path starts with `step`, and goes on into the value that `json` is before. */
static bool any_follows(const fsvg_json *json, fsvg_str step, const char *const *paths,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fsvg_split path = fsvg_str_split(fsvg_str_of(paths[i]), '.');
        fsvg_json ahead = *json;
        if (fsvg_str_equal(path.before, step) && follow(&ahead, path.after) != FSVG_JSON_NONE)
            return true;
    }
    return false;
}

bool fsvg_json_head_has(fsvg_str head, const char *const *paths, size_t count)
{
    fsvg_json json = fsvg_json_from_text("", head, NULL, NULL);
    if (fsvg_json_peek(&json) == FSVG_JSON_ARRAY)
        return find_step(&json, FSVG_STR("0")) && any_follows(&json, FSVG_STR("0"), paths, count);
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
        if (any_follows(&json, json.key, paths, count))
            return true;
    return false;
}
