#include "base/compress/brotli.h"

#include <brotli/decode.h>
#include <brotli/encode.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/library.h"

/* clang-format off */
#define FUNCTIONS(F) \
    F(BrotliEncoderCompressStream) F(BrotliEncoderCreateInstance) \
    F(BrotliEncoderIsFinished) F(BrotliEncoderSetParameter) F(BrotliEncoderTakeOutput)
#define DECODER_FUNCTIONS(F) \
    F(BrotliDecoderCreateInstance) F(BrotliDecoderDecompressStream) F(BrotliDecoderDestroyInstance) \
    F(BrotliDecoderGetErrorCode)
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

typedef struct decoder {
    struct {
        DECODER_FUNCTIONS(FSVG_FUNCTION_POINTER)
    } lib;
    BrotliDecoderState *state;
} decoder;

static fsvg_status load_decoder(decoder *d, fsvg_error *err)
{
    return fsvg_load_library(FSVG_BROTLI_DECODER_SONAME, "brotli",
                             DECODER_FUNCTIONS(FSVG_FUNCTION_NAME), &d->lib, err);
}

static void *open_brotli(const fsvg_codec *codec)
{
    (void)codec;
    fsvg_error ignored;
    decoder *d = calloc(1, sizeof *d);
    if (d && load_decoder(d, &ignored) == FSVG_OK)
        d->state = d->lib.BrotliDecoderCreateInstance(NULL, NULL, NULL);
    if (d && d->state)
        return d;
    free(d);
    return NULL;
}

static fsvg_codec_state step_brotli(void *opened, fsvg_codec_step *step)
{
    decoder *d = opened;
    const uint8_t *from = (const uint8_t *)step->from.ptr;
    uint8_t *to = (uint8_t *)step->to;
    size_t left = step->from.len, room = step->room;
    BrotliDecoderResult result =
        d->lib.BrotliDecoderDecompressStream(d->state, &left, &from, &room, &to, NULL);
    fsvg_codec_advance(step, step->from.len - left, step->room - room);
    if (result != BROTLI_DECODER_RESULT_ERROR)
        return result == BROTLI_DECODER_RESULT_SUCCESS ? FSVG_CODEC_TRAILER : FSVG_CODEC_MIDWAY;
    BrotliDecoderErrorCode code = d->lib.BrotliDecoderGetErrorCode(d->state);
    bool lacks_memory = code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
                        code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES;
    return lacks_memory ? FSVG_CODEC_NO_MEMORY : FSVG_CODEC_CORRUPT;
}

static void close_brotli(void *opened)
{
    decoder *d = opened;
    d->lib.BrotliDecoderDestroyInstance(d->state);
    free(d);
}

fsvg_status fsvg_brotli_codec(const fsvg_codec **codec, fsvg_error *err)
{
    static const fsvg_codec brotli = {"brotli", open_brotli, step_brotli, close_brotli};
    *codec = &brotli;
    return load_decoder(&(decoder){0}, err);
}
