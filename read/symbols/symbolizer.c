#include "read/symbols/symbolizer.h"

#include "base/intern.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "model/quantity.h"
#include "read/symbols/object.h"
#include "read/symbols/symbol_lists.h"

#include <stdlib.h>

enum {
    MOST_EXPLAINED = 4
};

/* Each has its own memory and error, so that several can be read at once. */
typedef struct loaded_image {
    fsvg_image image;
    fsvg_arena arena;
    bool is_located;
    fsvg_object object;
    fsvg_list_outcome list;
    fsvg_map rule_by_address;
    FSVG_VEC(const fsvg_unwind_rule *) rules;
} loaded_image;

struct fsvg_symbolizer {
    fsvg_arena arena;
    fsvg_locator locator;
    size_t jobs;
    fsvg_intern keys;
    FSVG_VEC(loaded_image *) images;
};

fsvg_status fsvg_symbolizer_new(const char *folder, size_t jobs, fsvg_error *err,
                                fsvg_symbolizer **symbolizer)
{
    fsvg_symbolizer *made = *symbolizer = calloc(1, sizeof *made);
    if (!made)
        return FSVG_ERR_MEMORY;
    made->locator = (fsvg_locator){.arena = &made->arena, .folder = folder, .err = err};
    made->jobs = jobs;
    return FSVG_OK;
}

void fsvg_symbolizer_free(fsvg_symbolizer *symbolizer)
{
    if (!symbolizer)
        return;
    for (size_t i = 0; i < symbolizer->images.len; i++) {
        fsvg_object_close(&symbolizer->images.items[i]->object);
        fsvg_arena_free(&symbolizer->images.items[i]->arena);
    }
    fsvg_arena_free(&symbolizer->arena);
    free(symbolizer);
}

static fsvg_status copy_image(fsvg_arena *arena, const fsvg_image *image, fsvg_image *copy)
{
    *copy = *image;
    FSVG_TRY(fsvg_arena_copy(arena, image->path, &copy->path));
    FSVG_TRY(fsvg_arena_copy(arena, image->build_id, &copy->build_id));
    FSVG_TRY(fsvg_arena_copy(arena, image->kernel_release, &copy->kernel_release));
    return fsvg_arena_copy(arena, image->anchor, &copy->anchor);
}

fsvg_status fsvg_symbolizer_add(fsvg_symbolizer *symbolizer, const fsvg_image *image, uint32_t *id)
{
    fsvg_arena *arena = &symbolizer->arena;
    fsvg_buffer key = {0};
    FSVG_TRY(FSVG_PUSH(arena, key, (char)image->kind));
    FSVG_TRY(fsvg_buffer_append(arena, &key, image->build_id));
    FSVG_TRY(FSVG_PUSH(arena, key, '\0'));
    FSVG_TRY(fsvg_buffer_append(arena, &key, image->path));
    FSVG_TRY(fsvg_intern_add(arena, &symbolizer->keys, fsvg_buffer_text(&key), id));
    FSVG_RELEASE(arena, key);
    if (*id < symbolizer->images.len)
        return FSVG_OK;
    loaded_image *added;
    FSVG_TRY(FSVG_ALLOC(arena, added, 1));
    added->object = (fsvg_object){.arena = &added->arena, .kind = image->kind};
    FSVG_TRY(copy_image(arena, image, &added->image));
    return FSVG_PUSH(arena, symbolizer->images, added);
}

static bool is_listed(const loaded_image *image)
{
    return image->image.kind == FSVG_IMAGE_KERNEL || image->image.kind == FSVG_IMAGE_JIT;
}

static fsvg_status locate(fsvg_symbolizer *symbolizer, loaded_image *image)
{
    if (image->is_located || is_listed(image))
        return FSVG_OK;
    image->is_located = true;
    return fsvg_locate_image(&symbolizer->locator, &image->image, &image->object.files);
}

fsvg_status fsvg_symbolizer_rule(fsvg_symbolizer *symbolizer, uint32_t image, uint64_t address,
                                 const fsvg_unwind_rule **rule)
{
    loaded_image *loaded = symbolizer->images.items[image];
    uint32_t known = fsvg_map_get(&loaded->rule_by_address, address);
    *rule = known == FSVG_NONE ? NULL : loaded->rules.items[known];
    if (known != FSVG_NONE || is_listed(loaded))
        return FSVG_OK;
    FSVG_TRY(locate(symbolizer, loaded));
    loaded->object.err = symbolizer->locator.err;
    FSVG_TRY(fsvg_object_rule_at(&loaded->object, address, rule));
    FSVG_TRY(FSVG_PUSH(&loaded->arena, loaded->rules, *rule));
    return fsvg_map_set(&loaded->arena, &loaded->rule_by_address, address,
                        (uint32_t)loaded->rules.len - 1);
}

/* The addresses of one image. */
typedef struct task {
    loaded_image *image;
    const char *folder;
    fsvg_code_address *addresses;
    const uint32_t *order;
    size_t count;
    bool wants_source;
    fsvg_status status;
    fsvg_error err;
} task;

static fsvg_status name_from_list(task *t)
{
    loaded_image *image = t->image;
    uint64_t *addresses;
    fsvg_wanted_names wanted = {.count = t->count};
    FSVG_TRY(FSVG_ALLOC(&image->arena, addresses, t->count));
    FSVG_TRY(FSVG_ALLOC(&image->arena, wanted.names, t->count));
    FSVG_TRY(FSVG_ALLOC(&image->arena, wanted.offsets, t->count));
    for (size_t i = 0; i < t->count; i++)
        addresses[i] = t->addresses[t->order[i]].address;
    wanted.addresses = addresses;
    fsvg_locator locator = {.arena = &image->arena, .folder = t->folder, .err = &t->err};
    FSVG_TRY(image->image.kind == FSVG_IMAGE_KERNEL
                 ? fsvg_name_kernel_code(&locator, &image->image, &wanted, &image->list)
                 : fsvg_name_jit_code(&locator, &image->image, &wanted, &image->list));
    for (size_t i = 0; i < t->count; i++) {
        fsvg_code_address *answer = &t->addresses[t->order[i]];
        answer->frames = &wanted.names[i];
        answer->frame_count = wanted.names[i].name.len > 0;
        answer->offset = (uint32_t)wanted.offsets[i];
    }
    return FSVG_OK;
}

static fsvg_status name_from_object(task *t)
{
    fsvg_object *object = &t->image->object;
    object->err = &t->err;
    fsvg_source_frames frames = {0};
    for (size_t i = 0; i < t->count; i++) {
        fsvg_code_address *answer = &t->addresses[t->order[i]];
        fsvg_source_frame *kept;
        uint64_t offset;
        frames.len = 0;
        FSVG_TRY(fsvg_object_frames_at(object, answer->address, t->wants_source, &frames, &offset));
        FSVG_TRY(FSVG_ALLOC(object->arena, kept, frames.len));
        answer->frames = frames.len ? memcpy(kept, frames.items, frames.len * sizeof *kept) : NULL;
        answer->frame_count = (uint32_t)frames.len;
        answer->offset = (uint32_t)offset;
    }
    FSVG_RELEASE(object->arena, frames);
    return FSVG_OK;
}

static void run_task(void *context, size_t index)
{
    task *t = (task *)context + index;
    t->status = is_listed(t->image) ? name_from_list(t) : name_from_object(t);
}

static int by_image_and_address(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_code_address *addresses = context;
    return addresses[a].image != addresses[b].image
               ? FSVG_COMPARE(addresses[a].image, addresses[b].image)
               : FSVG_COMPARE(addresses[a].address, addresses[b].address);
}

static fsvg_status name_all(fsvg_symbolizer *symbolizer, task like, fsvg_arena *scratch)
{
    size_t count = like.count;
    uint32_t *order;
    FSVG_TRY(FSVG_ALLOC(scratch, order, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, count, by_image_and_address, like.addresses));
    FSVG_VEC(task) tasks = {0};
    for (size_t i = 0; i < count; i += like.count) {
        uint32_t image = like.addresses[order[i]].image;
        like.image = symbolizer->images.items[image];
        like.order = order + i;
        for (like.count = 1;
             i + like.count < count && like.addresses[order[i + like.count]].image == image;)
            like.count++;
        FSVG_TRY(locate(symbolizer, like.image));
        FSVG_TRY(FSVG_PUSH(scratch, tasks, like));
    }
    fsvg_run_parallel(symbolizer->jobs, tasks.len, run_task, tasks.items);
    for (size_t i = 0; i < tasks.len; i++) {
        if (tasks.items[i].status != FSVG_OK) {
            *symbolizer->locator.err = tasks.items[i].err;
            return tasks.items[i].status;
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_symbolizer_name(fsvg_symbolizer *symbolizer, fsvg_code_address *addresses,
                                 size_t count, bool wants_source)
{
    fsvg_arena scratch = {0};
    task like = {.folder = symbolizer->locator.folder,
                 .addresses = addresses,
                 .count = count,
                 .wants_source = wants_source};
    fsvg_status status = name_all(symbolizer, like, &scratch);
    fsvg_arena_free(&scratch);
    return status;
}

/* The file that was refused for being another build, if no other was found; or NULL. */
static const char *other_build(const fsvg_symbolizer *symbolizer, uint32_t image)
{
    const fsvg_image_files *files = &symbolizer->images.items[image]->object.files;
    return files->symbols ? NULL : files->other_build;
}

/* Completes "libfoo.so (in 12% of samples) ...". */
static const char *cause_and_remedy(const loaded_image *image)
{
    const fsvg_image_files *files = &image->object.files;
    if (image->image.kind == FSVG_IMAGE_JIT && image->list == FSVG_LIST_MISSING)
        return "was not found: have the runtime write it (node --perf-basic-prof, python -X perf, "
               "java -XX:+DumpPerfMapAtExit), or put it under --symbols";
    if (image->image.kind == FSVG_IMAGE_JIT)
        return "does not cover all of the compiled code";
    if (image->image.kind == FSVG_IMAGE_KERNEL && image->list == FSVG_LIST_HIDDEN)
        return "hides its addresses: run as root, or set kernel.kptr_restrict=0 with sysctl";
    if (image->image.kind == FSVG_IMAGE_KERNEL)
        return "is not what runs here now: put a copy of its /proc/kallsyms under --symbols";
#ifndef FSVG_HAVE_ELF
    (void)files;
    return "cannot be read: this flamesvg was built without libelf";
#else
    if (!files->symbols && files->other_build)
        return "was rebuilt after the recording: record again, or put that build under --symbols";
    if (!files->symbols)
        return "was not found: put it under --symbols";
    return fsvg_elf_layout_of(files->symbols)->is_stripped
               ? "is stripped: install its debug package, or put its debug file under --symbols"
               : "has code that no symbol covers";
#endif
}

static int by_weight(const void *context, uint32_t a, uint32_t b)
{
    const int64_t *weights = context;
    return FSVG_COMPARE(weights[b], weights[a]);
}

fsvg_status fsvg_symbolizer_explain(fsvg_symbolizer *symbolizer, const int64_t *unnamed,
                                    int64_t total, fsvg_str *text)
{
    fsvg_arena *arena = &symbolizer->arena;
    fsvg_ids order = {0};
    for (uint32_t i = 0; i < symbolizer->images.len; i++)
        if (unnamed[i] > (other_build(symbolizer, i) ? 0 : total / 100))
            FSVG_TRY(FSVG_PUSH(arena, order, i));
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, by_weight, unnamed));
    *text = order.len > 0 ? FSVG_STR("Some frames have no names.") : FSVG_STR("");
    for (size_t i = 0; i < FSVG_MIN(order.len, MOST_EXPLAINED); i++) {
        const loaded_image *image = symbolizer->images.items[order.items[i]];
        fsvg_str name = image->image.kind == FSVG_IMAGE_KERNEL
                            ? FSVG_STR("The kernel")
                            : fsvg_str_split_last(image->image.path, '/').after;
        FSVG_TRY(fsvg_arena_print(
            arena, text, "%s %.*s (in %s%% of samples) %s.", text->ptr, FSVG_EXCERPT(name),
            fsvg_percent_text(unnamed[order.items[i]], total, 1).text, cause_and_remedy(image)));
    }
    if (order.len <= MOST_EXPLAINED)
        return FSVG_OK;
    return fsvg_arena_print(arena, text, "%s %zu more modules lack names.", text->ptr,
                            order.len - MOST_EXPLAINED);
}
