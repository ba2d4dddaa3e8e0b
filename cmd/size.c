/* `flamesvg size` and `flamesvg --analyze`: weighs a build. */
#include "job/size/size.h"
#include "cmd/command.h"
#include "render/escape.h"
#include "render/size/words.h"

#define REPORT_FILE "flamesvg-analyze.html"

enum {
    MOST_BREACHES = 10 /* that are explained on standard error */
};

typedef enum analysis {
    ANALYZE_NOT_GIVEN,
    ANALYZE_TEXT,
    ANALYZE_JSON,
    ANALYZE_HTML,
} analysis;

typedef struct size_options {
    fsvg_size_options size;
    analysis analyze;
} size_options;

typedef struct subject {
    fsvg_size_writer *write;
    const fsvg_size_report *report;
} subject;

static fsvg_status write_report(fsvg_job *job, const void *context, fsvg_output *out)
{
    const subject *what = context;
    return what->write(job, what->report, out);
}

static fsvg_status write_path(fsvg_job *job, const void *path, fsvg_output *out)
{
    (void)job;
    fsvg_put_terminal(out, fsvg_str_of(path));
    fsvg_put_char(out, '\n');
    return FSVG_OK;
}

static fsvg_status report_breaches(cmd_call *call, const fsvg_size_report *report)
{
    size_t count = 0;
    for (; count < report->gates.len && !report->gates.items[count].has_passed; count++) {
        fsvg_str text;
        if (count >= MOST_BREACHES)
            continue;
        FSVG_TRY(
            fsvg_describe_breach(report, &report->gates.items[count], &call->job.arena, &text));
        cmd_say("over budget: %s", text.ptr);
    }
    if (count > MOST_BREACHES)
        cmd_say("over budget: %zu more", count - MOST_BREACHES);
    call->gate_failed = count > 0;
    return FSVG_OK;
}

static const char *const analyses[] = {"", "text", "json", "html", NULL};

static fsvg_status weigh(cmd_call *call, fsvg_size_study *study)
{
    static const char *const here[] = {"."};
    const size_options *options = call->own;
    fsvg_settings *settings = &call->job.settings;
    /* A bare --analyze leaves the format to --format, or to the extension of --out. */
    if (options->analyze > ANALYZE_TEXT && !settings->format)
        settings->format = analyses[options->analyze];
    if (options->analyze == ANALYZE_HTML && !settings->out)
        settings->out = REPORT_FILE;
    if (call->operand_count == 0 && options->analyze == ANALYZE_NOT_GIVEN)
        return fsvg_fail(&call->job.err, FSVG_ERR_USAGE,
                         "name what to weigh, as in `flamesvg size dist`; --help says more");
    subject what = {.report = &study->report};
    FSVG_TRY(fsvg_job_size_writer(&call->job, &what.write));
    FSVG_TRY(fsvg_job_study_sizes(&call->job, &options->size,
                                  call->operand_count > 0 ? call->operands : here,
                                  FSVG_MAX(call->operand_count, 1), study));
    FSVG_TRY(cmd_write(call, write_report, &what));
    FSVG_TRY(report_breaches(call, &study->report));
    const char *path = settings->out;
    if (options->analyze != ANALYZE_HTML || strcmp(path, "-") == 0 ||
        fsvg_str_starts(fsvg_str_of(path), "/dev/"))
        return FSVG_OK;
    settings->out = NULL;
    return cmd_write(call, write_path, path);
}

static fsvg_status run_size(cmd_call *call)
{
    fsvg_size_study study = {0};
    fsvg_status status = weigh(call, &study);
    fsvg_size_study_release(&study);
    return status;
}

#define OWN(field) .offset = offsetof(size_options, field)

static const fsvg_option own_options[] = {
    {.name = "analyze",
     .value = "FORMAT",
     .help = "weigh . by default; html goes to " REPORT_FILE,
     .kind = FSVG_OPTION_CHOICE,
     .choices = analyses,
     OWN(analyze)},
    {.name = "brotli", .help = "measure brotli sizes too, which is slow", OWN(size.brotli)},
    {.name = "base-url",
     .value = "PATH",
     .help = "the address that the folder is served at, such as /app/",
     .kind = FSVG_OPTION_TEXT,
     OWN(size.base_url)},
    {.name = "baseline",
     .value = "PATH",
     .help = "show the changes since this earlier report in JSON, or build",
     .kind = FSVG_OPTION_PATH,
     OWN(size.baseline)},
    {.name = "budget",
     .value = "RULE",
     .help = "exit 1 unless a rule such as 'route:*<=170kB' or 'total<=+2%' holds",
     .kind = FSVG_OPTION_TEXTS,
     OWN(size.budgets)},
    {.name = "budgets",
     .value = "FILE",
     .help = "read such rules from a file, one on each line",
     .kind = FSVG_OPTION_TEXTS,
     OWN(size.budget_files)},
};

static const char *const metrics[] = {"gzip", "raw", "brotli", "memory", NULL};

static const fsvg_option input_options[] = {
    {.name = "from",
     .value = "FORMAT",
     .help = "read this format, whatever the content looks like",
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(read.from)},
    {.name = "metric",
     .value = "NAME",
     .help = "what areas, order and budgets follow; by default gzip where it is known",
     .kind = FSVG_OPTION_TEXT,
     .choices = metrics,
     FSVG_SETTING(read.metric)},
    {.name = "no-demangle",
     .help = "leave C++ and Rust symbols as they are",
     FSVG_SETTING(read.no_demangle)},
    {.name = "strict",
     .help = "fail on a stray line in a list, instead of skipping it",
     FSVG_SETTING(read.strict)},
    {.name = "jobs",
     .value = "N",
     .help = "use this many threads; by default one for each processor, up to 8",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(read.jobs)},
};

static const fsvg_option_group own_group = {
    .title = "Size", .options = own_options, .count = FSVG_COUNT(own_options), .is_own = true};
static const fsvg_option_group input_group = {
    .title = "Input", .options = input_options, .count = FSVG_COUNT(input_options)};
static const fsvg_option_group *const groups[] = {
    &own_group, &fsvg_output_option_group, &input_group, &fsvg_picture_option_group, NULL,
};

const cmd_command cmd_size = {
    .name = "size",
    .operands = "PATH...",
    .summary = "weigh a build, a binary or a size list",
    .max_operands = SIZE_MAX,
    .groups = groups,
    .own_size = sizeof(size_options),
    .run = run_size,
};
