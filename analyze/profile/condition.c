#include "analyze/profile/condition.h"

static size_t find_sign(fsvg_str text)
{
    return FSVG_MIN(fsvg_str_find(text, "="),
                    FSVG_MIN(fsvg_str_find(text, "!="), fsvg_str_find(text, "!~")));
}

fsvg_status fsvg_condition_parse(const char *option, fsvg_str text, fsvg_arena *arena,
                                 fsvg_condition *condition, fsvg_error *err)
{
    size_t sign = find_sign(text);
    *condition = (fsvg_condition){.key = fsvg_str_trim(fsvg_str_head(text, sign))};
    if (sign == FSVG_NOT_FOUND || condition->key.len == 0)
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "%s: expected KEY=VALUE, KEY!=VALUE or KEY=~REGEX, found \"%.*s\"", option,
                         FSVG_EXCERPT(text));
    condition->is_negated = text.ptr[sign] == '!';
    condition->value = fsvg_str_skip(text, sign + 1);
    if (fsvg_str_drop_prefix(&condition->value, "~"))
        return fsvg_pattern_compile(option, condition->value, arena, &condition->pattern, err);
    if (condition->is_negated)
        condition->value = fsvg_str_skip(condition->value, 1);
    return FSVG_OK;
}

fsvg_status fsvg_condition_quote(fsvg_str text, fsvg_arena *arena, fsvg_str *quoted)
{
    size_t sign = find_sign(text);
    if (sign == FSVG_NOT_FOUND || text.ptr[sign] != '!')
        return fsvg_arena_copy(arena, text, quoted);
    return fsvg_arena_print(arena, quoted, "%.*s" FSVG_WITHHELD,
                            FSVG_SPREAD(fsvg_str_head(text, sign + 2)));
}

fsvg_status fsvg_condition_holds(const fsvg_condition *condition, fsvg_str value, bool *holds,
                                 fsvg_error *err)
{
    bool matches = fsvg_str_equal(value, condition->value);
    if (condition->pattern)
        FSVG_TRY(fsvg_pattern_search(condition->pattern, value, &matches, err));
    *holds = matches != condition->is_negated;
    return FSVG_OK;
}
