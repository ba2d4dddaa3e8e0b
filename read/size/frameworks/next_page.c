/* The client reference manifest of a page of Next.js's app router. Turbopack's lists the files of
 * the page's own layouts and boundaries. webpack's has those of other pages too, so the page's own
 * are picked by their paths, and then the chunks of their client components. */
#include "read/size/frameworks/next_parts.h"

#include "read/size/web/url.h"

typedef struct page_reader {
    fsvg_next *next;
    fsvg_str from, page;
    fsvg_ids *list;
    fsvg_arena *arena;
    fsvg_intern own_ids; /* of client components */
    fsvg_map own_chunks; /* the entry chunks */
} page_reader;

static bool is_inlined(fsvg_literal style)
{
    return fsvg_literal_is(fsvg_literal_get(style, "inlined"), "true");
}

/* A list of names, or of objects with a path. */
static fsvg_status load_files(page_reader *p, fsvg_literal files)
{
    for (size_t i = 0; i < files.count; i++) {
        fsvg_literal file = files.items[i];
        if (is_inlined(file))
            continue;
        if (file.kind == FSVG_LITERAL_OBJECT)
            file = fsvg_literal_get(file, "path");
        /* webpack lists each chunk's id before its file. */
        if (file.kind != FSVG_LITERAL_STRING || fsvg_str_has(file.text, "/"))
            FSVG_TRY(fsvg_app_load(p->next->app, p->from, file.text, p->list));
    }
    return FSVG_OK;
}

/* `entry` is a path in the `app` folder, such as "/(shop)/layout". */
static bool is_own(fsvg_str entry, fsvg_str page)
{
    fsvg_split parts = fsvg_str_split_last(entry, '/');
    if (fsvg_str_is(parts.after, "page") || fsvg_str_is(parts.after, "route"))
        return fsvg_str_equal(entry, page);
    fsvg_split slot = fsvg_str_split_last(parts.before, '/');
    if (fsvg_str_is(parts.after, "default") && fsvg_str_starts(slot.after, "@"))
        parts.before = slot.before;
    return parts.found && fsvg_common_folder(parts.before, page).len == parts.before.len;
}

static fsvg_status add_own_entry(page_reader *p, fsvg_str entry)
{
    fsvg_next *next = p->next;
    fsvg_str stem;
    uint32_t id;
    FSVG_TRY(fsvg_arena_print(p->arena, &stem, "static/chunks/app%.*s", FSVG_SPREAD(entry)));
    const fsvg_site_file *file =
        fsvg_site_file_at(next->app->site, fsvg_lookup_get(&next->entries, stem));
    if (!file)
        return FSVG_OK;
    fsvg_strs ids = next->chunks[file->id].modules;
    for (size_t i = 0; i < ids.len; i++)
        FSVG_TRY(fsvg_intern_add(p->arena, &p->own_ids, ids.items[i], &id));
    return fsvg_map_set(p->arena, &p->own_chunks, file->id, 0);
}

static fsvg_status is_own_component(page_reader *p, fsvg_literal component, bool *is_ours)
{
    fsvg_literal chunks = fsvg_literal_get(component, "chunks");
    *is_ours = fsvg_intern_find(&p->own_ids, fsvg_literal_get(component, "id").text) != FSVG_NONE;
    for (size_t i = 0; i < chunks.count && !*is_ours; i++) {
        fsvg_str path = fsvg_url_parse(chunks.items[i].text).path;
        FSVG_TRY(fsvg_percent_decode(p->arena, path, &path));
        const fsvg_site_file *file = fsvg_site_file_at(p->next->app->site, path);
        *is_ours = file && fsvg_map_get(&p->own_chunks, file->id) != FSVG_NONE;
    }
    return FSVG_OK;
}

static bool is_stylesheet(fsvg_str source)
{
    return fsvg_str_ends(source, "css") || fsvg_str_ends(source, ".sass") ||
           fsvg_str_ends(source, ".less") || fsvg_str_has(source, "/font/");
}

static fsvg_status load_webpack_page(page_reader *p, fsvg_literal styles, fsvg_literal components)
{
    size_t root = FSVG_NOT_FOUND; /* the length of the project's path; it has a key of its own */
    for (size_t i = 0; i < styles.count; i++)
        if (fsvg_str_ends(styles.items[i].key, "/") || fsvg_str_ends(styles.items[i].key, "\\"))
            root = FSVG_MIN(root, styles.items[i].key.len);
    for (size_t i = 0; i < styles.count; i++) {
        fsvg_str key = styles.items[i].key, entry;
        key = fsvg_str_skip(key, root != FSVG_NOT_FOUND ? root : fsvg_str_find(key, "/app/"));
        FSVG_TRY(fsvg_path_join(p->arena, FSVG_STR(""), key, &entry));
        if (!fsvg_str_drop_prefix(&entry, "app") || !is_own(entry, p->page))
            continue;
        FSVG_TRY(load_files(p, styles.items[i]));
        FSVG_TRY(add_own_entry(p, entry));
    }
    for (size_t i = 0; i < components.count; i++) {
        bool is_ours;
        FSVG_TRY(is_own_component(p, components.items[i], &is_ours));
        if (is_ours && !is_stylesheet(components.items[i].key))
            FSVG_TRY(load_files(p, fsvg_literal_get(components.items[i], "chunks")));
    }
    return FSVG_OK;
}

static fsvg_status load_page(page_reader *p)
{
    fsvg_app *app = p->next->app;
    fsvg_str name;
    fsvg_script script;
    fsvg_literal manifest;
    FSVG_TRY(fsvg_arena_print(p->arena, &name, "server/app%.*s_client-reference-manifest.js",
                              FSVG_SPREAD(p->page)));
    FSVG_TRY(fsvg_app_read(app, name, p->arena, &script));
    if (fsvg_str_starts(script.text, "("))
        FSVG_TRY(fsvg_script_read_names(&script, 1));
    FSVG_TRY(fsvg_script_read_after(
        &script, fsvg_str_has(script.text, "\"]=") ? "\"]=" : "\"] =", &manifest));
    fsvg_literal styles = fsvg_literal_get(manifest, "entryCSSFiles");
    fsvg_literal scripts = fsvg_literal_get(manifest, "entryJSFiles");
    fsvg_literal components = fsvg_literal_get(manifest, "clientModules");
    bool is_known = styles.kind == FSVG_LITERAL_OBJECT && components.kind == FSVG_LITERAL_OBJECT;
    for (size_t i = 0; i < styles.count + scripts.count; i++)
        is_known &= (i < styles.count ? styles.items[i] : scripts.items[i - styles.count]).kind ==
                    FSVG_LITERAL_LIST;
    for (size_t i = 0; scripts.kind == FSVG_LITERAL_ABSENT && i < components.count; i++)
        is_known &= fsvg_literal_get(components.items[i], "chunks").kind == FSVG_LITERAL_LIST;
    if (!is_known)
        return fsvg_app_unknown_shape(app, name.ptr,
                                      "the files of \"clientModules\" and \"entryCSSFiles\"");
    if (scripts.kind == FSVG_LITERAL_ABSENT)
        return load_webpack_page(p, styles, components);
    for (size_t i = 0; i < styles.count; i++)
        FSVG_TRY(load_files(p, styles.items[i]));
    for (size_t i = 0; i < scripts.count; i++)
        FSVG_TRY(load_files(p, scripts.items[i]));
    return FSVG_OK;
}

fsvg_status fsvg_next_load_page(fsvg_next *next, fsvg_str from, fsvg_str page, fsvg_ids *list)
{
    fsvg_arena arena = {0};
    fsvg_status status = load_page(
        &(page_reader){.next = next, .from = from, .page = page, .list = list, .arena = &arena});
    fsvg_arena_free(&arena);
    return status;
}
