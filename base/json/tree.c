/* Hands one value to cJSON. */
#include "base/json/scan.h"
#include "base/utf8.h"

#include <cJSON.h>
#include <errno.h>

/* cJSON ends a string at \u0000, and refuses a whole document for one lone surrogate. */
static void replace_unreadable_escapes(char *text, size_t len)
{
    static const char replacement[] = {'f', 'f', 'f', 'd'};
    for (size_t i = 0; i < len; i++) {
        if (text[i] != '\\')
            continue;
        fsvg_str rest = {text + i, len - i};
        uint32_t code_point;
        if (!fsvg_json_take_code_point(&rest, &code_point)) {
            i++;
            continue;
        }
        if (code_point == 0 || code_point == FSVG_REPLACEMENT_CHARACTER)
            memcpy(text + i + 2, replacement, sizeof replacement);
        i = len - rest.len - 1;
    }
}

cJSON *fsvg_json_tree(fsvg_json *json)
{
    fsvg_str raw = fsvg_json_raw(json);
    fsvg_buffer *copy = &json->unescaped;
    copy->len = 0;
    if (fsvg_buffer_append(json->arena, copy, raw) != FSVG_OK)
        fsvg_json_stop(json, FSVG_ERR_MEMORY);
    if (json->status != FSVG_OK)
        return NULL;
    replace_unreadable_escapes(copy->items, copy->len);

    const char *stopped_at = copy->items;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(copy->items, copy->len, &stopped_at, false);
    if (!tree && errno == ENOMEM) {
        fsvg_json_stop(json, FSVG_ERR_MEMORY);
    } else if (!tree) {
        json->at = raw.ptr + (stopped_at - copy->items);
        fsvg_json_expected(json, "valid escapes and at most 1,000 levels of nesting");
    }
    return tree;
}
