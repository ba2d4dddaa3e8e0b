#include "tests/support/unit.h"

#include "history/query.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define START (1741046400 * FSVG_SECOND)

typedef struct scene {
    char path[64];
    fsvg_error err;
    fsvg_history history;
    uint64_t seed;
} scene;

static int make_file(void **state)
{
    scene *s = *state = calloc(1, sizeof *s);
    if (!s)
        return -1;
    snprintf(s->path, sizeof s->path, "/tmp/flamesvg-history-XXXXXX");
    s->seed = 7;
    return close(mkstemp(s->path));
}

static int remove_file(void **state)
{
    scene *s = *state;
    fsvg_history_close(&s->history);
    int result = unlink(s->path);
    free(s);
    return result;
}

static void reopen(scene *s, fsvg_access access)
{
    fsvg_history_close(&s->history);
    assert_ok(fsvg_history_open(&s->history, s->path, access, &s->err));
}

/* Chunk `i` is ten seconds after the one before, and weighs `i + 1` in one of three stacks. */
static void add_chunk(scene *s, int64_t i)
{
    char text[64];
    snprintf(text, sizeof text, "main;f%d %" PRId64 "\n", (int)(i % 3), i + 1);
    fsvg_profile profile = test_profile(text, NULL);
    fsvg_entry entry = {"s", .time = START + i * 10 * FSVG_SECOND};
    bool is_new;
    assert_ok(fsvg_history_add(&s->history, &entry, &profile, &is_new));
    assert_true(is_new);
    fsvg_profile_release(&profile);
}

/* Checks the sum of chunks [first, end) by arithmetic, and gives the pieces that it took. */
static uint64_t check_range(scene *s, int64_t first, int64_t end, int64_t oldest)
{
    fsvg_arena arena = {0};
    fsvg_query query = {
        "s", .period = {START + first * 10 * FSVG_SECOND, START + end * 10 * FSVG_SECOND}};
    uint64_t before = s->history.pieces_read;
    first = FSVG_MAX(first, oldest);
    assert_ok(fsvg_query_plan(&s->history, &query, &arena));
    assert_int_equal(query.streams.len, first < end);
    if (first < end) {
        fsvg_reading reading = {0};
        fsvg_profile profile;
        assert_ok(fsvg_query_read(&query, &reading, &profile));
        assert_int_equal(reading.profiles, end - first);
        assert_int_equal(fsvg_shown_metric(&profile)->sum,
                         end * (end + 1) / 2 - first * (first + 1) / 2);
        fsvg_profile_release(&profile);
    }
    fsvg_arena_free(&arena);
    return s->history.pieces_read - before;
}

enum {
    TWO_DAYS = 2 * 8640
};

/* Each edge of a range takes at most 11 chunks, 14 buckets of two minutes and 11 of half an hour,
 * and two days hold 8 of six hours. */
static void check_random_ranges(scene *s, int64_t oldest)
{
    reopen(s, FSVG_ACCESS_READ);
    assert_in_range(check_range(s, 0, TWO_DAYS, oldest), 1, 80);
    for (int i = 0; i < 200; i++) {
        int64_t first = (int64_t)test_random(&s->seed, TWO_DAYS);
        int64_t end = first + 1 + (int64_t)test_random(&s->seed, (uint64_t)(TWO_DAYS - first));
        assert_in_range(check_range(s, first, end, oldest), 0, 80);
    }
}

static void a_query_reads_few_pieces_whatever_the_order_of_arrival(void **state)
{
    scene *s = *state;
    /* 7919 is prime to the count, so this visits every chunk once. */
    for (int64_t i = 0; i < TWO_DAYS; i++) {
        if (i % (TWO_DAYS / 4) == 0)
            reopen(s, FSVG_ACCESS_CREATE);
        add_chunk(s, i * 7919 % TWO_DAYS);
        if ((i + 1) % (TWO_DAYS / 4) == 0)
            assert_ok(fsvg_history_commit(&s->history));
    }
    check_random_ranges(s, 0);

    reopen(s, FSVG_ACCESS_CHANGE);
    fsvg_pruning pruning = {.before = START + 1234 * (10 * FSVG_SECOND)};
    assert_ok(fsvg_history_prune(&s->history, &pruning, &(fsvg_warnings){0}));
    assert_int_equal(pruning.removed, 1234);
    check_random_ranges(s, 1234);
}

static void a_bucket_is_built_once_its_stream_has_passed_it(void **state)
{
    scene *s = *state;
    for (int64_t i = 0; i <= 24; i++) {
        reopen(s, FSVG_ACCESS_CREATE);
        add_chunk(s, i);
        assert_ok(fsvg_history_commit(&s->history));
    }
    reopen(s, FSVG_ACCESS_READ);
    assert_int_equal(check_range(s, 0, 25, 0), 3); /* twice two minutes, and a chunk */
}

static void what_is_not_committed_is_not_kept(void **state)
{
    scene *s = *state;
    reopen(s, FSVG_ACCESS_CREATE);
    add_chunk(s, 0);
    reopen(s, FSVG_ACCESS_READ);
    check_range(s, 0, 1, 1);
}

static void a_damaged_piece_is_refused_or_stays_in_bounds(void **state)
{
    (void)state;
    uint32_t samples[] = {0, 3, 200, 201};
    int64_t weights[] = {1, 10, 0, 7, 2, 20, 0, 0, 300, 3000, 0, INT64_MAX - 9, 1, 10, 0, 2};
    fsvg_piece piece = {{.profiles = 2}, 4, {samples, 4, 4}, {weights, 16, 16}, {0}};
    fsvg_piece copy = {.metric_count = 4};
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_piece_encode(&piece, &out);
    fsvg_str bytes;
    assert_ok(fsvg_output_text(&out, &bytes));
    assert_ok(fsvg_piece_decode(bytes, 202, &arena, &copy));
    assert_memory_equal(copy.samples.items, samples, sizeof samples);
    assert_memory_equal(copy.weights.items, weights, sizeof weights);
    assert_int_equal(fsvg_piece_decode(bytes, 201, &arena, &copy), FSVG_ERR_SYNTAX);

    fsvg_sum sum = {0};
    for (size_t i = 0; i < bytes.len * 8; i++) {
        assert_int_equal(fsvg_piece_decode(fsvg_str_head(bytes, i / 8), 202, &arena, &copy),
                         FSVG_ERR_SYNTAX);
        char *byte = &out.pending.items[i / 8];
        *byte = (char)(*byte ^ 1 << i % 8);
        if (fsvg_piece_decode(bytes, 202, &arena, &copy) == FSVG_OK) {
            assert_ok(fsvg_sum_start(&sum, 202, 4));
            assert_ok(fsvg_sum_add(&sum, &copy));
            assert_ok(fsvg_sum_finish(&sum));
        }
        *byte = (char)(*byte ^ 1 << i % 8);
    }
    fsvg_arena_free(&sum.arena);
    fsvg_arena_free(&arena);
}

#define with_file(test) cmocka_unit_test_setup_teardown(test, make_file, remove_file)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_file(a_query_reads_few_pieces_whatever_the_order_of_arrival),
        with_file(a_bucket_is_built_once_its_stream_has_passed_it),
        with_file(what_is_not_committed_is_not_kept),
        cmocka_unit_test(a_damaged_piece_is_refused_or_stays_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
