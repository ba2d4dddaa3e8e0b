#include "tests/support/unit.h"

#include "base/varint.h"
#include "model/encoding.h"

static fsvg_str encode(fsvg_arena *arena, const fsvg_profile *profile)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_profile_encode(profile, &out);
    fsvg_str bytes;
    assert_ok(fsvg_output_text(&out, &bytes));
    return bytes;
}

static fsvg_status decode(fsvg_str bytes, fsvg_profile *profile, fsvg_error *err)
{
    assert_ok(fsvg_profile_init(profile));
    return fsvg_profile_decode(bytes, "in", profile, NULL, err);
}

static void varints_read_as(void **state)
{
    (void)state;
    static const struct {
        const char *name, *bytes;
        bool is_valid;
        uint64_t value;
    } cases[] = {
        {"one byte", "\x7f", true, 127},
        {"two bytes", "\xac\x02", true, 300},
        {"the largest", "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", true, UINT64_MAX},
        {"past 64 bits", "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", false, 0},
        {"cut short", "\xac", false, 0},
        {"nothing", "", false, 0},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_str rest = fsvg_str_of(cases[i].bytes);
        uint64_t value = 0;
        if (fsvg_take_varint(&rest, &value) != cases[i].is_valid || value != cases[i].value)
            fail_msg("%s", cases[i].name);
        char bytes[FSVG_MAX_VARINT_SIZE + 1] = {0};
        fsvg_varint_encode(value, bytes);
        if (cases[i].is_valid)
            test_expect_text(cases[i].name, bytes, cases[i].bytes);
    }
    assert_int_equal(fsvg_zigzag(-2), 3);
    assert_true(fsvg_unzigzag(fsvg_zigzag(INT64_MIN)) == INT64_MIN);
}

/* Written out from the layout in encoding.h. Stored reports depend on it staying readable. */
static const char version_1[] = "FSVG\1"
                                "\0\0\0\0\0\0\0" /* facts */
                                "\1\2in\0"       /* sources, notes */
                                "\2\1\1ab"       /* strings */
                                "\2\2\2\0\0\0\0\0\0\0\0\0\0"
                                "\3\0\0\2\1\2\2" /* stacks: a, a;b, b */
                                "\0"             /* labels */
                                "\2\4\2\0\0"     /* samples */
                                "\0"             /* events */
                                "\1\1n\1u\0\1\0\2\xac\2\5\0";

static void the_first_version_stays_readable(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_profile profile;
    fsvg_error err;
    fsvg_str bytes = {version_1, sizeof version_1 - 1};
    assert_ok(decode(bytes, &profile, &err));
    assert_string_equal(test_folded(&arena, &profile), "a;b 30\nb 0.5\n");
    assert_int_equal(profile.metrics.items[0].meaning.method, FSVG_METHOD_UNKNOWN);
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
}

static fsvg_str random_word(uint64_t *seed)
{
    static const char letters[] = "ab\0c\xff;d";
    size_t start = test_random(seed, 5);
    return (fsvg_str){letters + start, test_random(seed, 3)};
}

static void add_random_sample(fsvg_profile *profile, uint64_t *seed)
{
    fsvg_sample sample = {.side = test_random(seed, 8) ? FSVG_AFTER : FSVG_BEFORE};
    for (size_t depth = test_random(seed, 4); depth > 0; depth--) {
        fsvg_frame_text text = {.name = random_word(seed)};
        text.file = random_word(seed);
        text.module = random_word(seed);
        text.detail = random_word(seed);
        text.kind = (fsvg_frame_kind)test_random(seed, 2);
        text.line = (uint32_t)test_random(seed, 1000);
        uint32_t frame;
        assert_ok(fsvg_profile_frame(profile, &text, &frame));
        assert_ok(fsvg_profile_push(profile, frame, &sample.stack));
        if (test_random(seed, 2))
            continue;
        fsvg_location location = {.frame = frame, .line = (uint32_t)test_random(seed, 3)};
        location.is_inlined = (uint32_t)test_random(seed, 2);
        profile->frames.list.items[frame].was_inlined |= location.is_inlined;
        location.file = profile->frames.list.items[frame].detail;
        uint32_t id;
        assert_ok(fsvg_lines_add(&profile->arena, &profile->lines, location, &id));
        assert_ok(fsvg_profile_push_line(profile, id, &sample.lines));
    }
    for (size_t count = test_random(seed, 3); count > 0; count--) {
        fsvg_str key = random_word(seed);
        assert_ok(fsvg_profile_label(profile, key, random_word(seed), &sample.labels));
    }
    static const int64_t times[] = {FSVG_NO_TIME, INT64_MIN + 1, -5, 0, 7, INT64_MAX};
    fsvg_weight weight = {.metric = (uint32_t)test_random(seed, 2)};
    weight.amount.digits = (int64_t)test_random(seed, 1u << 30);
    weight.amount.scale = (int)test_random(seed, 4);
    assert_ok(fsvg_profile_record(profile, sample, times[test_random(seed, FSVG_COUNT(times))],
                                  &weight, 1));
}

static fsvg_profile random_profile(uint64_t seed, size_t samples)
{
    fsvg_profile profile;
    assert_ok(fsvg_profile_init(&profile));
    assert_ok(fsvg_profile_metric(&profile, FSVG_STR("cpu"), FSVG_STR("ms"), &profile.metric));
    assert_ok(fsvg_profile_metric(&profile, FSVG_STR("live"), FSVG_STR("bytes"), &profile.metric));
    fsvg_profile_define(&profile, 1, fsvg_sampled(FSVG_RESOURCE_LIVE, 0.25));
    profile.timing = (fsvg_timing)test_random(&seed, 4);
    profile.recorded_at = test_random(&seed, 2) ? FSVG_NO_TIME : 1741046400123456789;
    profile.duration = 10;
    profile.truncated_samples = 3;
    assert_ok(fsvg_profile_note(&profile, "Estimated."));
    for (size_t i = 0; i < samples; i++)
        add_random_sample(&profile, &seed);
    return profile;
}

#define assert_same_items(a, b)                                                                    \
    do {                                                                                           \
        assert_int_equal((a).len, (b).len);                                                        \
        assert_memory_equal((a).items, (b).items, (a).len * sizeof *(a).items);                    \
    } while (0)

static void assert_same_metrics(const fsvg_profile *a, const fsvg_profile *b)
{
    assert_int_equal(a->metrics.len, b->metrics.len);
    for (size_t i = 0; i < a->metrics.len; i++) {
        const fsvg_metric *one = &a->metrics.items[i], *other = &b->metrics.items[i];
        assert_string_equal(one->unit, other->unit);
        assert_true(one->sum == other->sum && one->scale == other->scale &&
                    one->is_gauge == other->is_gauge);
        assert_memory_equal(&one->meaning, &other->meaning, sizeof one->meaning);
        assert_same_items(one->by_sample, other->by_sample);
        assert_same_items(one->by_event, other->by_event);
    }
}

static void every_field_survives(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        fsvg_arena arena = {0};
        fsvg_profile profile = random_profile(seed, seed * 3), copy;
        fsvg_error err;
        fsvg_str bytes = encode(&arena, &profile);
        assert_ok(decode(bytes, &copy, &err));
        assert_same_items(profile.frames.list, copy.frames.list);
        assert_same_items(profile.stacks.parent, copy.stacks.parent);
        assert_same_items(profile.stacks.frame, copy.stacks.frame);
        assert_same_items(profile.lines.paths.frame, copy.lines.paths.frame);
        assert_same_items(profile.samples, copy.samples);
        assert_same_metrics(&profile, &copy);
        assert_int_equal(profile.events.len, copy.events.len);
        for (size_t i = 0; i < profile.events.len; i++)
            assert_true(profile.events.items[i].time == copy.events.items[i].time &&
                        profile.events.items[i].sample == copy.events.items[i].sample);
        assert_true(copy.recorded_at == profile.recorded_at && copy.timing == profile.timing &&
                    copy.is_diff == profile.is_diff && copy.metric == 1 && copy.duration == 10 &&
                    copy.truncated_samples == 3);
        assert_string_equal(copy.notes.items[0].ptr, "Estimated.");
        assert_true(fsvg_str_equal(encode(&arena, &copy), bytes));
        fsvg_profile_release(&profile);
        fsvg_profile_release(&copy);
        fsvg_arena_free(&arena);
    }
}

static void strangers_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *name, *bytes, *want;
    } cases[] = {
        {"a newer version", "FSVG\3",
         "in: the profile was stored by a newer flamesvg (version 3 of the encoding; this one "
         "reads up to 2); upgrade to read it"},
        {"another format", "a;b 1", "in: the data is not a flamesvg profile"},
        {"only a header", "FSVG\1",
         "in: the stored profile is damaged: its facts are invalid near byte 5"},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++) {
        fsvg_profile profile;
        fsvg_error err = {0};
        assert_int_not_equal(decode(fsvg_str_of(cases[i].bytes), &profile, &err), FSVG_OK);
        test_expect_text(cases[i].name, err.message, cases[i].want);
        fsvg_profile_release(&profile);
    }
}

static void damage_is_refused_or_harmless(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_profile profile = random_profile(5, 12), copy;
    fsvg_str bytes = encode(&arena, &profile);
    fsvg_error err;
    char *damaged;
    assert_ok(FSVG_ALLOC(&arena, damaged, bytes.len));
    for (size_t at = 0; at < bytes.len; at++) {
        assert_int_not_equal(decode(fsvg_str_head(bytes, at), &copy, &err), FSVG_OK);
        fsvg_profile_release(&copy);
        for (int bit = 0; bit < 8; bit++) {
            memcpy(damaged, bytes.ptr, bytes.len);
            damaged[at] = (char)(damaged[at] ^ 1 << bit);
            if (decode((fsvg_str){damaged, bytes.len}, &copy, &err) == FSVG_OK)
                assert_non_null(test_folded(&copy.arena, &copy));
            fsvg_profile_release(&copy);
        }
    }
    fsvg_profile_release(&profile);
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varints_read_as),
        cmocka_unit_test(the_first_version_stays_readable),
        cmocka_unit_test(every_field_survives),
        cmocka_unit_test(strangers_are_refused),
        cmocka_unit_test(damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
