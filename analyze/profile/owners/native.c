/* C, C++ and Rust: judged by namespace, source path, library, and last by well-known names. */
#include "analyze/profile/owners/clues.h"

static const char runtime_modules[] =
    "libc libm libdl librt libpthread ld ld-* libstdc++ libc++ libc++abi libgcc_s libgomp "
    "libunwind vgpreload_* libresolv [vdso] linux-vdso libsystem_* libSystem libdyld dyld libobjc "
    "libdispatch "
    "libswift* CoreFoundation Foundation ntdll kernel32 KERNEL32 KernelBase KERNELBASE ucrtbase "
    "msvcrt msvcp* vcruntime* MSVCP* VCRUNTIME* libjvm libjava libjli libnio libnet libzip java "
    "libcoreclr coreclr "
    "python python2* python3* libpython* ruby ruby2* ruby3* libruby* node libnode libxul perl php ";

static const char runtime_namespaces[] =
    "std core alloc hashbrown compiler_builtins __rustc __gnu_cxx __cxxabiv1 __gnu_debug v8 node ";

static const char dependency_namespaces[] =
    "Eigen absl actix_web anyhow asio axum boost bytes chrono clap crossbeam* cv flate2 fmt folly "
    "futures* google grpc* h2 http hyper* image itertools leveldb log memchr miniz_oxide mio "
    "nlohmann parking_lot* prost rand rand_* rapidjson rayon* regex* reqwest ring rocksdb rustls "
    "serde* simdjson smallvec spdlog sqlx* tbb tcmalloc tokio* tonic tower* tracing* zstd* "
    "brotli lz4* snappy zlib* ";

/* For frames that come without their library, as in folded stacks. */
static const struct {
    const char *package;
    fsvg_origin origin;
    const char *names;
} well_known[] = {
    {"libc", FSVG_ORIGIN_RUNTIME,
     "_start __libc_* __GI_* _IO_* _dl_* _int_* __mem* __str* __pthread_* pthread_* __lll_* "
     "__vfprintf* __vsnprintf* __printf* __fprintf* __sprintf* __snprintf* __mpn_* __clone* "
     "__mmap __munmap __read __write __poll __select __brk __tls_* mmap munmap "
     "__vdso_* __futex_* start_thread clone clone3 malloc calloc realloc free cfree cfree@* "
     "malloc_consolidate unlink_chunk* sysmalloc* memcpy memmove memset memcmp memchr strlen "
     "strcmp strcpy strchr printf fprintf snprintf vfprintf vsnprintf qsort qsort_r msort_with_* "
     "epoll_wait nanosleep clock_nanosleep* clock_gettime* "},
    {"libm", FSVG_ORIGIN_RUNTIME,
     "__ieee754_* __sin* __cos* __tan* __asin* __acos* __atan* __exp* __log* __pow* __fmod* fmod "},
    {"std", FSVG_ORIGIN_RUNTIME, "__cxa_* _Unwind_* __rust_* __rdl_* execute_native_thread_* "},
    {"python", FSVG_ORIGIN_RUNTIME, "_Py* PyEval_* PyObject_* PyRun_* Py_* pymain_* "},
    {"ruby", FSVG_ORIGIN_RUNTIME, "rb_* vm_exec* vm_call_* "},
    {"v8", FSVG_ORIGIN_RUNTIME,
     "Builtins_* Builtin:* BytecodeHandler:* Stub:* RegExp:* RegExp.* uv_* "},
    {"jvm", FSVG_ORIGIN_RUNTIME,
     "Interpreter call_stub JVM_* JavaMain JavaCalls::* JavaThread::* VMThread::* "
     "CompileBroker::* Java_java_* Java_sun_* "},
    {"libz", FSVG_ORIGIN_DEPENDENCY,
     "deflate deflate_* inflate inflate_* longest_match fill_window compress_block compress2 "
     "adler32* crc32_z _tr_* "},
    {"libzstd", FSVG_ORIGIN_DEPENDENCY, "ZSTD_* HUF_* FSE_* "},
    {"liblz4", FSVG_ORIGIN_DEPENDENCY, "LZ4_* "},
    {"libsqlite3", FSVG_ORIGIN_DEPENDENCY, "sqlite3* "},
    {"libcrypto", FSVG_ORIGIN_DEPENDENCY, "SSL_* EVP_* BN_* CRYPTO_* OPENSSL_* "},
    {"kernel", FSVG_ORIGIN_KERNEL,
     "system_call_* tracesys SyS_* sys_read sys_write sys_futex sys_epoll_wait page_fault do_IRQ "
     "apic_timer_interrupt entry_SYSCALL* do_syscall_* x64_sys_call __x64_sys_* __arm64_sys_* "
     "__do_sys_* el0_* el0t_* "
     "ksys_* vfs_* asm_exc_* asm_sysvec_* asm_common_* common_interrupt exc_* ret_from_* sysvec_* "
     "__sysvec_* "
     "do_user_addr_fault handle_mm_fault __handle_mm_fault do_anonymous_page clear_page_* "
     "copy_user_* irqentry_* irq_exit* __irq_exit* __do_softirq handle_softirqs __schedule "
     "finish_task_switch* _raw_spin_* kthread do_idle cpu_startup_entry "
     "native_safe_halt pv_native_* default_idle* intel_idle* cpuidle_* syscall_exit_* "
     "exit_to_user_* __alloc_pages* get_page_from_freelist ext4_* "},
};

bool fsvg_is_kernel_module(fsvg_str module)
{
    fsvg_str base = fsvg_str_split_last(module, '/').after;
    return fsvg_is_listed("[kernel* [guest.kernel* kernel.kallsyms vmlinux* kernel kernel.release* "
                          "mach_kernel genunix unix ntoskrnl* ",
                          base) ||
           fsvg_str_ends(base, ".ko") || fsvg_str_has(base, ".ko.") ||
           (fsvg_str_starts(base, "[") && fsvg_str_ends(base, "]") &&
            !fsvg_is_listed("[vdso* [vsyscall] [unknown] [heap] [stack* [anon* [JIT* ", base));
}

/* "libssl" of "libssl.so.3", and "libc" of "libc-2.31.so". */
static fsvg_str library_name(fsvg_str base)
{
    fsvg_str name = fsvg_str_until(base, ".");
    fsvg_split version = fsvg_str_split_last(name, '-');
    uint64_t number;
    bool has_version = version.found && fsvg_parse_uint(version.after, &number) &&
                       name.len + 1 < base.len && fsvg_is_digit(base.ptr[name.len + 1]);
    return has_version ? version.before : name;
}

static fsvg_verdict judge_module(fsvg_str module)
{
    fsvg_str base = fsvg_str_split_last(module, '/').after, rest;
    if (fsvg_is_listed("[unknown] unknown ??? [anon* [heap] [stack* [JIT* anon jitted-* ", base) ||
        (fsvg_str_starts(base, "perf-") && fsvg_str_ends(base, ".map")))
        return (fsvg_verdict){.origin = FSVG_ORIGIN_NONE};

    fsvg_verdict verdict = {.package = library_name(base), .origin = FSVG_ORIGIN_DEPENDENCY};
    bool is_shared = fsvg_str_has(base, ".so") || fsvg_str_ends(base, ".dylib") ||
                     fsvg_str_is_any_case(fsvg_str_split_last(base, '.').after, "dll") ||
                     fsvg_str_ends(base, ".node");
    if (fsvg_path_under(module, "site-packages/", &rest) ||
        fsvg_path_under(module, "dist-packages/", &rest))
        verdict.package = fsvg_str_until(rest, "/.");
    else if (fsvg_is_listed(runtime_modules, verdict.package) ||
             fsvg_str_has(module, "/lib-dynload/") || fsvg_str_starts(module, "/System/"))
        verdict.origin = FSVG_ORIGIN_RUNTIME;
    else if (!is_shared)
        verdict.origin = FSVG_ORIGIN_APPLICATION;
    return verdict;
}

/* The first part of a qualified name, after any return type: "geo" in "int geo::Tree<T>::size()".
 * A lone class, as in "Parser::next", is no namespace. */
static fsvg_str first_namespace(fsvg_str name)
{
    size_t start = 0, end = 0, parts = 0, depth = 0;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        if (depth == 0 && (c == '(' || (c == 'o' && i > 0 && strchr(": ", name.ptr[i - 1]) &&
                                        fsvg_str_starts(fsvg_str_skip(name, i), "operator"))))
            break;
        if (c == '<' || c == '{' || c == '[')
            depth++;
        else if (c == '>' || c == '}' || c == ']')
            depth -= depth > 0;
        else if (depth == 0 && (c == ' ' || c == '&' || c == '*'))
            start = i + 1, parts = 0;
        else if (depth == 0 && c == ':' && i > 0 && name.ptr[i - 1] == ':' && parts++ == 0)
            end = i - 1;
    }
    if (parts == 0 || (parts == 1 && fsvg_is_capital(name.ptr[start])))
        return FSVG_STR("");
    return fsvg_str_until(fsvg_str_skip(fsvg_str_head(name, end), start), "<[");
}

/* The crate of a Rust type or trait, as written inside angle brackets. */
static fsvg_str crate_of(fsvg_str type)
{
    while (fsvg_str_drop_prefix(&type, "<") || fsvg_str_drop_prefix(&type, "&") ||
           fsvg_str_drop_prefix(&type, "mut ") || fsvg_str_drop_prefix(&type, "dyn "))
        continue;
    fsvg_str crate = fsvg_str_until(type, ":<> [(");
    fsvg_str rest = fsvg_str_skip(type, crate.len);
    return fsvg_str_starts(rest, "::") || fsvg_str_starts(rest, "[") ? crate : FSVG_STR("");
}

/* In `<Type as Trait>::method`, the code is the type's unless only the trait is someone's own. */
static fsvg_str namespace_of(fsvg_str name)
{
    if (!fsvg_str_starts(name, "<"))
        return first_namespace(name);
    fsvg_str type = crate_of(name);
    size_t as = fsvg_str_find_last(name, " as ");
    if (as == FSVG_NOT_FOUND)
        return type.len || !fsvg_str_has(name, ">::") ? type : FSVG_STR("core");
    fsvg_str trait = crate_of(fsvg_str_skip(name, as + 4));
    bool is_foreign_type = type.len == 0 || (fsvg_is_listed(runtime_namespaces, type) &&
                                             !fsvg_is_listed(runtime_namespaces, trait));
    return is_foreign_type && trait.len > 0 ? trait : type;
}

static fsvg_origin origin_of_source(fsvg_str file)
{
    static const char *const vendored[] = {
        ".cargo/", "cargo/registry/", "vendor/",   "third_party/",     "third-party/",
        "_deps/",  ".conan2/",        "external/", "vcpkg_installed/", "usr/include/",
    };
    fsvg_str rest;
    if (fsvg_str_starts(file, "/rustc/") || fsvg_str_has(file, "include/c++/") ||
        fsvg_path_under(file, "sysdeps/", &rest))
        return FSVG_ORIGIN_RUNTIME;
    for (size_t i = 0; i < FSVG_COUNT(vendored); i++)
        if (fsvg_path_under(file, vendored[i], &rest))
            return FSVG_ORIGIN_DEPENDENCY;
    return fsvg_str_ends(file, ".rs") ? FSVG_ORIGIN_APPLICATION : FSVG_ORIGIN_NONE;
}

static bool judge_well_known(fsvg_str name, fsvg_verdict *verdict)
{
    fsvg_str_drop_suffix(&name, "@plt");
    if (fsvg_str_starts(name, "operator new") || fsvg_str_starts(name, "operator delete"))
        name = FSVG_STR("__cxa_");
    for (size_t i = 0; i < FSVG_COUNT(well_known); i++)
        if (fsvg_is_listed(well_known[i].names, name)) {
            *verdict = (fsvg_verdict){.package = fsvg_str_of(well_known[i].package),
                                      .origin = well_known[i].origin};
            return true;
        }
    return false;
}

fsvg_verdict fsvg_judge_native(const fsvg_clues *clues)
{
    fsvg_verdict verdict = {.origin = FSVG_ORIGIN_NONE};
    if (clues->module.len > 0)
        verdict = judge_module(clues->module);
    bool is_in_library = verdict.origin > FSVG_ORIGIN_APPLICATION;
    fsvg_str space = namespace_of(clues->name);
    if (space.len > 0) {
        verdict.package = space;
        verdict.language = FSVG_LANGUAGE_NAMESPACED;
    }
    if (fsvg_is_listed(runtime_namespaces, space)) {
        verdict.origin = FSVG_ORIGIN_RUNTIME;
        return verdict;
    }
    if (is_in_library)
        return verdict;

    /* A program's own file holds whatever was linked into it, but never the kernel. */
    fsvg_verdict known;
    if (space.len == 0 && judge_well_known(clues->name, &known) &&
        (known.origin != FSVG_ORIGIN_KERNEL || verdict.origin == FSVG_ORIGIN_NONE))
        return known;
    verdict.origin = origin_of_source(clues->file);
    if (verdict.origin == FSVG_ORIGIN_NONE) {
        verdict.is_guess = !fsvg_is_listed(dependency_namespaces, space);
        verdict.origin = verdict.is_guess ? FSVG_ORIGIN_APPLICATION : FSVG_ORIGIN_DEPENDENCY;
    }
    return verdict;
}
