/* The public header, used as a host would use it. */
#include "base/output.h"
#include "base/parallel.h"
#include "include/flamesvg.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <math.h>
#include <pthread.h>

static int collect(void *out, const char *bytes, size_t size)
{
    fsvg_put_str(out, (fsvg_str){bytes, size});
    return 0;
}

static int collect_rectangle(void *out, const fsvg_rectangle *r)
{
    fsvg_put_format(out, "%zu %s: %.0f,%.0f %.0fx%.0f self %.0f of %.0f\n", r->depth, r->name, r->x,
                    r->y, r->width, r->height, r->self, r->total);
    return 0;
}

static void collect_warning(void *out, const char *message)
{
    fsvg_put(out, message);
}

static int stop(void *user, const char *bytes, size_t size)
{
    (void)user, (void)bytes, (void)size;
    return 1;
}

static const char *take_text(fsvg_output *out)
{
    fsvg_str text;
    assert_ok(fsvg_output_text(out, &text));
    *out = fsvg_output_to_memory(out->arena);
    return text.ptr;
}

static fsvg_result load(fsvg_context *context, const char *text)
{
    return fsvg_load_memory(context, text, strlen(text));
}

static void loaded_and_added_stacks_merge(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_context *context = fsvg_new();
    fsvg_on_warning(context, collect_warning, &out);
    const char *names[] = {"a", "b"};
    assert_int_equal(fsvg_add_stack(context, names, 2, 0.1), FSVG_SUCCESS);
    assert_int_equal(load(context, "a;b 0.2\nstray\n"), FSVG_SUCCESS);
    assert_non_null(strstr(take_text(&out), "memory:2: skipped 1 line"));
    assert_int_equal(load(context, "no profile"), FSVG_BAD_INPUT);
    assert_int_equal(fsvg_add_stack(context, names, 1, 4), FSVG_SUCCESS);
    assert_int_equal(fsvg_set(context, "format", "folded"), FSVG_SUCCESS);
    assert_int_equal(fsvg_render(context, collect, &out), FSVG_SUCCESS);
    assert_string_equal(take_text(&out), "a 4\na;b 0.3\n");
    assert_string_equal(fsvg_message(context), "");
    fsvg_free(context);
    fsvg_arena_free(&arena);
}

static void rectangles_follow_the_weights(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"flame", "name",
         "0 : 0,16 400x16 self 0 of 4\n1 a: 0,0 100x16 self 1 of 1\n1 b: 100,0 300x16 self 3 of "
         "3\n"},
        {"icicle", "weight",
         "0 : 0,0 400x16 self 0 of 4\n1 b: 0,16 300x16 self 3 of 3\n"
         "1 a: 300,16 100x16 self 1 of 1\n"},
        {"icicle", "time",
         "0 : 0,0 400x16 self 0 of 4\n1 b: 0,16 100x16 self 1 of 1\n"
         "1 a: 100,16 100x16 self 1 of 1\n1 b: 200,16 200x16 self 2 of 2\n"},
        {"treemap", "name",
         "0 : 0,0 400x200 self 0 of 4\n1 b: 0,0 300x200 self 3 of 3\n"
         "1 a: 300,0 100x200 self 1 of 1\n"},
    };
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    for (size_t i = 0; i < FSVG_COUNT(rows); i++) {
        fsvg_context *context = fsvg_new();
        assert_false(fsvg_set(context, "layout", rows[i][0]) ||
                     fsvg_set(context, "order", rows[i][1]) || fsvg_set(context, "width", "400") ||
                     load(context, "b 1\na 1\nb 2\n") ||
                     fsvg_lay_out(context, collect_rectangle, &out));
        test_expect_text(rows[i][0], take_text(&out), rows[i][2]);
        fsvg_free(context);
    }
    fsvg_arena_free(&arena);
}

static void options_select_without_changing_the_profile(void **state)
{
    (void)state;
    static const char *const steps[][3] = {
        {"focus", "b", "a;b 1\na;b;c 2\n"},
        {"focus", "c", "a;b;c 2\n"},
        {"reverse", "true", "c;b;a 2\n"},
        {"focus", "", "b;a 1\nc;b;a 2\nd 4\n"},
        {"reverse", "false", "a;b 1\na;b;c 2\nd 4\n"},
        {"colors", "java", "a;b 1\na;b;c 2\nd 4\n"},
    };
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_context *context = fsvg_new();
    assert_false(fsvg_set(context, "format", "folded") || load(context, "a;b 1\na;b;c 2\nd 4\n"));
    for (size_t i = 0; i < FSVG_COUNT(steps); i++) {
        assert_false(fsvg_set(context, steps[i][0], steps[i][1]) ||
                     fsvg_render(context, collect, &out));
        test_expect_text(steps[i][0], take_text(&out), steps[i][2]);
    }
    assert_false(fsvg_set(context, "ignore", "a") || fsvg_set(context, "width", "400") ||
                 fsvg_lay_out(context, collect_rectangle, &out));
    assert_string_equal(take_text(&out),
                        "0 : 0,16 400x16 self 0 of 4\n1 d: 0,0 400x16 self 4 of 4\n");
    fsvg_free(context);
    fsvg_arena_free(&arena);
}

static void lines_are_kept_for_a_later_option(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_context *context = fsvg_new();
    assert_false(load(context, "# callgrind format\nevents: Ir\nfl=a.c\nfn=main\n31 7\n") ||
                 fsvg_set(context, "annotate", "main") || fsvg_set(context, "format", "json") ||
                 fsvg_render(context, collect, &out));
    assert_non_null(strstr(take_text(&out), "\"line\": 31"));
    fsvg_free(context);
    fsvg_arena_free(&arena);
}

static void two_contexts_compare(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_context *before = fsvg_new(), *after = fsvg_new();
    assert_false(load(before, "main;lex 1000\nmain;emit 1000\n") ||
                 load(after, "main;lex 3000\nmain;emit 1000\n") ||
                 fsvg_set(after, "format", "folded") ||
                 fsvg_render_diff(after, before, collect, &out));
    assert_string_equal(take_text(&out), "main;emit 1000 1000\nmain;lex 1000 3000\n");
    assert_false(fsvg_set(after, "fail-above", "5") || fsvg_set(before, "fail-above", "5"));
    assert_int_equal(fsvg_render_diff(after, before, collect, &out), FSVG_GATE_FAILED);
    assert_string_not_equal(fsvg_message(after), "");
    assert_string_equal(take_text(&out), "main;emit 1000 1000\nmain;lex 1000 3000\n");
    assert_int_equal(fsvg_render_diff(before, after, collect, &out), FSVG_SUCCESS);

    const char *runs[] = {"tests/fixtures/profiles/folded/small.folded",
                          "tests/fixtures/profiles/folded/small.folded",
                          "tests/fixtures/profiles/folded/small.folded"};
    take_text(&out);
    assert_false(fsvg_set(after, "format", "text") ||
                 fsvg_render_runs(after, runs, 2, 1, collect, &out));
    assert_non_null(strstr(take_text(&out), "2 runs before and 1 run after"));
    assert_int_equal(fsvg_render_runs(after, runs, 3, 0, collect, &out), FSVG_BAD_USAGE);
    fsvg_free(before);
    fsvg_free(after);
    fsvg_arena_free(&arena);
}

static void a_build_is_weighed_and_judged(void **state)
{
    (void)state;
    const char *build = "tests/fixtures/bundles/esbuild/dist";
    fsvg_arena arena = {0};
    fsvg_output out = fsvg_output_to_memory(&arena);
    fsvg_context *context = fsvg_new();
    assert_false(fsvg_set(context, "format", "json") || fsvg_set(context, "budget", "total<=1MB") ||
                 fsvg_render_size(context, &build, 1, collect, &out));
    assert_non_null(strstr(take_text(&out), "\"name\": \"tickets.html\""));
    assert_int_equal(fsvg_set(context, "budget", "total<=1B"), FSVG_SUCCESS);
    assert_int_equal(fsvg_render_size(context, &build, 1, collect, &out), FSVG_GATE_FAILED);
    assert_non_null(strstr(fsvg_message(context), "over budget"));
    assert_int_equal(fsvg_set(context, "by", "file"), FSVG_SUCCESS);
    assert_int_equal(fsvg_render_size(context, NULL, 0, collect, &out), FSVG_BAD_USAGE);
    fsvg_free(context);
    fsvg_arena_free(&arena);
}

static void misuse_is_explained(void **state)
{
    (void)state;
    fsvg_context *context = fsvg_new();
    assert_int_equal(fsvg_render(context, stop, NULL), FSVG_BAD_USAGE);
    assert_int_equal(fsvg_set(context, "colour", "red"), FSVG_BAD_USAGE);
    assert_int_equal(fsvg_set(context, "out", "a.svg"), FSVG_BAD_USAGE);
    assert_int_equal(fsvg_set(context, "width", "0"), FSVG_BAD_USAGE);
    assert_int_equal(fsvg_set(context, "theme", "sepia"), FSVG_BAD_USAGE);
    assert_string_equal(fsvg_message(context),
                        "theme: expected one of auto, light, dark; found \"sepia\"");
    assert_int_equal(fsvg_add_stack(context, NULL, 0, -1), FSVG_BAD_USAGE);
    assert_int_equal(fsvg_add_stack(context, NULL, 0, NAN), FSVG_BAD_USAGE);
    assert_int_equal(fsvg_load_file(context, "absent"), FSVG_IO_FAILED);
    assert_int_equal(load(context, "a 1\n"), FSVG_SUCCESS);
    assert_int_equal(fsvg_render(context, stop, NULL), FSVG_IO_FAILED);
    fsvg_free(context);

    assert_int_equal(load(NULL, "a 1\n"), FSVG_OUT_OF_MEMORY);
    assert_string_equal(fsvg_message(NULL), "out of memory");
}

typedef struct host_thread {
    const glob_t *files;
    fsvg_arena arena;
    fsvg_output out;
    int failures;
} host_thread;

static void draw_every_fixture(void *threads, size_t index)
{
    host_thread *own = (host_thread *)threads + index;
    own->out = fsvg_output_to_memory(&own->arena);
    for (size_t i = 0; i < own->files->gl_pathc; i++) {
        fsvg_context *context = fsvg_new();
        own->failures += fsvg_load_file(context, own->files->gl_pathv[i]) ||
                         fsvg_render(context, collect, &own->out) ||
                         fsvg_set(context, "format", "html") ||
                         fsvg_render(context, collect, &own->out);
        fsvg_free(context);
    }
}

static void two_threads_each_use_their_own(void **state)
{
    (void)state;
    glob_t files;
    assert_int_equal(glob("tests/fixtures/profiles/*/*", 0, NULL, &files), 0);
    host_thread threads[2] = {{.files = &files}, {.files = &files}};
    fsvg_run_parallel(2, 2, draw_every_fixture, threads);
    assert_int_equal(threads[0].failures + threads[1].failures, 0);
    assert_true(fsvg_str_equal(fsvg_buffer_text(&threads[0].out.pending),
                               fsvg_buffer_text(&threads[1].out.pending)));
    fsvg_arena_free(&threads[0].arena);
    fsvg_arena_free(&threads[1].arena);
    globfree(&files);
}

typedef struct own_sink {
    fsvg_output out;
    pthread_t thread;
} own_sink;

static int collect_on_own_thread(void *user, const char *bytes, size_t size)
{
    own_sink *sink = user;
    return pthread_equal(sink->thread, pthread_self()) ? collect(&sink->out, bytes, size) : 1;
}

static void threads_leave_a_large_picture_as_it_is(void **state)
{
    (void)state;
    fsvg_arena arena = {0};
    own_sink sink = {fsvg_output_to_memory(&arena), pthread_self()};
    uint64_t seed = 1;
    for (int line = 0; line < 5000; line++)
        fsvg_put_format(&sink.out, "main;f%d;g%d;h%d %d\n", line % 50, line % 701, line,
                        1 + (int)test_random(&seed, 9));
    fsvg_context *context = fsvg_new();
    assert_int_equal(load(context, take_text(&sink.out)), FSVG_SUCCESS);
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        const char *pictures[2];
        for (int i = 0; i < 2; i++) {
            assert_false(fsvg_set(context, "fragment", is_fragment ? "true" : "false") ||
                         fsvg_set(context, "jobs", i ? "3" : "1") ||
                         fsvg_render(context, collect_on_own_thread, &sink));
            pictures[i] = take_text(&sink.out);
        }
        assert_true(strlen(pictures[0]) > 1000000 && strcmp(pictures[0], pictures[1]) == 0);
    }
    fsvg_free(context);
    fsvg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_each_use_their_own),
        cmocka_unit_test(threads_leave_a_large_picture_as_it_is),
        cmocka_unit_test(loaded_and_added_stacks_merge),
        cmocka_unit_test(rectangles_follow_the_weights),
        cmocka_unit_test(options_select_without_changing_the_profile),
        cmocka_unit_test(lines_are_kept_for_a_later_option),
        cmocka_unit_test(two_contexts_compare),
        cmocka_unit_test(a_build_is_weighed_and_judged),
        cmocka_unit_test(misuse_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
