#include "read/profile/scripts.h"

#include "model/tree.h"
#include "read/addresses.h"
#include "read/symbols/minified.h"

#include <inttypes.h>

enum {
    LONGEST_MINIFIED_NAME = 2,
    FURTHEST_WRITTEN_COLUMN = 60, /* at which people put a function with such a name */
    MINIFIED_PART = 5,            /* of the weight, from which it is worth a caveat */
};

typedef struct mapped_script {
    fsvg_built_script built;
    size_t fits, misfits; /* functions that start where the profile says, and those that do not */
} mapped_script;

typedef struct fsvg_scripts {
    fsvg_file_finder finder;
    fsvg_intern addresses;
    FSVG_VEC(mapped_script) mapped; /* by address */
    FSVG_VEC(bool) is_minified;     /* by frame */
} fsvg_scripts;

static fsvg_status open_scripts(fsvg_reader *reader)
{
    if (reader->scripts)
        return FSVG_OK;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, reader->scripts, 1));
    fsvg_file_finder *finder = &reader->scripts->finder;
    *finder = (fsvg_file_finder){.arena = &reader->scratch, .warnings = reader->warnings};
    if (!reader->options->symbols)
        return FSVG_OK;
    return fsvg_folder_open(reader->options->symbols, finder->arena, &finder->folder, reader->err);
}

static fsvg_status find_script(fsvg_reader *reader, fsvg_str address, mapped_script **script)
{
    fsvg_scripts *scripts = reader->scripts;
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&reader->scratch, &scripts->addresses, address, &id));
    if (id == scripts->mapped.len) {
        fsvg_built_script loaded;
        fsvg_error why;
        fsvg_status status = fsvg_load_built_script(&scripts->finder, address, &loaded, &why);
        if (status == FSVG_ERR_MEMORY)
            return status;
        if (status != FSVG_OK && reader->options->strict)
            return fsvg_fail(reader->err, status, "%s", why.message);
        if (status != FSVG_OK)
            fsvg_warn(reader->warnings, "skipped a source map: %s", why.message);
        FSVG_TRY(
            FSVG_PUSH(&reader->scratch, scripts->mapped,
                      status == FSVG_OK ? (mapped_script){.built = loaded} : (mapped_script){0}));
    }
    *script = &scripts->mapped.items[id];
    return FSVG_OK;
}

static fsvg_str base_name(fsvg_str address)
{
    fsvg_str_drop_suffix(&address, "/");
    return fsvg_str_split_last(fsvg_str_split_last(address, '/').after, '\\').after;
}

/* V8 gives a running line without its column, which in a minified script says nothing. */
static fsvg_position original_position(const fsvg_originals *originals,
                                       fsvg_script_position running)
{
    if (running.line == 0)
        return (fsvg_position){0};
    const fsvg_mapping *at =
        running.column > 0 ? fsvg_find_mapping(originals, running.line - 1, running.column - 1)
                           : fsvg_find_line_mapping(originals, running.line - 1);
    if (!at)
        return (fsvg_position){0};
    return (fsvg_position){.line = at->source_line + 1,
                           .file = originals->sources.items[at->source]};
}

/* Sets `*is_mapped` if it changes the function and the position. */
static fsvg_status apply_map(fsvg_reader *reader, fsvg_script_function *function,
                             fsvg_script_position running, fsvg_position *position, bool *is_mapped)
{
    fsvg_script_position start = function->start;
    mapped_script *mapped;
    /* The top level of a bundle is of no one source. */
    bool is_top_level = start.line == 1 && start.column == 1;
    if (!reader->options->symbols || start.line == 0 || start.column == 0 || is_top_level)
        return FSVG_OK;
    uint32_t line = start.line - 1, column = start.column - 1;
    FSVG_TRY(find_script(reader, function->address, &mapped));
    const fsvg_built_script *script = &mapped->built;
    if (script->originals.mappings.len == 0)
        return FSVG_OK;
    /* V8 makes up functions such as `<instance_members_initializer>`. */
    bool fits = fsvg_may_start_function(script, line, column);
    if (!fits && fsvg_str_starts(function->name, "<"))
        return FSVG_OK;
    ++*(fits ? &mapped->fits : &mapped->misfits);
    /* In another build, a few fit by chance. */
    if (!fits || mapped->misfits > mapped->fits)
        return fsvg_reader_caveat(reader,
                                  "%.*s under --symbols has no function where the profile has one. "
                                  "Is it from another build?",
                                  FSVG_EXCERPT(base_name(function->address)));
    const fsvg_mapping *at = fsvg_find_mapping(&script->originals, line, column);
    if (!at)
        return FSVG_OK;
    FSVG_TRY(fsvg_restore_name(script, line, column, &reader->scratch, &function->name));
    function->address = script->originals.sources.items[at->source];
    function->start = (fsvg_script_position){at->source_line + 1, at->source_column + 1};
    *position = original_position(&script->originals, running);
    *is_mapped = true;
    return FSVG_OK;
}

/* --lines closes every name with its line. */
static fsvg_status name_by_place(fsvg_reader *reader, fsvg_script_function *function)
{
    fsvg_script_position start = function->start;
    fsvg_str file = base_name(function->address);
    function->name = FSVG_STR(FSVG_ANONYMOUS);
    if (file.len == 0 || start.line == 0 || reader->options->lines)
        return FSVG_OK;
    return fsvg_arena_print(&reader->scratch, &function->name,
                            FSVG_ANONYMOUS " %.*s:%" PRIu32 "%s%.0" PRIu32, FSVG_SPREAD(file),
                            start.line, start.column > 0 ? ":" : "", start.column);
}

fsvg_status fsvg_locate_in_script(fsvg_reader *reader, fsvg_script_function function,
                                  fsvg_script_position running, fsvg_located *located)
{
    /* V8 now and then gives the line of an inlined callee, which may be in any script. */
    if (running.line < function.start.line)
        running = (fsvg_script_position){0};
    fsvg_position position = {.line = running.line};
    bool is_mapped = false;
    FSVG_TRY(open_scripts(reader));
    FSVG_TRY(fsvg_clean_address(&reader->scratch, function.address, &function.address));
    FSVG_TRY(apply_map(reader, &function, running, &position, &is_mapped));
    if (function.name.len == 0 || fsvg_str_is(function.name, FSVG_ANONYMOUS))
        FSVG_TRY(name_by_place(reader, &function));
    fsvg_frame_text text = {
        .name = function.name, .file = function.address, .line = function.start.line};
    FSVG_TRY(fsvg_reader_locate(reader, &text, position, located));
    if (is_mapped || function.name.len > LONGEST_MINIFIED_NAME ||
        function.start.column <= FURTHEST_WRITTEN_COLUMN)
        return FSVG_OK;
    FSVG_TRY(
        FSVG_EXTEND(&reader->scratch, reader->scripts->is_minified, (size_t)located->frame + 1));
    reader->scripts->is_minified.items[located->frame] = true;
    return FSVG_OK;
}

fsvg_status fsvg_report_minified(fsvg_reader *reader)
{
    const fsvg_profile *profile = reader->profile;
    fsvg_scripts *scripts = reader->scripts;
    if (!scripts || scripts->is_minified.len == 0)
        return FSVG_OK;
    fsvg_tree tree;
    uint32_t *innermost, heaviest = FSVG_ROOT; /* by stack: its last minified frame, or 0 */
    int64_t weight = 0;
    FSVG_TRY(FSVG_EXTEND(&reader->scratch, scripts->is_minified, profile->frames.list.len));
    FSVG_TRY(fsvg_tree_merged(profile, profile->metric, &reader->scratch, &tree));
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, innermost, tree.count));
    for (uint32_t node = 1; node < tree.count; node++) {
        uint32_t frame = tree.frame[node];
        innermost[node] = scripts->is_minified.items[frame] ? frame : innermost[tree.parent[node]];
        weight += innermost[node] ? tree.self[node] : 0;
        if (innermost[node] && (heaviest == FSVG_ROOT || tree.self[node] > tree.self[heaviest]))
            heaviest = node;
    }
    if (weight == 0 || weight < tree.total[FSVG_ROOT] / MINIFIED_PART)
        return FSVG_OK;
    fsvg_str file = base_name(fsvg_frame_describe(&profile->frames, innermost[heaviest]).file);
    return fsvg_reader_caveat(reader, "The names in %.*s look minified%s", FSVG_EXCERPT(file),
                              reader->options->symbols
                                  ? ", and --symbols has no source map that names them."
                                  : "; --symbols DIR takes the original ones from source maps.");
}
