/* A built script and its map, as --symbols reads them for a profile. */
#include "read/symbols/minified.h"
#include "tests/fuzz/support.h"
#include "tests/fuzz/targets.h"

static void look_everywhere(const fsvg_built_script *script, fsvg_arena *arena)
{
    const fsvg_originals *originals = &script->originals;
    for (size_t i = 0; i < FSVG_MIN(originals->mappings.len, 200); i++) {
        fsvg_mapping at = originals->mappings.items[i];
        FUZZ_REQUIRE(at.source == FSVG_NONE || at.source < originals->sources.len);
        const fsvg_mapping *found = fsvg_find_mapping(originals, at.line, at.column);
        FUZZ_REQUIRE(!found || found->column == at.column);
        found = fsvg_find_line_mapping(originals, at.line);
        FUZZ_REQUIRE(!found || found->line == at.line);
        fsvg_str name = fsvg_str_of(i % 2 ? "a" : "f.g");
        if (fsvg_may_start_function(script, at.line, at.column + 1))
            FUZZ_REQUIRE(fsvg_restore_name(script, at.line, at.column + 1, arena, &name) ==
                         FSVG_OK);
    }
}

void fuzz_minified(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_arena arena = {0};
    fsvg_error err = {{0}};
    fsvg_file_finder finder = {.arena = &arena, .warnings = &(fsvg_warnings){0}};
    fsvg_built_script script;
    fuzz_file(&arena, "built.js", FSVG_STR("class a{constructor(){}};f.g=a=>'é😀';\r\na(\xff"));
    fuzz_file(&arena, "built.js.map", bytes);
    FUZZ_REQUIRE(fsvg_folder_open(fuzz_folder(), &arena, &finder.folder, &err) == FSVG_OK);
    if (fuzz_succeeded(fsvg_load_built_script(&finder, FSVG_STR("/built.js"), &script, &err), &err))
        look_everywhere(&script, &arena);
    fsvg_arena_free(&arena);
}
