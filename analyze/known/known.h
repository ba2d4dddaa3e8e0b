/* What ecosystems call things, as tables. To teach flamesvg a package, a wait or a placeholder, add
 * a word to its list; nothing else needs to change. */
#ifndef FSVG_ANALYZE_KNOWN_KNOWN_H
#define FSVG_ANALYZE_KNOWN_KNOWN_H

#include "analyze/known/words.h"

typedef enum fsvg_origin {
    FSVG_ORIGIN_NONE, /* the root, a thread or label, or a frame that nothing is known about */
    FSVG_ORIGIN_APPLICATION,
    FSVG_ORIGIN_DEPENDENCY,
    FSVG_ORIGIN_RUNTIME, /* the language's runtime and standard library, and the C library */
    FSVG_ORIGIN_KERNEL,
    FSVG_ORIGIN_COUNT,
} fsvg_origin;

/* packages.c */
extern const fsvg_word_list fsvg_known_go_library;  /* the first folder of an import path */
extern const fsvg_word_list fsvg_known_jvm_library; /* one or two parts of a package; .NET's too */
extern const fsvg_word_list fsvg_known_jvm_packages;
extern const fsvg_word_list fsvg_known_python_library; /* top modules, as py-spy drops the folder */
extern const fsvg_word_list fsvg_known_python_packages;
extern const fsvg_word_list fsvg_known_ruby_library;
extern const fsvg_word_list fsvg_known_runtime_namespaces; /* of C++, and crates */
extern const fsvg_word_list fsvg_known_dependency_namespaces;

/* files.c */
extern const fsvg_word_list fsvg_known_runtime_modules; /* without extension or version */
extern const fsvg_word_list fsvg_known_kernel_modules;
extern const fsvg_word_list
    fsvg_known_anonymous_modules;                    /* memory that is no file, as for JIT code */
extern const fsvg_word_list fsvg_known_vdso_modules; /* in brackets, yet not the kernel */
extern const fsvg_word_list fsvg_known_vendor_folders;
extern const fsvg_word_list fsvg_known_npm_folders; /* a package's name follows */
extern const fsvg_word_list fsvg_known_python_extensions;
extern const fsvg_word_list fsvg_known_ruby_extensions;
extern const fsvg_word_list fsvg_known_ruby_internals;
extern const fsvg_word_list fsvg_known_javascript_extensions;
extern const fsvg_word_list fsvg_known_javascript_runtimes;
extern const fsvg_word_list fsvg_known_browser_scripts;
extern const fsvg_word_list fsvg_known_browser_extensions;

/* functions.c */
extern const fsvg_word_list fsvg_known_closed_packages; /* call no code but their own */
extern const fsvg_word_list
    fsvg_known_gateways; /* except here, where threads start and callbacks run */
extern const fsvg_word_list
    fsvg_known_kernel_entries; /* reversed, they seem to call what they interrupt */
extern const fsvg_word_list
    fsvg_known_entry_points;                  /* rightly start a stack, even if also called */
extern const fsvg_word_list fsvg_known_waits; /* where threads sleep, by a function's own name */
extern const fsvg_word_list fsvg_known_library_waits; /* the same, unless the application has one */
extern const fsvg_word_list fsvg_known_preemptions;   /* take the samples of what they interrupt */

typedef struct fsvg_known_library {
    const char *package;
    fsvg_origin origin;
    fsvg_word_list functions;
} fsvg_known_library;

/* NULL when the name alone does not tell. */
const fsvg_known_library *fsvg_find_known_library(fsvg_str function);

/* placeholders.c */
extern const fsvg_word_list fsvg_known_anonymous_functions; /* told apart only by their place */
extern const fsvg_word_list fsvg_known_engine_states;
extern const fsvg_word_list fsvg_known_truncation_marks;

/* stackcollapse-perf.pl names a frame with no symbol after its library, in brackets. */
bool fsvg_is_bracketed_name(fsvg_str name);
/* Whether a profiler wrote this for want of a symbol: "", "[unknown]", "[libz.so.1]", "0x4f2a". */
bool fsvg_is_placeholder_name(fsvg_str name);

#endif
