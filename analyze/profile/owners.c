#include "analyze/profile/owners.h"

#include "analyze/profile/owners/classify.h"
#include "base/pattern.h"

const char *fsvg_origin_name(fsvg_origin origin)
{
    static const char *const names[] = {"other", "application", "dependency", "runtime", "kernel"};
    return names[origin];
}

static fsvg_status with_slashes(fsvg_str *path, fsvg_arena *arena)
{
    if (!fsvg_str_has(*path, "\\"))
        return FSVG_OK;
    char *copy;
    FSVG_TRY(FSVG_ALLOC(arena, copy, path->len));
    for (size_t i = 0; i < path->len; i++)
        copy[i] = (char)(path->ptr[i] == '\\' ? '/' : path->ptr[i]);
    path->ptr = copy;
    return FSVG_OK;
}

/* What the frame says of itself, and for the rest what is written in its name. */
static fsvg_status locate(const fsvg_frame_text *text, fsvg_arena *arena, fsvg_name *frame)
{
    fsvg_str written = fsvg_name_unmarked(text->name);
    if (text->detail.len > 0) /* folded frames are named after the first, and a count */
        written = fsvg_str_head(written, fsvg_str_find_last(written, " [+"));
    fsvg_name name = fsvg_parse_name(written);
    if (fsvg_str_has(name.file, ".so")) {
        name.module = name.file;
        name.file.len = 0;
    }
    if (fsvg_is_bracketed_name(written) && !fsvg_str_is(written, "[unknown]") &&
        (fsvg_str_has(written, ".") || fsvg_str_starts(written, "[[")))
        name.module = (fsvg_str){written.ptr + 1, written.len - 2};
    *frame = (fsvg_name){.module = text->module.len ? text->module : name.module,
                         .symbol = name.symbol,
                         .file = text->file.len ? text->file : name.file};
    FSVG_TRY(with_slashes(&frame->file, arena));
    return with_slashes(&frame->module, arena);
}

/* py-spy starts folded stacks with `process 831:"app"` and `thread (831): main`. */
static bool is_thread_or_process(fsvg_str name)
{
    return (fsvg_str_drop_prefix(&name, "thread (") || fsvg_str_drop_prefix(&name, "process ")) &&
           name.len > 0 && fsvg_is_digit(name.ptr[0]);
}

static fsvg_attribution classify(const fsvg_frame_text *text, const fsvg_name *frame)
{
    fsvg_attribution found = {0};
    if (text->kind != FSVG_FRAME_FUNCTION || is_thread_or_process(text->name))
        return found;
    if (fsvg_name_mark(text->name) == 'k' ||
        (frame->module.len > 0 && fsvg_is_kernel_module(frame->module)))
        return (fsvg_attribution){.package = FSVG_STR("kernel"), .origin = FSVG_ORIGIN_KERNEL};
    if (fsvg_classify_script(frame, &found))
        return found;
    if (fsvg_is_known(&fsvg_known_engine_states, frame->symbol))
        return (fsvg_attribution){.origin = FSVG_ORIGIN_RUNTIME};
    bool is_placeholder = fsvg_is_placeholder_name(frame->symbol);
    if (!is_placeholder && (fsvg_classify_go(frame, &found) || fsvg_classify_java(frame, &found)))
        return found;
    found = fsvg_classify_native(frame);
    if (is_placeholder && found.package.len == 0)
        return (fsvg_attribution){0};
    return found;
}

/* What the frames of one program share: the first word of a crate, as in shop_cli and shop_core, or
 * the first two parts of a Java package. */
static fsvg_str family_of(const fsvg_attribution *found)
{
    fsvg_str package = found->package;
    if (found->language == FSVG_LANGUAGE_NAMESPACED)
        return fsvg_str_until(package, "_");
    size_t first = fsvg_str_until(package, "./").len;
    if (first > 3)
        return fsvg_str_head(package, first);
    return fsvg_str_head(package,
                         first + 1 + fsvg_str_until(fsvg_str_skip(package, first + 1), "./").len);
}

/* What the profile as a whole says, which no one frame can. */
typedef struct context {
    fsvg_intern own_families; /* those with a `main` */
    bool has_main[FSVG_LANGUAGE_COUNT];
    bool has_rust, has_script_files;
    bool has_engine_labels; /* C++ names without a library, as Firefox writes them */
} context;

static bool is_placeless(const fsvg_frame_text *text)
{
    return text->file.len == 0 && text->module.len == 0;
}

static fsvg_status observe(context *whole, const fsvg_frame_text *text, const fsvg_name *frame,
                           const fsvg_attribution *found, fsvg_arena *arena)
{
    whole->has_rust |= fsvg_str_is(found->package, "core") ||
                       fsvg_str_is(found->package, "alloc") ||
                       fsvg_str_starts(frame->symbol, "std::rt::");
    whole->has_script_files |= found->language == FSVG_LANGUAGE_JAVASCRIPT && text->file.len > 0;
    whole->has_engine_labels |= found->language == FSVG_LANGUAGE_NAMESPACED && is_placeless(text);
    fsvg_str name = fsvg_str_until(frame->symbol, "(");
    if (!found->is_guess || found->language == FSVG_LANGUAGE_OTHER ||
        !(fsvg_str_ends(name, ".main") || fsvg_str_ends(name, "::main") ||
          (fsvg_str_ends(name, "}") && fsvg_str_has(name, "::main::{"))))
        return FSVG_OK;
    uint32_t id;
    whole->has_main[found->language] = true;
    return fsvg_intern_add(arena, &whole->own_families, family_of(found), &id);
}

static void reconsider(const context *whole, const fsvg_frame_text *text, fsvg_attribution *found)
{
    /* Where JavaScript has files, whatever has none is the engine's: a function of the language,
     * such as `JSON.parse`, or a label of the browser's own C++. */
    if (whole->has_script_files && found->origin == FSVG_ORIGIN_APPLICATION &&
        found->language != FSVG_LANGUAGE_JAVASCRIPT && is_placeless(text)) {
        bool is_builtin = !whole->has_engine_labels || (found->language == FSVG_LANGUAGE_JAVA &&
                                                        fsvg_is_capital(text->name.ptr[0]));
        *found = (fsvg_attribution){.package = fsvg_str_of(is_builtin ? "builtins" : "browser"),
                                    .origin = FSVG_ORIGIN_RUNTIME};
    }
    bool names_its_owner = found->language == FSVG_LANGUAGE_JAVA || whole->has_rust;
    if (found->is_guess && names_its_owner && whole->has_main[found->language] &&
        fsvg_intern_find(&whole->own_families, family_of(found)) == FSVG_NONE)
        found->origin = FSVG_ORIGIN_DEPENDENCY;
}

/* Java's packages are written with dots, and Go's linker writes a dot in a path as %2e. */
static fsvg_status add_package(fsvg_owners *owners, const fsvg_attribution *found,
                               fsvg_arena *arena, fsvg_buffer *spelling, uint32_t *package)
{
    FSVG_TRY(FSVG_RESERVE(arena, *spelling, found->package.len));
    spelling->len = 0;
    for (fsvg_str rest = found->package; rest.len > 0;) {
        char c = rest.ptr[0];
        bool is_dot = found->language == FSVG_LANGUAGE_JAVA && c == '/';
        if (c == '%' && fsvg_str_drop_prefix(&rest, "%2e"))
            is_dot = true;
        else
            rest = fsvg_str_skip(rest, 1);
        spelling->items[spelling->len++] = (char)(is_dot ? '.' : c);
    }
    return fsvg_intern_add(arena, &owners->packages, fsvg_buffer_text(spelling), package);
}

static fsvg_status apply_app(const fsvg_frames *frames, const char *app, fsvg_arena *scratch,
                             const fsvg_owners *owners, fsvg_owner *by_frame, fsvg_error *err)
{
    fsvg_pattern *pattern;
    FSVG_TRY(fsvg_pattern_compile("--app", fsvg_str_of(app), scratch, &pattern, err));
    size_t string_count = frames->strings.texts.len;
    bool *matches; /* by string id, and then by package */
    FSVG_TRY(FSVG_ALLOC(scratch, matches, string_count + owners->packages.texts.len));
    for (uint32_t id = 1; id < string_count; id++)
        FSVG_TRY(fsvg_pattern_search(pattern, fsvg_name_unmarked(fsvg_frames_string(frames, id)),
                                     &matches[id], err));
    for (uint32_t id = 1; id < owners->packages.texts.len; id++)
        FSVG_TRY(fsvg_pattern_search(pattern, fsvg_package_name(owners, id),
                                     &matches[string_count + id], err));
    for (size_t id = 1; id < frames->list.len; id++) {
        const fsvg_frame *frame = &frames->list.items[id];
        fsvg_owner *owner = &by_frame[id];
        if (frame->kind != FSVG_FRAME_FUNCTION)
            continue;
        if (matches[frame->name] || matches[frame->file] || matches[frame->module] ||
            matches[string_count + owner->package])
            owner->origin = FSVG_ORIGIN_APPLICATION;
        else if (owner->origin == FSVG_ORIGIN_APPLICATION)
            owner->origin = FSVG_ORIGIN_DEPENDENCY;
    }
    return FSVG_OK;
}

static fsvg_status find_owners(const fsvg_frames *frames, const fsvg_stacks *stacks,
                               fsvg_arena *arena, fsvg_arena *scratch, fsvg_owners *owners,
                               fsvg_owner **result)
{
    fsvg_attribution *attributions;
    context whole = {0};
    FSVG_TRY(FSVG_ALLOC(scratch, attributions, frames->list.len));
    for (uint32_t frame = 1; frame < frames->list.len; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        fsvg_name located;
        FSVG_TRY(locate(&text, scratch, &located));
        attributions[frame] = classify(&text, &located);
        FSVG_TRY(observe(&whole, &text, &located, &attributions[frame], scratch));
    }
    if (stacks) {
        FSVG_TRY(fsvg_classify_by_callers(frames, stacks, scratch, attributions));
        FSVG_TRY(fsvg_classify_installed_program(frames, stacks, scratch, attributions));
    }

    fsvg_owner *by_frame;
    fsvg_buffer spelling = {0};
    FSVG_TRY(FSVG_ALLOC(arena, by_frame, frames->list.len));
    *owners = (fsvg_owners){.by_frame = by_frame};
    for (uint32_t frame = 0; frame < frames->list.len; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        reconsider(&whole, &text, &attributions[frame]);
        by_frame[frame].origin = attributions[frame].origin;
        FSVG_TRY(
            add_package(owners, &attributions[frame], arena, &spelling, &by_frame[frame].package));
    }
    *result = by_frame;
    return FSVG_OK;
}

static fsvg_status find_with_scratch(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                     const char *app, fsvg_arena *arena, fsvg_owners *owners,
                                     fsvg_error *err)
{
    fsvg_arena scratch = {0};
    fsvg_owner *by_frame = NULL;
    fsvg_status status = find_owners(frames, stacks, arena, &scratch, owners, &by_frame);
    if (status == FSVG_OK && app)
        status = apply_app(frames, app, &scratch, owners, by_frame, err);
    fsvg_arena_free(&scratch);
    return status;
}

fsvg_status fsvg_find_owners(const fsvg_frames *frames, const char *app, fsvg_arena *arena,
                             fsvg_owners *owners, fsvg_error *err)
{
    return find_with_scratch(frames, NULL, app, arena, owners, err);
}

fsvg_status fsvg_find_profile_owners(const fsvg_profile *profile, const char *app,
                                     fsvg_arena *arena, fsvg_owners *owners, fsvg_error *err)
{
    return find_with_scratch(&profile->frames, &profile->stacks, app, arena, owners, err);
}
