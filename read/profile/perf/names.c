#include "read/profile/perf/names.h"

#include "read/profile/java.h"
#include "read/symbols/demangle.h"
#include "read/symbols/symbol.h"

static bool is_kernel(fsvg_str module)
{
    fsvg_str file = fsvg_str_split_last(module, '/').after;
    return fsvg_str_starts(module, "[") || fsvg_str_starts(file, "vmlinux") ||
           fsvg_str_ends(file, "vmlinux") || fsvg_str_ends(file, ".ko") ||
           fsvg_str_has(file, ".ko.");
}

static bool is_jit(fsvg_str module)
{
    fsvg_str file = fsvg_str_split_last(module, '/').after;
    return (fsvg_str_starts(file, "perf-") && fsvg_str_ends(file, ".map")) ||
           (fsvg_str_starts(file, "jitted-") && fsvg_str_ends(file, ".so"));
}

static const char *mark_for(const fsvg_collapse_options *options, fsvg_str module)
{
    if ((options->kernel || options->all) && is_kernel(module))
        return "_[k]";
    return (options->jit || options->all) && is_jit(module) ? "_[j]" : "";
}

/* V8 writes `KIND:TIER name place`, once for each tier that a function reaches. Before Node.js 20
 * the kind changes with the tier too. */
static fsvg_status drop_tier(fsvg_arena *arena, fsvg_str *name)
{
    static const struct {
        const char *kind, *shown;
    } kinds[] = {
        {"JS:", "JS:"},
        {"Eval:", "Eval:"},
        {"Script:", "Script:"},
        {"LazyCompile:", "LazyCompile:"},
        {"Function:", "LazyCompile:"},
        {"InterpretedFunction:", "LazyCompile:"},
    };
    static const char *const tiers[] = {"~", "^", "+", "*", "o+", "o*"};
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++) {
        fsvg_str rest = *name;
        if (!fsvg_str_drop_prefix(&rest, kinds[i].kind))
            continue;
        for (size_t tier = 0; tier < FSVG_COUNT(tiers); tier++) {
            if (fsvg_str_drop_prefix(&rest, tiers[tier])) {
                fsvg_str_drop_prefix(&rest, "'"); /* specialised to one closure */
                break;
            }
        }
        if (!fsvg_str_drop_suffix(&rest, "-liftoff")) /* WebAssembly's tiers */
            fsvg_str_drop_suffix(&rest, "-turbofan");
        return fsvg_arena_print(arena, name, "%s%.*s", kinds[i].shown, FSVG_SPREAD(rest));
    }
    return FSVG_OK;
}

/* As in `Ljava/io/File;.open`. A JIT's map may have `::` for the semicolon, or end before it. */
static bool has_class_descriptor(fsvg_str name, fsvg_str module)
{
    return fsvg_str_starts(name, "L") && fsvg_str_has(fsvg_str_until(name, ";:< "), "/") &&
           (is_jit(module) || fsvg_str_has(name, ";"));
}

/* Arguments and quotes go and `;` becomes `:`, but for the one in a Rust array type. */
static fsvg_status tidy_symbol(fsvg_arena *arena, fsvg_str module, fsvg_str *name)
{
    fsvg_str kept = fsvg_without_arguments(*name);
    if (has_class_descriptor(kept, module))
        kept = fsvg_str_skip(kept, 1);
    fsvg_split method = fsvg_str_split_last(kept, '.');
    if (is_jit(module) && fsvg_str_has(method.before, "/0x"))
        FSVG_TRY(fsvg_arena_print(arena, &kept, "%.*s.%.*s",
                                  FSVG_SPREAD(fsvg_java_stable_class(method.before)),
                                  FSVG_SPREAD(method.after)));
    char *text;
    FSVG_TRY(FSVG_ALLOC(arena, text, kept.len));
    size_t len = 0;
    for (size_t i = 0; i < kept.len; i++) {
        char c = kept.ptr[i];
        if (c == ';' && !fsvg_str_starts(fsvg_str_skip(kept, i), "; "))
            c = ':';
        if (c != '"' && c != '\'')
            text[len++] = c;
    }
    *name = (fsvg_str){text, len};
    return FSVG_OK;
}

static fsvg_status tidy_name(fsvg_arena *arena, const fsvg_collapse_options *options,
                             fsvg_str module, const char *mark, fsvg_str *name)
{
    if (!fsvg_is_script_name(*name))
        FSVG_TRY(tidy_symbol(arena, module, name));
    else if (!options->jit && !options->all)
        FSVG_TRY(drop_tier(arena, name));
    if (*mark == '\0' || fsvg_name_mark(*name))
        return FSVG_OK;
    return fsvg_arena_print(arena, name, "%.*s%s", FSVG_SPREAD(*name), mark);
}

static fsvg_status name_unknown(fsvg_arena *arena, const fsvg_collapse_options *options,
                                const fsvg_perf_code *code, const char *mark, fsvg_str *name)
{
    fsvg_str file = fsvg_str_split_last(code->module, '/').after;
    if (file.len == 0)
        file = FSVG_STR("unknown");
    if (options->addrs)
        return fsvg_arena_print(arena, name, "[%.*s <%.*s>]%s", FSVG_SPREAD(file),
                                FSVG_SPREAD(code->address), mark);
    return fsvg_arena_print(arena, name, "[%.*s]%s", FSVG_SPREAD(file), mark);
}

/* The arrow of `outer->inlined`. One with a space before it gives a return type. */
static size_t find_inlining(fsvg_str symbol)
{
    if (!fsvg_str_has(symbol, "->") || fsvg_is_script_name(symbol))
        return FSVG_NOT_FOUND;
    size_t at = fsvg_find_outside_brackets(symbol, 0, "->");
    bool joins_names = at > 0 && at < symbol.len - 2 && symbol.ptr[at - 1] != ' ';
    return joins_names ? at : FSVG_NOT_FOUND;
}

fsvg_status fsvg_perf_locate(fsvg_reader *reader, fsvg_arena *arena, fsvg_frame_text function,
                             const fsvg_perf_code *code, fsvg_located *located)
{
    const fsvg_read_options *options = reader->options;
    function.file = code->file;
    function.line = code->first_line;
    function.was_inlined |= code->position.is_inlined;
    *located = (fsvg_located){0};
    if (code->source.len == 0 || !fsvg_perf_shows_source(reader))
        return code->position.line > 0
                   ? fsvg_reader_locate(reader, &function, code->position, located)
                   : fsvg_reader_frame(reader, &function, &located->frame);

    fsvg_str name = fsvg_name_unmarked(function.name);
    fsvg_str mark = fsvg_str_skip(function.name, name.len);
    if (!options->no_demangle)
        FSVG_TRY(fsvg_demangle(arena, name, &name));
    FSVG_TRY(fsvg_arena_print(arena, &function.name, "%.*s:%.*s%.*s", FSVG_SPREAD(name),
                              FSVG_SPREAD(code->source), FSVG_SPREAD(mark)));
    function.line = code->position.line;
    return fsvg_profile_frame(reader->profile, &function, &located->frame);
}

static fsvg_status add_frame(fsvg_reader *reader, fsvg_arena *arena, fsvg_str name,
                             const fsvg_perf_code *code, fsvg_perf_frames *frames)
{
    /* A JIT's files are named after the process, so no two runs would have a function in common. */
    fsvg_frame_text function = {.name = name,
                                .module = is_jit(code->module) ? FSVG_STR("[jit]") : code->module};
    fsvg_located located;
    FSVG_TRY(fsvg_perf_locate(reader, arena, function, code, &located));
    return FSVG_PUSH(arena, *frames, located);
}

fsvg_status fsvg_perf_name(fsvg_reader *reader, fsvg_arena *arena, const fsvg_perf_code *code,
                           fsvg_perf_frames *frames)
{
    const fsvg_collapse_options *options = &reader->options->collapse;
    const char *mark = mark_for(options, code->module);
    fsvg_str name;
    if (code->symbol.len == 0) {
        FSVG_TRY(name_unknown(arena, options, code, mark, &name));
        return add_frame(reader, arena, name, code, frames);
    }
    for (fsvg_str rest = code->symbol; rest.len > 0; mark = "_[i]") {
        name = fsvg_str_head(rest, find_inlining(rest));
        rest = fsvg_str_skip(rest, name.len + 2);
        FSVG_TRY(tidy_name(arena, options, code->module, mark, &name));
        FSVG_TRY(add_frame(reader, arena, name, code, frames));
    }
    return FSVG_OK;
}
