/* The parts of the reader of Next.js builds. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_NEXT_PARTS_H
#define FSVG_READ_SIZE_FRAMEWORKS_NEXT_PARTS_H

#include "read/size/frameworks/app.h"

/* An `import()` that a loadable manifest lists. */
typedef struct fsvg_next_import {
    fsvg_ids files;
    bool is_client_only; /* `ssr: false` */
    bool is_never_named; /* by a page that rendered it, as with React.lazy */
} fsvg_next_import;

/* What the text of a chunk says. */
typedef struct fsvg_next_chunk {
    fsvg_strs modules;   /* the ids of the client components of a webpack entry */
    fsvg_ids components; /* the imports that it gives to React.lazy, or webpack's to next/dynamic */
} fsvg_next_chunk;

typedef struct fsvg_next {
    fsvg_app *app;
    FSVG_VEC(struct cJSON *) trees; /* to delete */
    fsvg_next_chunk *chunks;        /* by module */
    FSVG_VEC(fsvg_next_import) imports;
    fsvg_intern client_only; /* under Turbopack: the ids of such imports */
    fsvg_lookup entries;     /* "static/chunks/app/layout", to the address with its hash */
    fsvg_map named_sets; /* a file that names a lazy entry, to a checksum of the entry's files */
} fsvg_next;

/* `*tree` is an object, or NULL if the file is absent and not required. */
fsvg_status fsvg_next_read_json(fsvg_next *next, fsvg_str name, bool is_required,
                                const struct cJSON **tree);
/* Appends the files of a JSON list. */
fsvg_status fsvg_next_load_all(fsvg_next *next, fsvg_str from, const struct cJSON *files,
                               fsvg_ids *list);

/* Fills `chunks`, `entries`, and webpack's `imports`, which it links and makes lazy entries. */
fsvg_status fsvg_next_read_chunks(fsvg_next *next);
/* Appends to `imports` the next/dynamic components that Turbopack lists in a page's own folder. */
fsvg_status fsvg_next_read_components(fsvg_next *next, fsvg_str folder, fsvg_ids *imports);

/* Appends the client components and styles of an app-router page, such as "/(shop)/cart/page". */
fsvg_status fsvg_next_load_page(fsvg_next *next, fsvg_str from, fsvg_str page, fsvg_ids *list);

#endif
