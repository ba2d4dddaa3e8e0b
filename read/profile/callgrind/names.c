#include "read/profile/callgrind/names.h"

#include "read/symbols/symbol.h"

typedef struct fsvg_callgrind_function {
    fsvg_callgrind_place place;
    uint32_t frame;      /* FSVG_NONE until it has a cost */
    uint32_t first_line; /* that had one */
} function;

enum {
    OBJECTS,
    FILES,
    FUNCTIONS,
};

fsvg_status fsvg_callgrind_names_init(fsvg_callgrind_names *names, fsvg_reader *reader)
{
    *names = (fsvg_callgrind_names){
        .reader = reader,
        .function = FSVG_NONE,
        .called = {FSVG_NONE, FSVG_NONE, FSVG_NONE},
    };
    uint32_t empty;
    return fsvg_intern_add(&reader->scratch, &names->texts, FSVG_STR(""), &empty);
}

/* `(7) name` defines an abbreviation and `(7)` uses it; `(below main)` is only a name. */
static fsvg_status expand(fsvg_callgrind_names *names, int table, fsvg_str value, uint32_t *text)
{
    fsvg_map *abbreviations = &names->abbreviations[table];
    fsvg_arena *arena = &names->reader->scratch;
    fsvg_split parts = fsvg_str_split(value, ')');
    uint64_t number;
    if (!parts.found || !fsvg_str_drop_prefix(&parts.before, "(") ||
        !fsvg_parse_uint(parts.before, &number))
        return fsvg_intern_add(arena, &names->texts, value, text);
    if (parts.after.len > 0) {
        FSVG_TRY(fsvg_intern_add(arena, &names->texts, fsvg_str_trim(parts.after), text));
        return fsvg_map_set(arena, abbreviations, number, *text);
    }
    *text = fsvg_map_get(abbreviations, number);
    if (*text != FSVG_NONE)
        return FSVG_OK;
    /* Valgrind has been seen to leave an object unnamed, and no cost depends on that. */
    if (table == OBJECTS)
        return fsvg_intern_add(arena, &names->texts, FSVG_STR(""), text);
    return fsvg_malformed(names->reader, "the name %.*s is used before it is defined",
                          FSVG_EXCERPT(value));
}

static fsvg_status find_function(fsvg_callgrind_names *names, fsvg_callgrind_place place,
                                 uint32_t *id)
{
    fsvg_arena *arena = &names->reader->scratch;
    FSVG_TRY(
        fsvg_intern_add(arena, &names->places, (fsvg_str){(const char *)&place, sizeof place}, id));
    if (*id < names->functions.len)
        return FSVG_OK;
    return FSVG_PUSH(arena, names->functions, (function){place, FSVG_NONE, 0});
}

fsvg_status fsvg_callgrind_read_name(fsvg_callgrind_names *names, fsvg_str key, fsvg_str value,
                                     fsvg_str line)
{
    uint32_t jump_target;
    const struct {
        const char *key;
        int table;
        uint32_t *text;
    } keys[] = {
        {"fn", FUNCTIONS, &names->current.name}, {"cfn", FUNCTIONS, &names->called.name},
        {"fl", FILES, &names->current.file},     {"fi", FILES, &names->current.file},
        {"fe", FILES, &names->current.file},     {"cfi", FILES, &names->called.file},
        {"cfl", FILES, &names->called.file},     {"ob", OBJECTS, &names->current.object},
        {"cob", OBJECTS, &names->called.object}, {"jfi", FILES, &jump_target},
        {"jfn", FUNCTIONS, &jump_target},        {"frfn", FUNCTIONS, &jump_target},
    };
    for (size_t i = 0; i < FSVG_COUNT(keys); i++) {
        if (!fsvg_str_is(key, keys[i].key))
            continue;
        FSVG_TRY(expand(names, keys[i].table, value, keys[i].text));
        if (keys[i].text != &names->current.name)
            return FSVG_OK;
        FSVG_TRY(find_function(names, names->current, &names->function));
        return fsvg_map_set(&names->reader->scratch, &names->defined_by_name, names->current.name,
                            names->function);
    }
    return fsvg_reader_stray(names->reader, "a name such as fn= or fl=", line);
}

fsvg_status fsvg_callgrind_take_callee(fsvg_callgrind_names *names, uint32_t *callee)
{
    fsvg_callgrind_place place = names->called;
    if (place.name == FSVG_NONE)
        return fsvg_malformed(names->reader, "expected a cfn= line before calls=");
    if (place.object == FSVG_NONE)
        place.object = names->current.object;
    if (place.file == FSVG_NONE)
        place.file = names->current.file;
    names->called.object = names->called.file = FSVG_NONE;
    return find_function(names, place, callee);
}

uint32_t fsvg_callgrind_definition(const fsvg_callgrind_names *names, uint32_t callee)
{
    const function *called = &names->functions.items[callee];
    uint32_t namesake = fsvg_map_get(&names->defined_by_name, called->place.name);
    return called->frame == FSVG_NONE && namesake != FSVG_NONE ? namesake : callee;
}

static fsvg_str known_text(const fsvg_callgrind_names *names, uint32_t id)
{
    fsvg_str text = names->texts.texts.items[id];
    return fsvg_str_is(text, "???") ? FSVG_STR("") : text;
}

/* Valgrind tells apart levels of recursion as `f'2`, and contexts as `f'caller` or, under
 * --compress-mangled, `(7)'(4)`. They sharpen the graph, but are one function. */
static fsvg_str without_context(const fsvg_callgrind_names *names, fsvg_str name)
{
    name = fsvg_str_head(name, fsvg_find_outside_brackets(name, 0, "'"));
    fsvg_str digits = name;
    uint64_t number;
    if (!fsvg_str_drop_prefix(&digits, "(") || !fsvg_str_drop_suffix(&digits, ")") ||
        !fsvg_parse_uint(digits, &number))
        return name;
    uint32_t text = fsvg_map_get(&names->abbreviations[FUNCTIONS], number);
    if (text == FSVG_NONE)
        return name;
    name = names->texts.texts.items[text];
    return fsvg_str_head(name, fsvg_find_outside_brackets(name, 0, "'"));
}

static fsvg_frame_text describe(const fsvg_callgrind_names *names, const function *of)
{
    fsvg_str name = names->texts.texts.items[of->place.name];
    return (fsvg_frame_text){
        .name = names->is_valgrind ? without_context(names, name) : name,
        .file = known_text(names, of->place.file),
        .module = known_text(names, of->place.object),
        .line = names->reader->options->lines ? 0 : of->first_line,
    };
}

fsvg_status fsvg_callgrind_locate(fsvg_callgrind_names *names, uint32_t line, fsvg_located *at)
{
    fsvg_reader *reader = names->reader;
    function *current = &names->functions.items[names->function];
    /* Code inlined from another file has that file's line numbers. */
    bool is_elsewhere = names->current.file != current->place.file;
    if (current->frame == FSVG_NONE) {
        current->first_line = is_elsewhere ? 0 : line;
        fsvg_frame_text text = describe(names, current);
        FSVG_TRY(fsvg_reader_frame(reader, &text, &current->frame));
    }
    *at = (fsvg_located){.frame = current->frame};
    if (!fsvg_reader_wants_lines(reader))
        return FSVG_OK;

    uint32_t key[] = {names->function, names->current.file, line}, id;
    FSVG_TRY(fsvg_intern_add(&reader->scratch, &names->line_keys,
                             (fsvg_str){(const char *)key, sizeof key}, &id));
    if (id < names->lines.len) {
        *at = names->lines.items[id];
        return FSVG_OK;
    }
    fsvg_frame_text text = describe(names, current);
    fsvg_position position = {.line = is_elsewhere && reader->options->lines ? 0 : line,
                              .file = known_text(names, names->current.file)};
    FSVG_TRY(fsvg_reader_locate(reader, &text, position, at));
    return FSVG_PUSH(&reader->scratch, names->lines, *at);
}

static fsvg_status add_level(fsvg_callgrind_names *names, uint32_t id)
{
    fsvg_arena *arena = &names->reader->scratch;
    fsvg_callgrind_place place = names->functions.items[id].place;
    fsvg_str name = names->texts.texts.items[place.name];
    fsvg_str context = fsvg_str_skip(name, fsvg_find_outside_brackets(name, 0, "'"));
    fsvg_level level = {.is_reentry = context.len > 1 && fsvg_is_digit(context.ptr[1])};
    uint32_t key;
    FSVG_TRY(fsvg_intern_add(arena, &names->texts, without_context(names, name), &place.name));
    FSVG_TRY(fsvg_intern_add(arena, &names->whole_keys,
                             (fsvg_str){(const char *)&place, sizeof place}, &key));
    if (key == names->wholes.len)
        FSVG_TRY(FSVG_PUSH(arena, names->wholes, id));
    level.whole = names->wholes.items[key];
    names->has_reentries |= level.is_reentry;
    return FSVG_PUSH(arena, names->levels, level);
}

fsvg_status fsvg_callgrind_levels(fsvg_callgrind_names *names, const fsvg_level **levels)
{
    while (names->is_valgrind && names->levels.len < names->functions.len)
        FSVG_TRY(add_level(names, (uint32_t)names->levels.len));
    *levels = names->has_reentries ? names->levels.items : NULL;
    return FSVG_OK;
}
