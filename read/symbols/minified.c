#include "read/symbols/minified.h"

#include "base/utf8.h"
#include "read/size/web/scan.h"
#include "read/size/web/url.h"

enum {
    LONGEST_NAME = 256,
    LONGEST_LEAD = 48,         /* columns, as in `.prototype.x = async function* ` */
    LONGEST_CLASS = 256 << 10, /* columns from its name to its constructor */
};

static fsvg_status split_lines(fsvg_str text, fsvg_arena *arena, fsvg_strs *lines)
{
    char *columns;
    size_t len = 0;
    FSVG_TRY(FSVG_ALLOC(arena, columns, text.len));
    while (text.len > 0) {
        uint32_t code = fsvg_utf8_next(&text);
        columns[len++] = (char)(code < 0x80 ? code : '_');
        if (code > 0xFFFF)
            columns[len++] = '_';
    }
    text = (fsvg_str){columns, len};
    for (fsvg_str line; fsvg_str_next_line(&text, &line);)
        FSVG_TRY(FSVG_PUSH(arena, *lines, line));
    return FSVG_OK;
}

static fsvg_status read_map(fsvg_input *in, fsvg_arena *arena, fsvg_built_script *script,
                            fsvg_error *err)
{
    fsvg_status status = fsvg_read_originals(in, arena, &script->originals, err);
    fsvg_input_close(in);
    return status;
}

/* Reads the map too if it is inline, and else gives any file that the script's comment names. */
static fsvg_status take_text(fsvg_file_finder *finder, fsvg_folder_file file, fsvg_str text,
                             fsvg_built_script *script, fsvg_folder_file *map, fsvg_error *err)
{
    fsvg_arena *arena = finder->arena;
    fsvg_map_comment comment = fsvg_find_map_comment(text);
    fsvg_str name;
    if (comment.whole.len > 0)
        text.len = (size_t)(comment.whole.ptr - text.ptr);
    FSVG_TRY(split_lines(text, arena, &script->lines));
    if (fsvg_str_starts(comment.url, "data:")) {
        fsvg_input *in;
        fsvg_status status = fsvg_data_url_decode(arena, comment.url, &text);
        if (status == FSVG_ERR_SYNTAX)
            return fsvg_fail(err, status, "%s: its inline map is malformed", file.path);
        FSVG_TRY(status);
        FSVG_TRY(fsvg_input_from_memory(file.path, text, &in, err));
        return read_map(in, arena, script, err);
    }
    FSVG_TRY(fsvg_percent_decode(arena, fsvg_url_parse(comment.url).path, &name));
    FSVG_TRY(fsvg_path_join(arena, fsvg_path_folder(file.real_name), name, &name));
    return fsvg_folder_find(&finder->folder, name, arena, map);
}

static fsvg_status read_text(fsvg_file_finder *finder, fsvg_folder_file file,
                             fsvg_built_script *script, fsvg_folder_file *map, fsvg_error *err)
{
    fsvg_input *in;
    fsvg_str text;
    FSVG_TRY(fsvg_input_open(file.path, &in, err));
    fsvg_status status = fsvg_input_rest(in, &text, err);
    if (status == FSVG_OK)
        status = take_text(finder, file, text, script, map, err);
    fsvg_input_close(in);
    return status;
}

fsvg_status fsvg_load_built_script(fsvg_file_finder *finder, fsvg_str address,
                                   fsvg_built_script *script, fsvg_error *err)
{
    fsvg_found_file text, map = {0};
    fsvg_input *in;
    *script = (fsvg_built_script){0};
    FSVG_TRY(fsvg_find_by_end(finder, address, &text));
    /* Every package has an `index.js`. */
    if (fsvg_str_has(address, "node_modules") &&
        !fsvg_str_has(text.file.real_name, "node_modules") &&
        !fsvg_str_has(finder->folder.real, "node_modules"))
        return FSVG_OK;
    if (text.file.path)
        FSVG_TRY(read_text(finder, text.file, script, &map.file, err));
    if (script->originals.mappings.len > 0)
        return FSVG_OK;
    if (!map.file.path) {
        fsvg_str name = text.file.path ? text.file.real_name : address;
        FSVG_TRY(fsvg_arena_print(finder->arena, &name, "%.*s.map", FSVG_SPREAD(name)));
        FSVG_TRY(text.file.path ? fsvg_folder_find(&finder->folder, name, finder->arena, &map.file)
                                : fsvg_find_by_end(finder, name, &map));
    }
    if (!map.file.path)
        return FSVG_OK;
    FSVG_TRY(fsvg_input_open(map.file.path, &in, err));
    return read_map(in, finder->arena, script, err);
}

static bool is_word_byte(char c)
{
    return fsvg_is_digit(c) || c == '_' || c == '$' ||
           (fsvg_to_lower(c) >= 'a' && fsvg_to_lower(c) <= 'z');
}

static fsvg_str line_of(const fsvg_built_script *script, uint32_t line)
{
    return line < script->lines.len ? script->lines.items[line] : FSVG_STR("");
}

/* Empty unless one starts there. */
static fsvg_str word_at(fsvg_str line, size_t column)
{
    fsvg_str rest = fsvg_str_skip(line, column);
    size_t len = 0;
    if (rest.len > 0 && column > 0 && is_word_byte(line.ptr[column - 1]))
        return FSVG_STR("");
    while (len < FSVG_MIN(rest.len, LONGEST_NAME) && is_word_byte(rest.ptr[len]))
        len++;
    return fsvg_str_head(rest, len);
}

bool fsvg_may_start_function(const fsvg_built_script *script, uint32_t line, uint32_t column)
{
    static const char *const keywords[] = {"async", "class", "function", "static"};
    fsvg_str word = word_at(line_of(script, line), column);
    fsvg_str rest = fsvg_str_skip(line_of(script, line), (size_t)column + word.len);
    for (size_t i = 0; i < FSVG_COUNT(keywords); i++)
        if (fsvg_str_is(word, keywords[i]))
            return true;
    rest = fsvg_str_trim_start(fsvg_str_head(rest, LONGEST_LEAD));
    return script->lines.len == 0 || fsvg_str_starts(rest, word.len > 0 ? "=>" : "(");
}

static bool is_minifiers_lead(size_t len)
{
    static const char *const leads[] = {
        "", "=", "=(", "=function", "=function*", "=async function", "=async function*"};
    for (size_t i = 0; i < FSVG_COUNT(leads); i++)
        if (len == strlen(leads[i]))
            return true;
    return false;
}

/* The nearest token before the function that spells `part` of its name, which is `whole` long. */
static const fsvg_mapping *find_name(const fsvg_built_script *script, uint32_t line,
                                     uint32_t column, fsvg_str part, size_t whole)
{
    for (size_t i = fsvg_mappings_before(&script->originals, line, column); i-- > 0;) {
        const fsvg_mapping *at = &script->originals.mappings.items[i];
        if (at->line != line || column - at->column > whole + LONGEST_LEAD)
            break;
        if (script->lines.len > 0
                ? fsvg_str_equal(word_at(line_of(script, line), at->column), part)
                : part.len == whole && is_minifiers_lead(column - at->column - part.len))
            return at;
    }
    return NULL;
}

/* A constructor has the name of its class, which is `class NAME` or `NAME=class` further back. */
static const fsvg_mapping *find_class(const fsvg_built_script *script, uint32_t line,
                                      uint32_t column, fsvg_str name)
{
    fsvg_str text = line_of(script, line);
    for (size_t i = fsvg_mappings_before(&script->originals, line, column + strlen("class ") + 1);
         i-- > 0;) {
        const fsvg_mapping *at = &script->originals.mappings.items[i];
        if (at->line != line || (uint64_t)at->column + LONGEST_CLASS < column)
            break;
        if (fsvg_str_equal(word_at(text, at->column), name) &&
            (fsvg_str_ends(fsvg_str_head(text, at->column), "class ") ||
             fsvg_str_starts(fsvg_str_skip(text, at->column + name.len), "=class")))
            return at;
    }
    return NULL;
}

fsvg_status fsvg_restore_name(const fsvg_built_script *script, uint32_t line, uint32_t column,
                              fsvg_arena *arena, fsvg_str *name)
{
    if (name->len == 0 || name->len > LONGEST_NAME)
        return FSVG_OK;
    fsvg_str text = line_of(script, line), rest = *name;
    bool is_class = fsvg_str_ends(fsvg_str_head(text, column), "constructor") ||
                    fsvg_str_is(word_at(text, column), "class");
    fsvg_buffer restored = {0};
    for (fsvg_str part; fsvg_str_next_field(&rest, '.', &part);) {
        const fsvg_mapping *token = is_class ? find_class(script, line, column, part)
                                             : find_name(script, line, column, part, name->len);
        if (token && token->name != FSVG_NONE && part.len > 0)
            part = script->originals.names.items[token->name];
        FSVG_TRY(fsvg_buffer_append(arena, &restored, part));
        FSVG_TRY(fsvg_buffer_append(arena, &restored, fsvg_str_of(rest.len > 0 ? "." : "")));
    }
    *name = fsvg_buffer_text(&restored);
    return FSVG_OK;
}
