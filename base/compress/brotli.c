#include "base/compress/brotli.h"

#include <brotli/encode.h>
#include <setjmp.h>

#include "base/library.h"

/* clang-format off */
#define FUNCTIONS(F) \
    F(BrotliEncoderCompressStream) F(BrotliEncoderCreateInstance) \
    F(BrotliEncoderIsFinished) F(BrotliEncoderSetParameter) F(BrotliEncoderTakeOutput)
/* clang-format on */

/* brotli's encoder exits the process when an allocation fails, so ours never returns a failure. */
typedef struct brotli_memory {
    fsvg_arena arena;
    jmp_buf way_out;
} brotli_memory;

static void *brotli_take(void *context, size_t size)
{
    brotli_memory *memory = context;
    fsvg_buffer block = {0};
    if (FSVG_RESERVE(&memory->arena, block, size) != FSVG_OK)
        longjmp(memory->way_out, 1);
    return block.items;
}

static void brotli_give_back(void *context, void *block)
{
    fsvg_vec_release(&((brotli_memory *)context)->arena, block);
}

/* The encoder goes with the arena. */
static fsvg_status count_brotli(brotli_memory *memory, fsvg_str bytes, size_t *size,
                                fsvg_error *err)
{
    struct {
        FUNCTIONS(FSVG_FUNCTION_POINTER)
    } lib;
    FSVG_TRY(
        fsvg_load_library(FSVG_BROTLI_SONAME, "brotli", FUNCTIONS(FSVG_FUNCTION_NAME), &lib, err));
    if (setjmp(memory->way_out) != 0)
        return FSVG_ERR_MEMORY;
    BrotliEncoderState *encoder =
        lib.BrotliEncoderCreateInstance(brotli_take, brotli_give_back, memory);
    lib.BrotliEncoderSetParameter(encoder, BROTLI_PARAM_QUALITY, BROTLI_MAX_QUALITY);
    lib.BrotliEncoderSetParameter(encoder, BROTLI_PARAM_SIZE_HINT, (uint32_t)bytes.len);
    const uint8_t *next = (const uint8_t *)bytes.ptr;
    for (size_t left = bytes.len; !lib.BrotliEncoderIsFinished(encoder);) {
        size_t room = 0, made = 0;
        if (!lib.BrotliEncoderCompressStream(encoder, BROTLI_OPERATION_FINISH, &left, &next, &room,
                                             NULL, NULL))
            return FSVG_ERR_MEMORY;
        lib.BrotliEncoderTakeOutput(encoder, &made);
        *size += made;
    }
    return FSVG_OK;
}

fsvg_status fsvg_brotli_size(fsvg_str bytes, size_t *size, fsvg_error *err)
{
    brotli_memory memory = {0};
    *size = 0;
    fsvg_status status = count_brotli(&memory, bytes, size, err);
    fsvg_arena_free(&memory.arena);
    return status;
}
