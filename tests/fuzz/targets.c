#include "tests/fuzz/targets.h"

#include "read/formats.h"

static const fuzz_target others[] = {
    {"detection", "profiles/*/*", fuzz_profile},
    {"encoding", "seeds/*.encoded", fuzz_encoding},
    {"sidecar", "seeds/*.syms.json", fuzz_sidecar},
    {"minified", "seeds/*.map.json", fuzz_minified},
    {"frame-names", "seeds/frame-names.txt", fuzz_frame_names},

    {"size-json", "bundles/baseline-*.json", fuzz_sizes},
    {"size-esbuild", "bundles/esbuild/meta.json", fuzz_sizes},
    {"size-webpack", "bundles/webpack/stats.json", fuzz_sizes},
    {"size-vite", "bundles/vite/dist/.vite/manifest.json", fuzz_sizes},
    {"size-elf", "binaries/*.[oa]", fuzz_sizes},
    {"program", "binaries/*.elf", fuzz_program},
    {"linker-map", "binaries/*.map", fuzz_linker_map},
    {"size-archive", "archives/*", fuzz_sizes},
    {"size-wasm", "binaries/*.wasm", fuzz_sizes},
    {"size-sizes", "profiles/sizes/*", fuzz_sizes},
    {"symbol-scopes", "seeds/frame-names.txt", fuzz_symbol_scopes},
    {"page", "seeds/page.html", fuzz_page},
    {"next", "seeds/next-manifest.txt", fuzz_manifests},
    {"sveltekit", "seeds/sveltekit-manifest.txt", fuzz_manifests},
    {"nuxt", "seeds/nuxt-manifest.txt", fuzz_manifests},
    {"react-router", "seeds/react-router-manifest.txt", fuzz_manifests},
    {"astro", "seeds/astro-manifest.txt", fuzz_manifests},
    {"scanners", "bundles/vite/dist/assets/*s", fuzz_scanners},
    {"source-map", "seeds/*.map.json", fuzz_source_map},
    {"mapped-text", "bundles/esbuild/dist/js/chunk-*.js", fuzz_mapped_text},
    {"budgets", "seeds/budgets.txt", fuzz_budgets},

    {"history-blobs", "seeds/*.edits", fuzz_history_blobs},
    {"history-piece", "seeds/*.piece", fuzz_history_piece},

    {"arguments", "seeds/arguments-*.txt", fuzz_arguments},
    {"selection", "seeds/selection-*.txt", fuzz_selection},
    {"times", "seeds/times.txt", fuzz_times},
    {"nameattr", "seeds/nameattr.txt", fuzz_name_attributes},
    {"palette-map", "seeds/palette.map", fuzz_palette_map},
};

bool fuzz_target_at(size_t index, fuzz_target *target)
{
    for (const fsvg_format *const *format = fsvg_formats; *format; format++) {
        if (index-- == 0) {
            *target = (fuzz_target){(*format)->name, NULL, fuzz_profile};
            return true;
        }
    }
    if (index >= FSVG_COUNT(others))
        return false;
    *target = others[index];
    return true;
}
