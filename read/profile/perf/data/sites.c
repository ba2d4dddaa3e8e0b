#include "read/profile/perf/data/sites.h"

#include "read/profile/perf/places.h"
#include "read/symbols/elf.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/utsname.h>

static fsvg_status add_module(fsvg_perf_sites *sites, fsvg_image image, bool has_image)
{
    fsvg_perf_module added = {.image = image, .has_image = has_image, .image_id = FSVG_NONE};
    return FSVG_PUSH(sites->arena, sites->modules, added);
}

fsvg_status fsvg_perf_init_sites(fsvg_perf_sites *sites)
{
    fsvg_image kernel = {.kind = FSVG_IMAGE_KERNEL, .path = FSVG_STR(FSVG_PERF_KERNEL_MODULE)};
    FSVG_TRY(add_module(sites, (fsvg_image){0}, false));
    FSVG_TRY(add_module(sites, kernel, true));
    FSVG_TRY(add_module(sites, (fsvg_image){.path = FSVG_STR("[guest]")}, false));
    FSVG_TRY(FSVG_EXTEND(sites->arena, sites->list, FSVG_PERF_FIRST_ADDRESS_SITE));
    for (size_t i = 0; i < sites->recording->builds.len; i++)
        FSVG_TRY(fsvg_perf_note_build(sites, sites->recording->builds.items[i]));
    return FSVG_ALLOC(sites->arena, sites->recent, (size_t)1 << FSVG_PERF_RECENT_BITS);
}

fsvg_status fsvg_perf_note_build(fsvg_perf_sites *sites, fsvg_perf_build build)
{
    /* perf lists the kernel by the path of its image, where it found one. */
    if (fsvg_str_starts(fsvg_str_split_last(build.path, '/').after, "vmlinux"))
        build.path = FSVG_STR(FSVG_PERF_KERNEL_MODULE);
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(sites->arena, &sites->built_paths, build.path, &id));
    FSVG_TRY(FSVG_EXTEND(sites->arena, sites->build_ids, (size_t)id + 1));
    return fsvg_build_id_text(sites->arena, build.id, &sites->build_ids.items[id]);
}

fsvg_status fsvg_perf_note_kernel(fsvg_perf_sites *sites, const fsvg_perf_raw_mapping *raw)
{
    fsvg_perf_module *kernel = &sites->modules.items[FSVG_PERF_KERNEL];
    fsvg_str anchor = raw->path;
    if (!fsvg_str_drop_prefix(&anchor, FSVG_PERF_KERNEL_MODULE))
        return FSVG_OK;
    kernel->image.anchor_address = raw->offset;
    kernel->image.end_address = raw->start + raw->size;
    FSVG_TRY(fsvg_build_id_text(sites->arena, raw->build_id, &kernel->image.build_id));
    return fsvg_arena_copy(sites->arena, anchor, &kernel->image.anchor);
}

static bool is_anonymous(fsvg_str path)
{
    static const char *const starts[] = {"//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                         "/memfd:", "[heap]",    "[stack",         "[anon"};
    for (size_t i = 0; i < FSVG_COUNT(starts); i++)
        if (fsvg_str_starts(path, starts[i]))
            return true;
    return false;
}

static fsvg_status find_module(fsvg_perf_sites *sites, fsvg_image image, uint32_t *module)
{
    fsvg_arena *arena = sites->arena;
    const uint64_t numbers[] = {image.kind, image.inode, image.generation, image.build_id.len};
    fsvg_buffer key = {0};
    FSVG_TRY(fsvg_buffer_append(arena, &key, (fsvg_str){(const char *)numbers, sizeof numbers}));
    FSVG_TRY(fsvg_buffer_append(arena, &key, image.build_id));
    FSVG_TRY(fsvg_buffer_append(arena, &key, image.path));
    FSVG_TRY(fsvg_intern_add(arena, &sites->module_keys, fsvg_buffer_text(&key), module));
    FSVG_RELEASE(arena, key);
    *module += FSVG_PERF_GUEST + 1;
    if (*module < sites->modules.len)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_copy(arena, image.path, &image.path));
    FSVG_TRY(fsvg_build_id_text(arena, image.build_id, &image.build_id));
    return add_module(sites, image,
                      image.kind != FSVG_IMAGE_FILE || fsvg_str_starts(image.path, "/"));
}

fsvg_status fsvg_perf_describe_mapping(fsvg_perf_sites *sites, uint32_t pid,
                                       const fsvg_perf_raw_mapping *raw, fsvg_perf_mapping *mapping)
{
    *mapping = (fsvg_perf_mapping){raw->start, raw->start + raw->size, raw->offset - raw->start, 0};
    fsvg_image image = {.kind = FSVG_IMAGE_FILE,
                        .path = raw->path,
                        .build_id = raw->build_id,
                        .inode = raw->inode,
                        .generation = raw->generation};
    char map[sizeof "/tmp/perf-4294967295.map"];
    if (is_anonymous(raw->path)) {
        snprintf(map, sizeof map, "/tmp/perf-%" PRIu32 ".map", pid);
        image = (fsvg_image){.kind = FSVG_IMAGE_JIT, .path = fsvg_str_of(map)};
        mapping->shift = 0;
    } else if (fsvg_str_is(raw->path, "[vdso]")) {
        /* A 32-bit process has another, which perf lists under this name. */
        bool is_32_bit = raw->start <= UINT32_MAX;
        image.kind = is_32_bit ? FSVG_IMAGE_FILE : FSVG_IMAGE_VDSO;
        mapping->shift = -raw->start;
    }
    return find_module(sites, image, &mapping->module);
}

/* As fsvg_image wants it. A recording that was cut off, or an old pipe, lacks its host's name, so
 * only what can show by itself that it is this machine's is trusted. */
static int64_t recorded_at(const fsvg_perf_recording *recording, const fsvg_image *image)
{
    struct utsname system;
    bool has_proof =
        image->inode != 0 || image->kind == FSVG_IMAGE_KERNEL || image->kind == FSVG_IMAGE_JIT;
    if (recording->host.len > 0
            ? uname(&system) != 0 || !fsvg_str_is(recording->host, system.nodename)
            : !has_proof)
        return 0;
    int64_t written = fsvg_input_modified_at(recording->in);
    return written > 0 ? written : INT64_MAX;
}

/* This waits for a sample, as a pipe may give a build id after the mapping. */
static fsvg_status add_image(fsvg_perf_sites *sites, fsvg_perf_module *module)
{
    fsvg_image image = module->image;
    uint32_t built = fsvg_intern_find(&sites->built_paths, image.path);
    if (image.build_id.len == 0 && built != FSVG_NONE)
        image.build_id = sites->build_ids.items[built];
    fsvg_str_drop_suffix(&module->image.path, " (deleted)");
    image.path = module->image.path;
    image.recorded_at = recorded_at(sites->recording, &image);
    image.kernel_release = sites->recording->release;
    return fsvg_symbolizer_add(sites->symbolizer, &image, &module->image_id);
}

fsvg_status fsvg_perf_look_up_site(fsvg_perf_sites *sites, const fsvg_perf_space *space,
                                   uint64_t address, uint32_t *site)
{
    const fsvg_perf_mapping *mapping = fsvg_perf_find_mapping(space, address);
    fsvg_perf_site found = {.address = mapping ? address + mapping->shift : address,
                            .module = mapping ? mapping->module : FSVG_PERF_NO_MODULE};
    fsvg_perf_module *module = &sites->modules.items[found.module];
    if (!module->has_image && !sites->keeps_unmapped)
        found.address = 0;
    if (module->has_image && module->image_id == FSVG_NONE)
        FSVG_TRY(add_image(sites, module));
    if (sites->list.len >= FSVG_PERF_FIRST_PLACE - 1)
        return FSVG_ERR_MEMORY;
    *site = (uint32_t)sites->list.len;
    FSVG_TRY(fsvg_map_claim(sites->arena, &module->site_by_address, found.address, site));
    return *site < sites->list.len ? FSVG_OK : FSVG_PUSH(sites->arena, sites->list, found);
}

fsvg_status fsvg_perf_rule_at(fsvg_perf_sites *sites, uint32_t site, const fsvg_unwind_rule **rule)
{
    fsvg_perf_site *at = &sites->list.items[site];
    uint32_t image = sites->modules.items[at->module].image_id;
    if (!at->knows_rule && image != FSVG_NONE)
        FSVG_TRY(fsvg_symbolizer_rule(sites->symbolizer, image, at->address, &at->rule));
    at->knows_rule = true;
    *rule = at->rule;
    return FSVG_OK;
}
