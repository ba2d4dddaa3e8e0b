/* libflamesvg: profiles in; flame graphs, reports and rectangles out.
 *
 *     fsvg_context *context = fsvg_new();
 *     fsvg_set(context, "title", "Checkout");
 *     if (fsvg_load_file(context, "cpu.pb.gz") || fsvg_render(context, write_bytes, file))
 *         fprintf(stderr, "%s\n", fsvg_message(context));
 *     fsvg_free(context);
 *
 * Build with `pkg-config --cflags --libs flamesvg`.
 *
 * The library has no global state: threads may each use their own contexts at once, but must not
 * share one. It never prints, exits or opens a network connection, and the host's locale does not
 * change its output. Text is UTF-8. It copies whatever it keeps of its arguments.
 */
#ifndef FLAMESVG_H
#define FLAMESVG_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define FSVG_API __attribute__((visibility("default")))
#else
#define FSVG_API
#endif

/* One profile, and the options for reading and drawing it. */
typedef struct fsvg_context fsvg_context;

/* Anything but FSVG_SUCCESS is a failure, which fsvg_message describes. */
typedef enum fsvg_result {
    FSVG_SUCCESS = 0,
    FSVG_OUT_OF_MEMORY = 1,
    FSVG_BAD_USAGE = 2,  /* an option or argument that is wrong, or wrong for this profile */
    FSVG_BAD_INPUT = 3,  /* not a profile, or one that is empty, damaged or past a limit */
    FSVG_IO_FAILED = 4,  /* a file could not be read, or a callback stopped the work */
    FSVG_GATE_FAILED = 5 /* all was written, but `fail-above` or a budget did not hold */
} fsvg_result;

/* The library's version, such as "1.2.3". */
FSVG_API const char *fsvg_version(void);

/* An empty context, or NULL when memory runs out. Every function accepts that NULL; those with a
 * result then return FSVG_OUT_OF_MEMORY. */
FSVG_API fsvg_context *fsvg_new(void);
FSVG_API void fsvg_free(fsvg_context *context);

/* Why the last call on the context failed; "" if it did not. It may quote the input, so escape it
 * for wherever it is shown. It lasts until the next call. */
FSVG_API const char *fsvg_message(const fsvg_context *context);

/* Passes on warnings, such as that stray lines were skipped. By default they are dropped. */
FSVG_API void fsvg_on_warning(fsvg_context *context, void (*warn)(void *user, const char *message),
                              void *user);

/* Sets any option that `flamesvg --help`, `flamesvg diff --help` and `flamesvg size --help` list,
 * by its long name and with the same meaning, but for `out`, `analyze` and the general ones:
 *
 *     fsvg_set(context, "layout", "icicle");
 *     fsvg_set(context, "focus", "^parse");       one that is repeatable adds up
 *     fsvg_set(context, "no-javascript", "true"); a flag is "true" or "false"
 *     fsvg_set(context, "focus", "");             "" goes back to the default
 *
 * Options for reading apply to what is loaded afterwards. The others apply to each later output
 * that has a use for them, and leave the profile as it is. The order and times of samples take
 * memory, so they are kept only if format, layout, order or range asks for them when the samples
 * are added. Time order, heat maps and the finding on bursts need them. */
FSVG_API fsvg_result fsvg_set(fsvg_context *context, const char *option, const char *value);

/* Each reads a profile in any format, compressed or not, and merges it into the context's. Input
 * that cannot be read adds nothing. */
FSVG_API fsvg_result fsvg_load_file(fsvg_context *context, const char *path);
FSVG_API fsvg_result fsvg_load_memory(fsvg_context *context, const void *bytes, size_t size);

/* Adds a stack of `depth` names, root first. The weight is not negative, and is kept to nine
 * decimals. It is in the unit of what was loaded before, or else in samples. */
FSVG_API fsvg_result fsvg_add_stack(fsvg_context *context, const char *const *names, size_t depth,
                                    double weight);

/* Writes the profile in the chosen format, a piece at a time. `write` returns 0 to go on. */
FSVG_API fsvg_result fsvg_render(fsvg_context *context,
                                 int (*write)(void *user, const char *bytes, size_t size),
                                 void *user);

/* Writes what `flamesvg diff` does: how the context's profile differs from that of `before`, under
 * the context's options. Both stay as they are. */
FSVG_API fsvg_result fsvg_render_diff(fsvg_context *context, const fsvg_context *before,
                                      int (*write)(void *user, const char *bytes, size_t size),
                                      void *user);

/* The same for several runs: `paths` names `before_count` files or folders of the earlier side,
 * then `after_count` of the later one. The context's profile plays no part. */
FSVG_API fsvg_result fsvg_render_runs(fsvg_context *context, const char *const *paths,
                                      size_t before_count, size_t after_count,
                                      int (*write)(void *user, const char *bytes, size_t size),
                                      void *user);

/* Writes what `flamesvg size` does for these build folders or files, under the context's options.
 * The default format is text, and the context's profile plays no part. */
FSVG_API fsvg_result fsvg_render_size(fsvg_context *context, const char *const *paths, size_t count,
                                      int (*write)(void *user, const char *bytes, size_t size),
                                      void *user);

/* Later versions may add fields at the end. */
typedef struct fsvg_rectangle {
    double x, y, width, height; /* pixels, from the top left corner of the graph */
    const char *name;           /* "" for the root */
    double self, total;         /* weight without and with its callees */
    size_t depth;               /* in the stack; 0 for the root */
} fsvg_rectangle;

/* Lays the profile out for a caller that draws it itself, and visits each rectangle that is large
 * enough to see, after its parent's. The root's covers the whole width. A rectangle and its name
 * last until `visit` returns, which it does with 0 to go on. */
FSVG_API fsvg_result fsvg_lay_out(fsvg_context *context,
                                  int (*visit)(void *user, const fsvg_rectangle *rectangle),
                                  void *user);

#ifdef __cplusplus
}
#endif

#endif
