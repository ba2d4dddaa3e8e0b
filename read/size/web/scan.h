/* What a script or a stylesheet asks for, found by reading its tokens; nothing is run. */
#ifndef FSVG_READ_SIZE_WEB_SCAN_H
#define FSVG_READ_SIZE_WEB_SCAN_H

#include "base/arena.h"

typedef enum fsvg_reference_kind {
    FSVG_REFERENCE_LOAD,    /* a tag or an `@import` */
    FSVG_REFERENCE_LATER,   /* a tag that a browser need not follow at start */
    FSVG_REFERENCE_IMPORT,  /* a static `import` or `export ... from` */
    FSVG_REFERENCE_DYNAMIC, /* `import("...")` */
    FSVG_REFERENCE_PREFIX,  /* the fixed start of a dynamic import whose name is computed */
    FSVG_REFERENCE_MENTION, /* any other string that names a script, stylesheet or wasm file */
    FSVG_REFERENCE_NEEDED,  /* such a string in a server component's payload, loaded at start */
    FSVG_REFERENCE_RESOLVE, /* a name to look up in the import map, as `import.meta.resolve` does */
    FSVG_REFERENCE_PRELOAD, /* a stylesheet that Vite loads with the dynamic import before it */
    FSVG_REFERENCE_ASSET,   /* an image or a font */
} fsvg_reference_kind;

typedef struct fsvg_reference {
    fsvg_reference_kind kind;
    fsvg_str url;
    size_t offset;   /* in a script's text */
    uint32_t module; /* where it leads, once a site is linked; else FSVG_NONE */
} fsvg_reference;

typedef FSVG_VEC(fsvg_reference) fsvg_references;

/* Each appends to `found`, copying the addresses into `arena`. */
fsvg_status fsvg_scan_script(fsvg_str text, fsvg_arena *arena, fsvg_references *found);
fsvg_status fsvg_scan_style(fsvg_str text, fsvg_arena *arena, fsvg_references *found);
fsvg_status fsvg_add_reference(fsvg_arena *arena, fsvg_references *found, fsvg_reference_kind kind,
                               fsvg_str url);

/* A `sourceMappingURL` comment with nothing but comments after it. Both are slices of the text,
 * and empty when there is none. */
typedef struct fsvg_map_comment {
    fsvg_str whole, url;
} fsvg_map_comment;

fsvg_map_comment fsvg_find_map_comment(fsvg_str text);

#endif
