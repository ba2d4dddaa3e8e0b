/* Compressed sizes of sources, against zlib's own gzip files. */
#include "analyze/size/gzip.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    SOURCES = 12,
    HEADERS = SOURCES
};

static int64_t gzip_size(fsvg_arena *arena, fsvg_str bytes)
{
    z_stream stream = {.next_in = (const Bytef *)bytes.ptr, .avail_in = (uInt)bytes.len};
    assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, bytes.len);
    assert_ok(FSVG_ALLOC(arena, stream.next_out, stream.avail_out));
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (int64_t)stream.total_out;
}

typedef struct sample {
    fsvg_arena arena;
    fsvg_module module;
    fsvg_buffer text;
    fsvg_packed_runs packed;
} sample;

static void begin(sample *s)
{
    *s = (sample){0};
    for (size_t i = 0; i <= SOURCES; i++)
        assert_ok(fsvg_module_add_source(&s->arena, &s->module, FSVG_STR("source"), FSVG_NONE));
}

/* Words of a vocabulary that all sources share, or bytes that do not compress. */
static void add(sample *s, uint32_t source, size_t length, bool is_noise, uint64_t *seed)
{
    size_t end = s->text.len + length;
    while (s->text.len < end) {
        uint64_t word = is_noise ? test_random(seed, UINT32_MAX) : test_random(seed, 500);
        for (int i = 0; i < 6 && s->text.len < end; i++) {
            uint64_t byte = is_noise ? test_random(&word, 256) : 'a' + test_random(&word, 26);
            assert_ok(FSVG_PUSH(&s->arena, s->text, (char)byte));
        }
    }
    assert_ok(fsvg_module_add_run(&s->arena, &s->module, source, length));
}

static void weigh(sample *s)
{
    fsvg_str text = fsvg_buffer_text(&s->text);
    assert_ok(fsvg_weigh_gzip(text, &s->module, HEADERS, &s->arena, &s->packed));
    assert_int_equal(s->module.size.in[FSVG_SIZE_GZIP], gzip_size(&s->arena, text));
}

static int64_t gzip_of(const sample *s, uint32_t source)
{
    return s->module.sources.items[source].size.in[FSVG_SIZE_GZIP];
}

static void sources_add_up_to_the_real_file(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 40; round++) {
        sample s;
        begin(&s);
        for (uint64_t run = 0; run < round; run++) {
            size_t length = test_random(&seed, run % 3 == 0 ? 20000 : 4);
            add(&s, (uint32_t)test_random(&seed, SOURCES), length, round % 4 == 0, &seed);
        }
        weigh(&s);
        /* Noise is stored as it is, so there each source costs what it holds. */
        for (uint32_t i = 0; round % 4 == 0 && i < SOURCES; i++)
            assert_true(llabs(gzip_of(&s, i) - s.module.sources.items[i].size.in[FSVG_SIZE_RAW]) <=
                        8);
        assert_in_range(gzip_of(&s, HEADERS), 18, 20 + s.text.len / 100 + 100);
        fsvg_arena_free(&s.arena);
    }
}

static void savings_are_close_in_a_large_file(void **state)
{
    (void)state;
    uint64_t seed = 2;
    sample s;
    begin(&s);
    for (uint32_t i = 0; i < SOURCES; i++)
        add(&s, i, 5000 + test_random(&seed, 80000), false, &seed);
    weigh(&s);
    fsvg_str text = fsvg_buffer_text(&s.text);
    for (uint32_t i = 0; i < SOURCES; i++) {
        fsvg_buffer cut = {0};
        size_t start = i > 0 ? s.module.runs.items[i - 1].end : 0;
        assert_ok(fsvg_buffer_append(&s.arena, &cut, fsvg_str_head(text, start)));
        assert_ok(
            fsvg_buffer_append(&s.arena, &cut, fsvg_str_skip(text, s.module.runs.items[i].end)));
        int64_t real =
            s.module.size.in[FSVG_SIZE_GZIP] - gzip_size(&s.arena, fsvg_buffer_text(&cut));
        int64_t estimate;
        assert_ok(fsvg_estimate_saving(text, &s.packed, i, &estimate));
        assert_in_range(estimate, real - real / 20, real + real / 20);
    }
    fsvg_arena_free(&s.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sources_add_up_to_the_real_file),
        cmocka_unit_test(savings_are_close_in_a_large_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
