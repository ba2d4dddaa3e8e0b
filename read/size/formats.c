#include "read/size/formats.h"

#include "read/reader.h"
#include "read/size/advice.h"
#include "read/size/folder.h"

#include <sys/stat.h>

const fsvg_size_format *const fsvg_size_formats[] = {
    &fsvg_size_format_json,
    &fsvg_size_format_esbuild,
    &fsvg_size_format_vite,
    &fsvg_size_format_webpack,
    &fsvg_size_format_elf,
    &fsvg_size_format_wasm,
    &fsvg_size_format_archive,
    &fsvg_size_format_web,
    &fsvg_size_format_files,
    &fsvg_size_format_sizes,
    &fsvg_size_format_du_ab,
    &fsvg_size_format_du_ak,
    NULL,
};

typedef struct operand {
    const char *path;
    fsvg_input *in; /* NULL for a folder; closed again once sniffed if it can be reopened */
    bool is_folder, is_companion, is_binary;
    const fsvg_size_format *format;
    const char *site_folder;
} operand;

static fsvg_status list_names(fsvg_arena *arena, fsvg_str *names)
{
    *names = FSVG_STR("");
    for (const fsvg_size_format *const *format = fsvg_size_formats; *format; format++)
        FSVG_TRY(fsvg_arena_print(arena, names, "%s%s%s", names->ptr, names->len > 0 ? ", " : "",
                                  (*format)->name));
    return FSVG_OK;
}

static bool recognises_file(const fsvg_size_format *format, const operand *given)
{
    fsvg_str head = fsvg_str_head(fsvg_input_peek(given->in, FSVG_SNIFF_SIZE), FSVG_SNIFF_SIZE);
    return format->sniff && format->sniff(given->path, head);
}

static fsvg_status detect_format(operand *given)
{
    for (const fsvg_size_format *const *row = fsvg_size_formats; *row && !given->format; row++) {
        bool is_ours = !given->is_folder && recognises_file(*row, given);
        if (given->is_folder && (*row)->sniff_folder)
            FSVG_TRY((*row)->sniff_folder(given->path, &is_ours));
        given->format = is_ours ? *row : NULL;
    }
    return FSVG_OK;
}

/* --from is for the paths of its kind, so that a folder can stand beside a file that needs it. */
static fsvg_status choose_format(const fsvg_size_reader *like, bool is_only, operand *given,
                                 fsvg_arena *arena)
{
    const char *from = like->options->from;
    const fsvg_size_format *named = NULL;
    fsvg_str names;
    if (like->is_baseline && !given->is_folder && recognises_file(&fsvg_size_format_json, given))
        from = NULL;
    FSVG_TRY(list_names(arena, &names));
    for (const fsvg_size_format *const *format = fsvg_size_formats; from && *format; format++)
        if (strcmp((*format)->name, from) == 0)
            named = *format;
    if (from && !named)
        return fsvg_fail(like->err, FSVG_ERR_USAGE, "--from: no size format is named %s; use %s",
                         from, names.ptr);
    if (named && (given->is_folder ? named->sniff_folder != NULL : named->sniff != NULL))
        given->format = named;
    else if (named && is_only)
        return fsvg_fail(like->err, FSVG_ERR_USAGE, "--from %s reads a %s, which %s is not", from,
                         given->is_folder ? "file" : "folder", given->path);
    FSVG_TRY(detect_format(given));
    if (given->format)
        return FSVG_OK;
    fsvg_str head = fsvg_input_peek(given->in, FSVG_SNIFF_SIZE);
    const char *advice = fsvg_size_advice(head);
    FSVG_TRY(fsvg_input_status(given->in, like->err));
    if (advice)
        return fsvg_fail(like->err, FSVG_ERR_FORMAT, "%s: %s", fsvg_input_name(given->in), advice);
    fsvg_str first_line = fsvg_str_trim(fsvg_str_split(fsvg_str_trim(head), '\n').before);
    if (first_line.len > 0 && !fsvg_str_split(head, '\0').found)
        return fsvg_fail(like->err, FSVG_ERR_FORMAT,
                         "%s: not a format with sizes; it seems to be other text, and starts "
                         "\"%.*s\". A table needs titles such as path,bytes; or name the format "
                         "with --from (%s)",
                         fsvg_input_name(given->in), FSVG_EXCERPT(first_line), names.ptr);
    return fsvg_fail(like->err, FSVG_ERR_FORMAT,
                     "%s: %s; give a build folder, or name the format with --from (%s)",
                     fsvg_input_name(given->in),
                     fsvg_input_peek(given->in, 1).len ? "not a format with sizes" : "it is empty",
                     names.ptr);
}

static fsvg_status identify(const fsvg_size_reader *like, bool is_only, operand *given,
                            fsvg_arena *arena)
{
    struct stat facts;
    bool exists = strcmp(given->path, "-") != 0 && stat(given->path, &facts) == 0;
    given->is_folder = exists && S_ISDIR(facts.st_mode);
    if (!given->is_folder)
        FSVG_TRY(fsvg_input_open(given->path, &given->in, like->err));
    FSVG_TRY(choose_format(like, is_only, given, arena));
    if (exists && S_ISREG(facts.st_mode) && !is_only) {
        fsvg_str head = fsvg_input_peek(given->in, FSVG_SNIFF_SIZE);
        given->is_companion =
            given->format->is_companion && given->format->is_companion(given->path, head);
        given->is_binary = fsvg_str_split(head, '\0').found;
        fsvg_input_close(given->in);
        given->in = NULL;
    }
    return FSVG_OK;
}

static fsvg_status read_operand(fsvg_size_reader reader, operand *given)
{
    if (!given->is_folder && !given->in)
        FSVG_TRY(fsvg_input_open(given->path, &given->in, reader.err));
    reader.path = given->path;
    reader.in = given->in;
    if (reader.in)
        fsvg_input_watch(reader.in, reader.options->progress);
    fsvg_status status = given->format->read(&reader);
    fsvg_arena_free(&reader.scratch);
    given->site_folder = reader.site_folder;
    /* An input that failed looks cut short to its reader, and knows better why. */
    if (reader.in && status == FSVG_OK && !reader.was_mapped)
        status = fsvg_input_finish(reader.in, reader.err);
    else if (reader.in)
        FSVG_TRY(fsvg_input_status(reader.in, reader.err));
    fsvg_input_close(given->in);
    given->in = NULL;
    return status;
}

/* With nothing of their format to explain, they are weighed themselves. */
static fsvg_status list_companions(fsvg_size_reader *reader, operand *operands, size_t count,
                                   fsvg_arena *arena)
{
    bool has_subject = false;
    FSVG_TRY(FSVG_ALLOC(arena, reader->companions, count));
    for (size_t i = 0; i < count; i++)
        has_subject |= operands[i].format->is_companion && !operands[i].is_companion;
    for (size_t i = 0; i < count; i++) {
        operands[i].is_companion &= has_subject;
        if (operands[i].is_companion)
            reader->companions[reader->companion_count++] =
                (fsvg_size_companion){operands[i].path, operands[i].is_binary, false};
    }
    return FSVG_OK;
}

/* Vite's manifest, or the stats of Angular or webpack, where those tools leave them. */
static fsvg_status read_found_metadata(fsvg_size_reader reader, const char *site_folder,
                                       fsvg_arena *arena)
{
    static const char *const names[] = {".vite/manifest.json", "manifest.json",
                                        "browser-stats.json", "stats.json"};
    fsvg_folder folder;
    FSVG_TRY(fsvg_folder_open(site_folder, arena, &folder, reader.err));
    reader.is_found = true;
    for (size_t i = 0; i < FSVG_COUNT(names); i++) {
        fsvg_folder_file file;
        FSVG_TRY(fsvg_folder_find(&folder, fsvg_str_of(names[i]), arena, &file));
        if (!file.path)
            continue;
        operand found = {.path = file.path};
        FSVG_TRY(fsvg_input_open(found.path, &found.in, reader.err));
        FSVG_TRY(detect_format(&found));
        if (found.format && found.format->is_metadata)
            return read_operand(reader, &found);
        fsvg_input_close(found.in);
    }
    return FSVG_OK;
}

static fsvg_status read_operands(fsvg_size_reader reader, operand *operands, size_t count,
                                 fsvg_arena *arena)
{
    size_t with_modules = 0;
    for (size_t i = 0; i < count; i++) {
        FSVG_TRY(identify(&reader, count == 1, &operands[i], arena));
        with_modules += !operands[i].format->is_metadata;
    }
    FSVG_TRY(list_companions(&reader, operands, count, arena));
    reader.is_alone = with_modules - reader.companion_count <= 1;
    for (size_t i = 0; i < count; i++)
        if (!operands[i].format->is_metadata && !operands[i].is_companion)
            FSVG_TRY(read_operand(reader, &operands[i]));
    for (size_t i = 0; i < reader.companion_count; i++)
        if (!reader.companions[i].was_used)
            return fsvg_fail(reader.err, FSVG_ERR_USAGE,
                             "%s describes no program that is given with it; it is of another "
                             "build",
                             reader.companions[i].path);
    reader.has_pages = reader.bundle->routes.len > 0;
    for (size_t i = 0; i < count; i++)
        if (operands[i].format->is_metadata)
            FSVG_TRY(read_operand(reader, &operands[i]));
    if (count == 1 && operands->site_folder)
        return read_found_metadata(reader, operands->site_folder, arena);
    return FSVG_OK;
}

fsvg_status fsvg_read_sizes(const fsvg_size_reader *like, const char *const *paths, size_t count)
{
    fsvg_arena arena = {0};
    operand *operands;
    FSVG_TRY(FSVG_ALLOC(&arena, operands, count));
    for (size_t i = 0; i < count; i++)
        operands[i].path = paths[i];
    fsvg_status status = read_operands(*like, operands, count, &arena);
    for (size_t i = 0; i < count; i++)
        fsvg_input_close(operands[i].in);
    fsvg_arena_free(&arena);
    return status;
}
