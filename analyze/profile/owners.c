#include "analyze/profile/owners.h"

#include "analyze/profile/owners/clues.h"
#include "base/pattern.h"
#include "model/names/name.h"

const char *fsvg_origin_name(fsvg_origin origin)
{
    static const char *const names[] = {"other", "application", "dependency", "runtime", "kernel"};
    return names[origin];
}

/* stackcollapse-perf.pl names a frame with no symbol after its library, in brackets. */
static bool is_bracketed_module(fsvg_str name)
{
    return fsvg_str_starts(name, "[") && fsvg_str_ends(name, "]") && !fsvg_str_has(name, " ");
}

bool fsvg_is_placeholder_name(fsvg_str name)
{
    uint64_t address;
    fsvg_split qualified = fsvg_str_split(name, '`'), sum = fsvg_str_split(name, '+');
    fsvg_str offset = qualified.found ? qualified.after : name;
    if (sum.found && fsvg_str_has(sum.before, ".so"))
        offset = sum.after;
    offset = fsvg_str_until(offset, " ");
    return name.len == 0 || is_bracketed_module(name) ||
           fsvg_is_listed("- -- ?? ??? unknown <unknown>* (unknown)* ", name) ||
           ((fsvg_str_starts(offset, "0x") || offset.len >= 12) &&
            fsvg_parse_hex(offset, &address));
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

static fsvg_status gather_clues(const fsvg_frame_text *text, fsvg_arena *arena, fsvg_clues *clues)
{
    fsvg_str written = fsvg_name_unmarked(text->name);
    if (text->detail.len > 0) /* folded frames are named after the first, and a count */
        written = fsvg_str_head(written, fsvg_str_find_last(written, " [+"));
    fsvg_name name = fsvg_parse_name(written);
    if (fsvg_str_has(name.file, ".so")) {
        name.module = name.file;
        name.file.len = 0;
    }
    if (is_bracketed_module(written) && !fsvg_str_is(written, "[unknown]") &&
        (fsvg_str_has(written, ".") || fsvg_str_starts(written, "[[")))
        name.module = (fsvg_str){written.ptr + 1, written.len - 2};
    *clues = (fsvg_clues){name.symbol, text->file.len ? text->file : name.file,
                          text->module.len ? text->module : name.module};
    FSVG_TRY(with_slashes(&clues->file, arena));
    return with_slashes(&clues->module, arena);
}

/* py-spy starts folded stacks with `process 831:"app"` and `thread (831): main`. */
static bool is_thread_or_process(fsvg_str name)
{
    return (fsvg_str_drop_prefix(&name, "thread (") || fsvg_str_drop_prefix(&name, "process ")) &&
           name.len > 0 && fsvg_is_digit(name.ptr[0]);
}

static fsvg_verdict judge(const fsvg_frame_text *text, const fsvg_clues *clues)
{
    fsvg_verdict verdict = {0};
    if (text->kind != FSVG_FRAME_FUNCTION || is_thread_or_process(text->name))
        return verdict;
    if (fsvg_name_mark(text->name) == 'k' ||
        (clues->module.len > 0 && fsvg_is_kernel_module(clues->module)))
        return (fsvg_verdict){.package = FSVG_STR("kernel"), .origin = FSVG_ORIGIN_KERNEL};
    if (fsvg_judge_script(clues, &verdict))
        return verdict;
    /* (garbage collector), (program), (idle), (marking) */
    fsvg_str word = fsvg_str_until(clues->name, " )");
    if (fsvg_is_listed("(garbage (program (idle (marking (sweeping ", word))
        return (fsvg_verdict){.origin = FSVG_ORIGIN_RUNTIME};
    bool is_placeholder = fsvg_is_placeholder_name(clues->name);
    if (!is_placeholder && (fsvg_judge_go(clues, &verdict) || fsvg_judge_java(clues, &verdict)))
        return verdict;
    verdict = fsvg_judge_native(clues);
    if (is_placeholder && verdict.package.len == 0)
        return (fsvg_verdict){0};
    return verdict;
}

/* What the frames of one program share: the first word of a crate, as in shop_cli and shop_core, or
 * the first two parts of a Java package. */
static fsvg_str family_of(const fsvg_verdict *verdict)
{
    fsvg_str package = verdict->package;
    if (verdict->language == FSVG_LANGUAGE_NAMESPACED)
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
    bool has_main[FSVG_LANGUAGE_NAMESPACED + 1];
    bool has_rust, has_script_files;
} context;

static fsvg_status observe(context *whole, const fsvg_frame_text *text, const fsvg_clues *clues,
                           const fsvg_verdict *verdict, fsvg_arena *arena)
{
    whole->has_rust |= fsvg_is_listed("core alloc ", verdict->package) ||
                       fsvg_str_starts(clues->name, "std::rt::");
    whole->has_script_files |= verdict->language == FSVG_LANGUAGE_JAVASCRIPT &&
                               verdict->origin == FSVG_ORIGIN_APPLICATION && text->file.len > 0;
    fsvg_str name = fsvg_str_until(clues->name, "(");
    if (!verdict->is_guess || verdict->language == FSVG_LANGUAGE_OTHER ||
        !(fsvg_str_ends(name, ".main") || fsvg_str_ends(name, "::main") ||
          (fsvg_str_ends(name, "}") && fsvg_str_has(name, "::main::{"))))
        return FSVG_OK;
    uint32_t id;
    whole->has_main[verdict->language] = true;
    return fsvg_intern_add(arena, &whole->own_families, family_of(verdict), &id);
}

static void reconsider(const context *whole, const fsvg_frame_text *text, fsvg_verdict *verdict)
{
    /* Where the application's JavaScript has files, whatever has none is built into the engine. */
    if (whole->has_script_files && verdict->origin == FSVG_ORIGIN_APPLICATION &&
        verdict->language != FSVG_LANGUAGE_JAVASCRIPT && text->file.len == 0 &&
        text->module.len == 0)
        *verdict = (fsvg_verdict){.package = FSVG_STR("builtins"), .origin = FSVG_ORIGIN_RUNTIME};
    bool names_its_owner = verdict->language == FSVG_LANGUAGE_JAVA || whole->has_rust;
    if (verdict->is_guess && names_its_owner && whole->has_main[verdict->language] &&
        fsvg_intern_find(&whole->own_families, family_of(verdict)) == FSVG_NONE)
        verdict->origin = FSVG_ORIGIN_DEPENDENCY;
}

/* Java's packages are written with dots, and Go's linker writes a dot in a path as %2e. */
static fsvg_status add_package(fsvg_owners *owners, const fsvg_verdict *verdict, fsvg_arena *arena,
                               fsvg_buffer *spelling, uint32_t *package)
{
    FSVG_TRY(FSVG_RESERVE(arena, *spelling, verdict->package.len));
    spelling->len = 0;
    for (fsvg_str rest = verdict->package; rest.len > 0;) {
        char c = rest.ptr[0];
        bool is_dot = verdict->language == FSVG_LANGUAGE_JAVA && c == '/';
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
    fsvg_verdict *verdicts;
    context whole = {0};
    FSVG_TRY(FSVG_ALLOC(scratch, verdicts, frames->list.len));
    for (uint32_t frame = 1; frame < frames->list.len; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        fsvg_clues clues;
        FSVG_TRY(gather_clues(&text, scratch, &clues));
        verdicts[frame] = judge(&text, &clues);
        FSVG_TRY(observe(&whole, &text, &clues, &verdicts[frame], scratch));
    }
    if (stacks)
        FSVG_TRY(fsvg_judge_by_callers(frames, stacks, scratch, verdicts));

    fsvg_owner *by_frame;
    fsvg_buffer spelling = {0};
    FSVG_TRY(FSVG_ALLOC(arena, by_frame, frames->list.len));
    *owners = (fsvg_owners){.by_frame = by_frame};
    for (uint32_t frame = 0; frame < frames->list.len; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        reconsider(&whole, &text, &verdicts[frame]);
        by_frame[frame].origin = verdicts[frame].origin;
        FSVG_TRY(add_package(owners, &verdicts[frame], arena, &spelling, &by_frame[frame].package));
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
