#include "read/unsupported.h"

#include "base/json/json.h"
#include "read/signature.h"

#define LZ4_MAGIC "\4\x22\x4d\x18"
#define XCTRACE_EXPORT                                                                             \
    "`xctrace export --input NAME.trace --xpath "                                                  \
    "'/trace-toc/run/data/table[@schema=\"time-profile\"]' | flamesvg -o out.svg`"
/* For gperftools' and jemalloc's scripts, which end each name in its address. */
#define COLLAPSED "--collapsed PROGRAM FILE | sed -E 's/<[0-9a-f]{16}>//g' | flamesvg "

typedef struct clue {
    const char *text, *advice;
} clue;

typedef struct text_sign {
    const char *start, *later, *advice;
} text_sign;

static const char instruments_trace[] = "this is an Instruments recording; run " XCTRACE_EXPORT;
static const char program[] =
    "this is a program or library, not a profile; `flamesvg size FILE` shows what takes its bytes";
static const char foreign_program[] =
    "this is a macOS, Windows or Java binary, not a profile; run it under a profiler (see "
    "docs/formats.md), or weigh it with `bloaty --csv -d symbols FILE | flamesvg size -`";
static const char picture[] = "this is an image or a PDF, which holds no stacks; of pictures, only "
                              "flame graphs saved as SVG can be read";
static const char bundler_stats[] =
    "this is a bundler's description of a build, not a profile; run `flamesvg size FILE`";
static const char source_map[] = "this is a source map, not a profile; run `flamesvg size` on the "
                                 "script that it belongs to, or on their folder";
static const char tar_archive[] =
    "this is a tar archive; run `tar -xOf FILE NAME | flamesvg -o out.svg` on the profile inside, "
    "or `flamesvg size FILE` for the sizes of its files";
static const char legacy_pprof[] = "this is a profile in one of pprof's legacy formats; run `go "
                                   "tool pprof -proto FILE | flamesvg -o out.svg`";
static const char perf_report[] =
    "this is the output of `perf report`; run `perf script | flamesvg -o out.svg` instead";
static const char v8_log[] = "this comes from V8's --prof; record with `node --cpu-prof` instead, "
                             "then draw the .cpuprofile file";
static const char printed_jfr[] =
    "this is the text or XML of `jfr print`; draw the .jfr file itself";
static const char pyinstrument_report[] =
    "this is pyinstrument's report; run `pyinstrument -r speedscope -o out.json SCRIPT`, then draw "
    "out.json";
static const char xdebug_trace[] = "this is an Xdebug function trace; record with "
                                   "`xdebug.mode=profile`, then draw the cachegrind.out file";
static const char memray_capture[] = "this is a Memray capture; run `memray transform csv -o "
                                     "out.csv FILE`, then draw out.csv";
static const char javacore[] = "this is an OpenJ9 javacore; run `sed -n 's/state:R,/RUNNABLE /; "
                               "s,/,.,g; s/^3XMTHREADINFO  *//p; "
                               "s/^4XESTACKTRACE//p' FILE | flamesvg -o out.svg`";
static const char papyrus[] =
    "this is a Papyrus profiling log; open it in speedscope, choose Export, then draw that file";
static const char xhprof[] = "this is XHProf's data; record with Xdebug, as in `php -d "
                             "xdebug.mode=profile SCRIPT`, then draw the cachegrind.out file";
static const char self_profile[] =
    "this is a trace of the JS Self-Profiling API; run `jq -r '. as $t | .samples[] | [.stackId | "
    "values | recurse($t.stacks[.].parentId | values) | $t.frames[$t.stacks[.].frameId].name] | "
    "select(length > 0) | reverse | join(\";\") + \" 1\"' FILE | flamesvg -o out.svg`";
static const char open_telemetry[] =
    "this is an OpenTelemetry profile (OTLP); save the profile as pprof or JFR instead, as in "
    "`asprof -d 30 -f app.jfr PID`, or export it from Pyroscope as JSON, then draw that file";
static const char vtune_report[] =
    "this is a VTune result, or a report of it other than the top-down one as CSV; run `vtune "
    "-report top-down -r FOLDER -format csv -csv-delimiter comma -column \"CPU Time:Self,Module\" "
    "| "
    "flamesvg -o out.svg`";
static const char android_trace[] =
    "this is an Android method trace; open it at profiler.firefox.com and download it as JSON";
static const char unmarked_utf16[] =
    "this seems to be UTF-16 text with no byte-order mark; run `iconv -f UTF-16LE -t UTF-8 FILE | "
    "flamesvg -o out.svg` (or -f UTF-16BE)";

static const fsvg_signature signatures[] = {
    {FSVG_AT(0, "SIMPLEPERF"),
     "this is a simpleperf report; run simpleperf's `pprof_proto_generator.py "
     "-i perf.data`, then `flamesvg pprof.profile -o out.svg`"},
    {FSVG_AT(0, "Nettrace"), "this is a .NET trace; run `dotnet-trace convert --format speedscope "
                             "FILE`, then draw the .speedscope.json file"},
    {FSVG_AT(0, "JAVA PROFILE 1.0"),
     "this is a Java heap dump (hprof), which holds objects, not "
     "stacks; record allocations with `java "
     "-XX:StartFlightRecording=filename=app.jfr,settings=profile`, then "
     "run `flamesvg app.jfr --metric alloc -o out.svg`"},
    {FSVG_AT(0, "rbspy0"),
     "this is rbspy's raw data; run `rbspy report --format speedscope --input "
     "FILE --output out.json`, then draw out.json"},
    {FSVG_AT(0, "memray\0"), memray_capture},
    {FSVG_AT(0, "gmon\1"), "this is gprof's gmon.out, which holds no stacks; read it with `gprof "
                           "PROGRAM FILE`, or record with `perf record -g PROGRAM`"},
    {FSVG_AT(0, "hdrb"),
     "this is a GHC event log; run `hs-speedscope FILE`, then draw its JSON, or "
     "record with `+RTS -pj`"},
    {FSVG_AT(0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"),
     "this is a CPU profile from gperftools; run `google-pprof " COLLAPSED "-o out.svg`"},
    {FSVG_AT(0, "*version\n"), android_trace},
    {FSVG_AT(0, "SLOW\4\0"), android_trace},
    {FSVG_AT(0, "SLOW\5\0"), android_trace},
    {FSVG_AT(0, "SLOW\xf3\0"), android_trace},
    {FSVG_AT(0, "SQLite format 3\0"),
     "this is an SQLite database; if it is a history of profiles, run "
     "`flamesvg history query FILE -o out.svg`"},
    {FSVG_AT(0, "MDMP"),
     "this is a Windows minidump, not a profile; record with `wpr -start CPU`, or "
     "export Visual Studio's call tree as CSV"},
    {FSVG_AT(0, "\177ELF"), program},
    {FSVG_AT(0, "\0asm"), program},
    {FSVG_AT(0, "\xcf\xfa\xed\xfe"), foreign_program},
    {FSVG_AT(0, "\xca\xfe\xba\xbe"), foreign_program},
    {FSVG_AT(0, "MZ\x90\0"), foreign_program},
    {FSVG_AT(0, "MZx\0"), foreign_program},
    {FSVG_AT(0, "PK\3\4"),
     "this is a zip archive; run `unzip -p FILE NAME | flamesvg -o out.svg` on "
     "the profile inside (from a .diagsession or .vspx, export the call tree as "
     "CSV in Visual Studio)"},
    {FSVG_AT(0, "\xfd\067zXZ\0"),
     "this is compressed with xz; run `xz -dc FILE | flamesvg -o out.svg`"},
    {FSVG_AT(4, "1AY&SY"),
     "this is compressed with bzip2; run `bzip2 -dc FILE | flamesvg -o out.svg`"},
    {FSVG_AT(0, LZ4_MAGIC),
     "this is compressed with LZ4; run `lz4 -dc FILE | flamesvg -o out.svg`"},
    {FSVG_AT(0, "7z\xbc\xaf\x27\x1c"),
     "this is a 7-Zip archive; run `7z x -so FILE | flamesvg -o out.svg`"},
    {FSVG_AT(257, "ustar\0"), tar_archive},
    {FSVG_AT(257, "ustar  \0"), tar_archive},
    {FSVG_AT(0, "\x89PNG"), picture},
    {FSVG_AT(0, "\xff\xd8\xff"), picture},
    {FSVG_AT(0, "GIF8"), picture},
    {FSVG_AT(8, "WEBPVP8"), picture},
    {FSVG_AT(0, "%PDF-"), picture},
};

/* How other tools' text starts, and what follows anywhere. The first that fits wins. */
static const text_sign text_signs[] = {
    {"heap profile: ", "",
     "this is a heap profile from gperftools; run `google-pprof " COLLAPSED
     "--countname bytes -o out.svg`"},
    {"--- mutex:", "", legacy_pprof},
    {"heap_v2/", "",
     "this is a heap profile from jemalloc; run `jeprof " COLLAPSED
     "--countname bytes -o out.svg`"},
    {"--- contention", "", legacy_pprof},
    {"--- heapz ", "", legacy_pprof},
    {"--- threadz ", "", legacy_pprof},
    {"NYTProf ", "",
     "this is Perl's nytprof.out; run `nytprofcalls FILE | flamesvg --countname ticks -o out.svg`"},
    {"v8-version,", "", v8_log},
    {"Statistical profiling result from ", "", v8_log},
    {"desc: ", "\ntime_unit: ",
     "this is Massif's output; read it with `ms_print FILE`, or record with `valgrind "
     "--xtree-memory=full PROGRAM` and draw xtmemory.kcg with --metric totB"},
    {"-----", "\nProfile data file '",
     "this is the output of callgrind_annotate; draw the callgrind.out file itself"},
    {"Flat profile:", "",
     "this is gprof's report, which holds no stacks; record with `perf record -g PROGRAM`, then "
     "run `perf script | flamesvg -o out.svg`"},
    {"# To display the perf.data header info", "", perf_report},
    {"# ", "\n# Event count (approx.): ", perf_report},
    {"# tracer: ", "",
     "this is an ftrace log; record with `perf record -g -e EVENT`, then run `perf script | "
     "flamesvg -o out.svg`"},
    {"Sampling process ", "",
     "this is what `sample` prints while it works; run `sample PID -file out.txt`, then draw "
     "out.txt"},
    {"Date/Time: ", "\nSteps: ",
     "this is a spindump report; run `sample PID -file out.txt`, then draw out.txt"},
    {"@ ", " samples]\n\n",
     "this is pmcstat's call graph; run `stackcollapse-pmc.pl FILE | flamesvg -o out.svg`"},
    {"jdk.", " {\n  startTime = ", printed_jfr},
    {"<?xml", "<event type=\"jdk.", printed_jfr},
    {"_     ._   __/__", "Recorded: ", pyinstrument_report},
    {"<!DOCTYPE html>", "pyinstrumentHTMLRenderer", pyinstrument_report},
    {"# austin: ", "\n# mode: full",
     "these are Austin's stacks with several metrics; record without --full"},
    {"TRACE START [", " -> ", xdebug_trace},
    {"Version: ", "\nTRACE START [", xdebug_trace},
    {"NULL ", "\n0SECTION ", javacore},
    {"0SECTION ", "", javacore},
    {"a:", "==>", xhprof},
    {"{", "\"main()==>", xhprof},
    {"Script_", " log opened (", papyrus},
    {"Stack_", " log opened (", papyrus},
    {"% self  % total  name", "",
     "this is rbspy's summary; record with `--format speedscope`, then draw that file"},
};

/* Top-level keys of JSON documents. */
static const clue json_keys[] = {
    {"snapshot", "this is a V8 heap snapshot, which holds objects, not stacks; record with `node "
                 "--heap-prof`, then draw the .heapprofile file"},
    {"threadDump", "this is a JSON thread dump; run `jcmd PID Thread.dump_to_file FILE` without "
                   "-format=json, or `jstack PID >FILE`, then draw that file"},
    {"linux-perf-json-version",
     "this is the JSON of `perf data convert`; run `perf script | flamesvg -o out.svg` instead"},
    {"code.0.type", v8_log},
    {"resourceProfiles", open_telemetry},
    {"resource_profiles", open_telemetry},
    {"mappings", source_map},
    {"sourcesContent", source_map},
    {"root_frame", pyinstrument_report},
    {"frame_records", "this is a pyinstrument session; run `pyinstrument --load FILE -r speedscope "
                      "-o out.json`, then draw out.json"},
    {"string_table", "this is samply's table of symbols; draw the profile beside it, and the table "
                     "is used for its names"},
    {"dataForRoots", "this is a React DevTools profile; record in the browser's Performance panel "
                     "and save that instead"},
    {"dhatFileVersion", "this is DHAT's output; record with `valgrind --xtree-memory=full PROGRAM` "
                        "and draw xtmemory.kcg with --metric totB"},
    {"schema", "this is JSON output, such as flamesvg's own, which holds no stacks; save a profile "
               "with `--format pprof` to read it back"},
    {"inputs", bundler_stats},
    {"outputs", bundler_stats},
    {"assets", bundler_stats},
    {"assetsByChunkName", bundler_stats},
    {"chunks", bundler_stats},
    {"modules", bundler_stats},
    {"nodeParts", bundler_stats},
    {"tree", bundler_stats},
};

/* The first buffer of an event trace log opens with a system header, then names its session. */
static bool is_etl(fsvg_str head)
{
    return fsvg_holds_at(head, 74, FSVG_STR("\2\xc0")) ||
           fsvg_holds_at(head, 74, FSVG_STR("\1\xc0"));
}

/* Takes a protobuf field that holds bytes, or as much of it as there is. Returns its number, or 0.
 */
static unsigned take_field(fsvg_str *rest, fsvg_str *bytes)
{
    unsigned tag = rest->len > 0 ? (uint8_t)rest->ptr[0] : 0;
    size_t length = 0, at = 1;
    for (int shift = 0; shift < 35 && at < rest->len; shift += 7) {
        uint8_t byte = (uint8_t)rest->ptr[at++];
        length |= (size_t)(byte & 0x7f) << FSVG_MIN(shift, 25);
        if (byte < 0x80)
            break;
    }
    *bytes = fsvg_str_head(fsvg_str_skip(*rest, at), length);
    *rest = fsvg_str_skip(*rest, at + bytes->len);
    return tag % 8 == 2 && at > 1 ? tag / 8 : 0;
}

/* A Perfetto trace is protobuf field 1, again and again. */
static bool is_perfetto(fsvg_str head)
{
    enum {
        ENOUGH_PACKETS = 4
    };
    bool is_binary = false;
    for (int packets = 0; packets < ENOUGH_PACKETS; packets++) {
        fsvg_str packet;
        if (take_field(&head, &packet) != 1)
            return false;
        for (size_t i = 0; i < packet.len; i++)
            is_binary |= (uint8_t)packet.ptr[i] < '\t';
    }
    return is_binary;
}

/* OTLP has resources in field 1, and in field 2 tables that each start with an empty entry. */
static bool is_open_telemetry(fsvg_str head)
{
    fsvg_str tables, entry;
    unsigned field;
    while ((field = take_field(&head, &tables)) == 1)
        continue;
    return field == 2 && take_field(&tables, &entry) > 0 && entry.len == 0;
}

static bool is_utf16(fsvg_str head)
{
    enum {
        SAMPLE = 16
    };
    if (head.len < SAMPLE)
        return false;
    for (size_t i = 0; i < SAMPLE; i++) {
        if ((head.ptr[i] == '\0') != ((i % 2 == 0) == (head.ptr[0] == '\0')))
            return false;
    }
    return true;
}

static const char *binary_advice(fsvg_str head)
{
    if (fsvg_holds_at(head, 0, FSVG_STR("\177ELF")) && fsvg_holds_at(head, 16, FSVG_STR("\4\0")))
        return "this is a core dump, not a profile; record the running program with `perf record "
               "-g`, then run `perf script | flamesvg -o out.svg`";
    /* Memray packs its captures with LZ4, which leaves their first bytes as they are. */
    if (fsvg_str_starts(head, LZ4_MAGIC) && fsvg_str_has(fsvg_str_head(head, 32), "memray"))
        return memray_capture;
    if (fsvg_str_starts(head, "MOJ") && fsvg_str_has(fsvg_str_head(head, 16), "\1austin"))
        return "this is Austin's binary format, MOJO; run `mojo2austin FILE out.txt`, then "
               "`flamesvg out.txt --countname microseconds -o out.svg`";
    if (fsvg_str_starts(head, "PK\3\4") && fsvg_str_has(fsvg_str_head(head, 1024), ".trace/"))
        return "this is a zipped Instruments recording; run `unzip FILE`, then " XCTRACE_EXPORT;
    const char *advice = fsvg_signature_advice(head, signatures, FSVG_COUNT(signatures));
    if (advice)
        return advice;
    if (fsvg_str_starts(head, "go 1.") && fsvg_str_has(fsvg_str_head(head, 16), " trace"))
        return "this is a Go execution trace; run `go tool trace -pprof=sched FILE | flamesvg -o "
               "out.svg` (or -pprof=net, sync or syscall)";
    if (is_utf16(head))
        return unmarked_utf16;
    if (is_etl(head))
        return "this is a Windows event trace (.etl); on Windows, run `samply import --save-only "
               "FILE`, then "
               "draw profile.json.gz, or save it from PerfView in speedscope's format";
    if (is_open_telemetry(head))
        return open_telemetry;
    if (is_perfetto(head))
        return "this is a Perfetto trace; run `traceconv json FILE out.json`, then draw out.json "
               "(for CPU or heap samples, `traceconv profile FILE`)";
    return NULL;
}

/* Stricter than a bracket, which a folded stack such as `[unknown];main` also starts with. */
static bool starts_as_json(fsvg_str head)
{
    fsvg_str inside = fsvg_str_trim_start(fsvg_str_skip(head, 1));
    if (!inside.len || inside.ptr[0] == '\0')
        return false;
    return (head.ptr[0] == '{' && strchr("\"}", inside.ptr[0])) ||
           (head.ptr[0] == '[' && strchr("\"{[]", inside.ptr[0]));
}

static const char *json_advice(fsvg_str head)
{
    if (!starts_as_json(head))
        return NULL;
    for (size_t i = 0; i < FSVG_COUNT(json_keys); i++) {
        if (fsvg_json_head_find(head, json_keys[i].text, NULL) != FSVG_JSON_NONE)
            return json_keys[i].advice;
    }
    if (fsvg_json_head_find(head, "frames", NULL) == FSVG_JSON_ARRAY &&
        (fsvg_str_has(head, "\"resourceId\"") || fsvg_str_has(head, "\"stackId\"")))
        return self_profile;
    if (fsvg_str_has(fsvg_str_head(head, 64), "\"attached_probes\""))
        return "this is bpftrace's JSON; run bpftrace without `-f json`";
    return "this is JSON, but no profile that flamesvg knows; --list-formats shows what it reads, "
           "and `flamesvg size FILE` reads the files of bundlers";
}

static const char *markup_advice(fsvg_str head)
{
    fsvg_str start = fsvg_str_head(head, 1024);
    if (fsvg_str_is_any_case(fsvg_str_head(head, 14), "<!doctype html") ||
        fsvg_str_is_any_case(fsvg_str_head(head, 5), "<html")) {
        if (fsvg_str_has(start, "<title>Tree view</title>"))
            return "this is async-profiler's call tree; record with `asprof -d 30 -f app.jfr PID` "
                   "or `-o flamegraph`, then draw that file";
        return "this is an HTML page, not a profile (if it was downloaded, perhaps a login or "
               "error page); `flamesvg size FOLDER` weighs a site";
    }
    if (fsvg_str_has(start, "<trace-toc"))
        return instruments_trace;
    if (fsvg_str_starts(head, "<?xml"))
        return "this is XML, but neither a flame-graph SVG nor the output of `xctrace export`; "
               "--list-formats shows what flamesvg reads";
    return NULL;
}

static const char *text_advice(fsvg_str head)
{
    head = fsvg_str_trim_start(head);
    fsvg_str first_line = fsvg_str_split(head, '\n').before;
    if ((fsvg_str_starts(head, "Function") || fsvg_str_starts(head, "Index ")) &&
        fsvg_str_has(first_line, "CPU Time:"))
        return vtune_report;
    if (fsvg_str_has(head, "\n   ncalls  tottime  percall  cumtime"))
        return "this is cProfile's table, which does not say who called whom; save the data with "
               "`python -m cProfile -o app.prof SCRIPT`, then draw app.prof";
    if (fsvg_str_has(fsvg_str_head(head, 8192), "\n    target:  "))
        return "these are stacks from BCC's offwaketime or wakeuptime; run it with -f, which folds "
               "them";
    for (size_t i = 0; i < FSVG_COUNT(text_signs); i++) {
        if (fsvg_str_starts(head, text_signs[i].start) && fsvg_str_has(head, text_signs[i].later))
            return text_signs[i].advice;
    }
    return NULL;
}

const char *fsvg_unsupported_advice(fsvg_str head)
{
    fsvg_str text = fsvg_str_trim_start(head);
    const char *advice = text_advice(head);
    if (!advice)
        advice = binary_advice(head);
    if (advice)
        return advice;
    return fsvg_str_starts(text, "<") ? markup_advice(text) : json_advice(text);
}

static bool is_system_call(fsvg_str line)
{
    size_t result = fsvg_str_find_last(line, " = ");
    return result != FSVG_NOT_FOUND &&
           fsvg_str_ends(fsvg_str_trim_end(fsvg_str_head(line, result)), ")");
}

static bool is_benchmark_result(fsvg_str line)
{
    return fsvg_str_has(line, " ns/op") || fsvg_str_has(line, " ns/iter") ||
           fsvg_str_has(line, " ops/s");
}

static bool is_table_row(fsvg_str line)
{
    fsvg_decimal number;
    size_t fields = 0, numbers = 0;
    for (fsvg_str field; line.len > 0; line = fsvg_str_skip(line, field.len + 1)) {
        field = fsvg_str_until(line, " \t,;|");
        fields += field.len > 0;
        numbers += fsvg_parse_decimal(field, &number);
    }
    return fields > 1 && numbers * 2 >= fields;
}

const char *fsvg_kind_of_text(fsvg_str head)
{
    enum {
        MOST_LINES = 100
    };
    static const struct {
        bool (*fits)(fsvg_str line);
        const char *kind;
    } kinds[] = {
        {is_system_call, "a trace of system calls, which holds no stacks"},
        {is_benchmark_result, "the results of a benchmark, not a profile of it"},
        {fsvg_is_listed_symbol,
         "a list of symbols, not a profile; `flamesvg size` weighs the program"},
        {fsvg_starts_with_time, "a log, not a profile"},
        {is_table_row, "a table of numbers, not a profile"},
    };
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++) {
        size_t lines = 0, fitting = 0;
        for (fsvg_str rest = head, line; lines < MOST_LINES && fsvg_str_next_line(&rest, &line);) {
            lines += fsvg_str_trim(line).len > 0;
            fitting += kinds[i].fits(line);
        }
        if (fitting * 2 > lines)
            return kinds[i].kind;
    }
    return NULL;
}

const char *fsvg_unsupported_folder_advice(fsvg_str path)
{
    fsvg_str_drop_suffix(&path, "/");
    fsvg_str name = fsvg_str_split_last(path, '/').after;
    uint64_t run;
    if (fsvg_str_ends(name, ".trace"))
        return instruments_trace;
    if (fsvg_str_ends(name, ".data"))
        return "this is a recording of `perf record --threads` or `--kcore`; run `perf script -i "
               "FOLDER | flamesvg -o out.svg`";
    if (name.len > 4 && name.len <= 8 && name.ptr[0] == 'r' &&
        fsvg_parse_uint(fsvg_str_head(fsvg_str_skip(name, 1), 3), &run))
        return vtune_report;
    return NULL;
}
