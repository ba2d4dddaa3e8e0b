#include "read/profile/sites.h"

/* A key is the name, the file, and then this. */
typedef struct key_tail {
    uint32_t name_len;
    fsvg_script_position start, running;
} key_tail;

fsvg_status fsvg_sites_add(fsvg_reader *reader, fsvg_sites *sites, uint32_t *site)
{
    fsvg_arena *arena = &reader->scratch;
    fsvg_buffer *key = &sites->name;
    key_tail tail = {(uint32_t)key->len, sites->start, sites->running};
    FSVG_TRY(fsvg_buffer_append(arena, key, fsvg_buffer_text(&sites->file)));
    FSVG_TRY(fsvg_buffer_append(arena, key, (fsvg_str){(const char *)&tail, sizeof tail}));
    return fsvg_intern_add(arena, &sites->keys, fsvg_buffer_text(key), site);
}

static fsvg_script_function describe(const fsvg_sites *sites, uint32_t site,
                                     fsvg_script_position *running)
{
    fsvg_str key = sites->keys.texts.items[site];
    key_tail tail;
    key.len -= sizeof tail;
    memcpy(&tail, key.ptr + key.len, sizeof tail);
    *running = tail.running;
    return (fsvg_script_function){fsvg_str_head(key, tail.name_len),
                                  fsvg_str_skip(key, tail.name_len), tail.start};
}

fsvg_status fsvg_sites_begin_like(fsvg_reader *reader, fsvg_sites *sites, uint32_t site)
{
    fsvg_sites_begin(sites);
    fsvg_script_function known = describe(sites, site, &sites->running);
    sites->start = known.start;
    FSVG_TRY(fsvg_buffer_append(&reader->scratch, &sites->name, known.name));
    return fsvg_buffer_append(&reader->scratch, &sites->file, known.address);
}

fsvg_str fsvg_site_name(const fsvg_sites *sites, uint32_t site)
{
    return describe(sites, site, &(fsvg_script_position){0}).name;
}

fsvg_status fsvg_sites_enter(fsvg_reader *reader, fsvg_sites *sites, uint32_t site,
                             fsvg_sample *sample)
{
    if (site >= sites->located.len)
        FSVG_TRY(FSVG_EXTEND(&reader->scratch, sites->located, sites->keys.texts.len));
    fsvg_located *located = &sites->located.items[site];
    if (located->frame == 0) {
        fsvg_script_position running;
        fsvg_script_function function = describe(sites, site, &running);
        FSVG_TRY(fsvg_locate_in_script(reader, function, running, located));
        if (running.line == 0)
            located->location = 0;
    }
    return fsvg_reader_enter(reader, *located, sample);
}
