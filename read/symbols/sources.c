#include "read/symbols/sources.h"

#include "base/input.h"

enum {
    CONVINCING_PARTS = 3,
    LARGEST_SOURCE = 64 << 20,
};

fsvg_status fsvg_find_java_source(fsvg_file_finder *finder, fsvg_str function, fsvg_str *path)
{
    static const char *const endings[] = {".java", ".kt", ".scala", ".groovy"};
    fsvg_split method = fsvg_str_split_last(fsvg_str_until(function, "("), '.');
    fsvg_str owner = fsvg_str_until(method.before, "$");
    fsvg_str outer = fsvg_str_split_last(owner, '.').after;
    if (!method.found || outer.len == 0 || !fsvg_is_capital(outer.ptr[0]) ||
        fsvg_str_has(*path, "/"))
        return FSVG_OK;
    char *folder;
    size_t len = owner.len - outer.len;
    FSVG_TRY(FSVG_ALLOC(finder->arena, folder, len + 1));
    for (size_t i = 0; i < len; i++)
        folder[i] = (char)(owner.ptr[i] == '.' ? '/' : owner.ptr[i]);
    fsvg_str_drop_suffix(&outer, "Kt");
    for (size_t i = 0; i < FSVG_COUNT(endings); i++) {
        if (fsvg_str_ends(*path, endings[i]))
            return fsvg_arena_print(finder->arena, path, "%s%.*s", folder, FSVG_SPREAD(*path));
        fsvg_str guess;
        fsvg_found_file found;
        if (path->len > 0)
            continue;
        FSVG_TRY(fsvg_arena_print(finder->arena, &guess, "%s%.*s%s", folder, FSVG_SPREAD(outer),
                                  endings[i]));
        FSVG_TRY(fsvg_find_by_end(finder, guess, &found));
        if (found.file.path) {
            *path = guess;
            break;
        }
    }
    return FSVG_OK;
}

/* A profile may come from a stranger, and name `.env` or `.git/config`. */
static bool is_private(fsvg_str name)
{
    return fsvg_str_starts(fsvg_str_split_last(name, '/').after, ".") ||
           fsvg_str_starts(name, ".git/") || fsvg_str_has(name, "/.git/");
}

/* Whether the parts that agree say whose file it is. */
static bool is_convincing(const fsvg_source_file *file)
{
    const fsvg_found_file *found = &file->found;
    if (!file->is_library || found->parts >= CONVINCING_PARTS)
        return true;
    fsvg_str own = fsvg_str_split_last(file->package, '/').after;
    fsvg_str folders = fsvg_str_split_last(found->file.real_name, '/').before;
    bool names_package = false;
    for (fsvg_str part; own.len > 0 && fsvg_str_next_field(&folders, '/', &part);)
        names_package |= fsvg_str_equal(part, own);
    return found->parts > 1 && (found->is_whole || names_package);
}

typedef struct claim {
    size_t parts, count; /* the most that agree, and how many paths have as many */
} claim;

fsvg_status fsvg_match_sources(fsvg_file_finder *finder, fsvg_source_file *files, size_t count)
{
    fsvg_intern names = {0};
    claim *claims;
    FSVG_TRY(FSVG_ALLOC(finder->arena, claims, count));
    for (fsvg_source_file *file = files; file < files + count; file++) {
        fsvg_found_file *found = &file->found;
        FSVG_TRY(fsvg_find_by_end(finder, file->path, found));
        if (!found->file.path || is_private(found->file.real_name) || !is_convincing(file)) {
            *found = (fsvg_found_file){0};
            continue;
        }
        uint32_t id;
        FSVG_TRY(fsvg_intern_add(finder->arena, &names, found->file.real_name, &id));
        if (found->parts > claims[id].parts)
            claims[id] = (claim){found->parts, 0};
        claims[id].count += found->parts == claims[id].parts;
    }
    for (size_t i = 0; i < count; i++) {
        fsvg_found_file *found = &files[i].found;
        if (!found->file.path || found->is_whole || found->parts >= CONVINCING_PARTS)
            continue;
        claim best = claims[fsvg_intern_find(&names, found->file.real_name)];
        if (found->parts < best.parts || best.count > 1)
            *found = (fsvg_found_file){0};
    }
    return FSVG_OK;
}

static fsvg_status read_text(const char *path, fsvg_arena *arena, fsvg_str *text, fsvg_error *err)
{
    fsvg_input *in;
    FSVG_TRY(fsvg_input_open(path, &in, err));
    *text = fsvg_input_peek(in, LARGEST_SOURCE + 1);
    fsvg_status status = fsvg_input_status(in, err);
    if (status == FSVG_OK && (text->len > LARGEST_SOURCE || fsvg_str_split(*text, '\0').found))
        status =
            fsvg_fail(err, FSVG_ERR_SYNTAX, "%s is not shown: it is no text, or over 64 MiB", path);
    if (status == FSVG_OK)
        status = fsvg_arena_copy(arena, *text, text);
    fsvg_input_close(in);
    return status;
}

fsvg_status fsvg_read_source(fsvg_file_finder *finder, fsvg_source_file *file)
{
    if (file->is_read || !file->found.file.path)
        return FSVG_OK;
    file->is_read = true;
    fsvg_error why;
    fsvg_str text;
    fsvg_status status = read_text(file->found.file.path, finder->arena, &text, &why);
    if (status != FSVG_OK && status != FSVG_ERR_MEMORY) {
        fsvg_warn(finder->warnings, "%s", why.message);
        return FSVG_OK;
    }
    FSVG_TRY(status);
    for (fsvg_str line; fsvg_str_next_line(&text, &line);)
        FSVG_TRY(FSVG_PUSH(finder->arena, file->lines, line));
    return FSVG_OK;
}
