/* Functions that are known by name, for frames that come without their library. */
#include "analyze/known/known.h"

static const fsvg_known_library libraries[] = {
    {"libc", FSVG_ORIGIN_RUNTIME,
     FSVG_WORDS("_IO_*", "__GI_*", "__brk", "__clone*", "__fprintf*", "__futex_*", "__libc_*",
                "__lll_*", "__mem*", "__mmap", "__mpn_*", "__munmap", "__poll", "__printf*",
                "__pthread_*", "__read", "__select", "__snprintf*", "__sprintf*", "__str*",
                "__tls_*", "__vdso_*", "__vfprintf*", "__vsnprintf*", "__write", "_dl_*", "_int_*",
                "_start", "calloc", "cfree", "cfree@*", "clock_gettime*", "clock_nanosleep*",
                "clone", "clone3", "epoll_wait", "fprintf", "free", "malloc", "malloc_consolidate",
                "memchr", "memcmp", "memcpy", "memmove", "memset", "mmap", "msort_with_*", "munmap",
                "nanosleep", "printf", "pthread_*", "qsort", "qsort_r", "realloc", "snprintf",
                "start_thread", "strchr", "strcmp", "strcpy", "strlen", "sysmalloc*",
                "unlink_chunk*", "vfprintf", "vsnprintf")},
    {"libm", FSVG_ORIGIN_RUNTIME,
     FSVG_WORDS("__acos*", "__asin*", "__atan*", "__cos*", "__exp*", "__fmod*", "__ieee754_*",
                "__log*", "__pow*", "__sin*", "__tan*", "fmod")},
    {"std", FSVG_ORIGIN_RUNTIME,
     FSVG_WORDS("_Unwind_*", "__cxa_*", "__rdl_*", "__rust_*", "execute_native_thread_*",
                "operator delete*", "operator new*")},
    {"python", FSVG_ORIGIN_RUNTIME,
     FSVG_WORDS("PyEval_*", "PyObject_*", "PyRun_*", "Py_*", "_Py*", "pymain_*")},
    {"ruby", FSVG_ORIGIN_RUNTIME, FSVG_WORDS("rb_*", "vm_call_*", "vm_exec*")},
    {"v8", FSVG_ORIGIN_RUNTIME,
     FSVG_WORDS("Builtin:*", "Builtins_*", "BytecodeHandler:*", "RegExp.*", "Stub:*", "uv_*")},
    {"jvm", FSVG_ORIGIN_RUNTIME,
     FSVG_WORDS("CompileBroker::*", "I2C/C2I adapters*", "Interpreter", "JVM_*", "JavaCalls::*",
                "JavaMain", "JavaThread::*", "Java_java_*", "Java_sun_*", "StubRoutines*",
                "VMThread::*", "call_stub", "itable chunks", "itable stub", "vtable chunks",
                "vtable stub")},
    {"libz", FSVG_ORIGIN_DEPENDENCY,
     FSVG_WORDS("_tr_*", "adler32*", "compress2", "compress_block", "crc32_z", "deflate",
                "deflate_*", "fill_window", "inflate", "inflate_*", "longest_match")},
    {"libzstd", FSVG_ORIGIN_DEPENDENCY, FSVG_WORDS("FSE_*", "HUF_*", "ZSTD_*")},
    {"liblz4", FSVG_ORIGIN_DEPENDENCY, FSVG_WORDS("LZ4_*")},
    {"libsqlite3", FSVG_ORIGIN_DEPENDENCY, FSVG_WORDS("sqlite3*")},
    {"libcrypto", FSVG_ORIGIN_DEPENDENCY,
     FSVG_WORDS("BN_*", "CRYPTO_*", "EVP_*", "OPENSSL_*", "SSL_*")},
    {"kernel", FSVG_ORIGIN_KERNEL,
     FSVG_WORDS("SyS_*", "__alloc_pages*", "__arm64_sys_*", "__do_softirq", "__do_sys_*",
                "__handle_mm_fault", "__irq_exit*", "__schedule", "__sysvec_*", "__x64_sys_*",
                "_raw_spin_*", "apic_timer_interrupt", "asm_common_*", "asm_exc_*", "asm_sysvec_*",
                "clear_page_*", "common_interrupt", "copy_user_*", "cpu_startup_entry", "cpuidle_*",
                "default_idle*", "do_IRQ", "do_anonymous_page", "do_idle", "do_syscall_*",
                "do_user_addr_fault", "el0_*", "el0t_*", "entry_SYSCALL*", "exc_*",
                "exit_to_user_*", "ext4_*", "finish_task_switch*", "get_page_from_freelist",
                "handle_mm_fault", "handle_softirqs", "intel_idle*", "irq_exit*", "irqentry_*",
                "ksys_*", "kthread", "native_safe_halt", "page_fault", "pv_native_*", "ret_from_*",
                "sys_epoll_wait", "sys_futex", "sys_read", "sys_write", "syscall_exit_*",
                "system_call_*", "sysvec_*", "tracesys", "vfs_*", "x64_sys_call")},
};

const fsvg_known_library *fsvg_find_known_library(fsvg_str function)
{
    for (size_t i = 0; i < FSVG_COUNT(libraries); i++)
        if (fsvg_is_known(&libraries[i].functions, function))
            return &libraries[i];
    return NULL;
}

const fsvg_word_list fsvg_known_closed_packages =
    FSVG_WORDS("libc", "liblz4", "libm", "libz", "libzstd");

const fsvg_word_list fsvg_known_gateways =
    FSVG_WORDS("__GI___clone*", "__GI___qsort*", "__GI_exit", "__call_tls_dtors", "__clone*",
               "__cxa_*", "__libc_start*", "__nptl_*", "__pthread_once*", "__restore_rt",
               "__run_exit_handlers", "__start_context", "_dl_*", "_start", "bsearch", "call_init*",
               "clone", "clone3", "exit", "msort_*", "pthread_once*", "qsort*", "start_thread");

const fsvg_word_list fsvg_known_kernel_entries =
    FSVG_WORDS("apic_timer_interrupt", "asm_*", "el0t_*", "entry_*", "page_fault", "ret_from_*",
               "system_call*", "tracesys");

const fsvg_word_list fsvg_known_entry_points = FSVG_WORDS(
    "(anonymous*", "<main>", "<module>", "BaseThreadInitThunk", "RtlUserThreadStart",
    "__GI___clone*", "__clone*", "__libc_start*", "_dl_start*", "_find_and_load", "_pthread_start",
    "_run_module_as_main", "_start", "clone", "clone3", "main", "runtime._*", "runtime.goexit*",
    "runtime.main", "runtime.mcall*", "runtime.morestack*", "runtime.mstart*",
    "runtime.systemstack*", "start", "start_thread", "thread_start");

const fsvg_word_list fsvg_known_waits = FSVG_WORDS(
    "(idle)", "NtWaitFor*", "PollWrapper", "WaitForWorkerEvents", "ZwWaitFor*",
    "__GI___clock_nanosleep", "__GI___poll", "__clock_nanosleep*", "__futex_abstimed_wait*",
    "__nanosleep", "__poll", "__psynch_cvwait", "__select", "__semwait_signal", "__ulock_wait",
    "__workq_kernreturn", "_wait_for_tstate_lock", "accept0", "acpi_idle_*", "clock_nanosleep*",
    "cpu_do_idle", "cpu_idle", "default_idle", "epollWait", "epoll_pwait*", "epoll_wait",
    "epollwait", "futex_wait*", "gopark", "idle", "intel_idle*", "kevent", "kevent64",
    "mach_msg2_trap", "mach_msg_trap", "mwait_idle*", "nanosleep", "native_safe_halt", "park",
    "parkNanos", "poll_idle", "ppoll", "pthread_cond_timedwait*", "pthread_cond_wait*",
    "pv_native_safe_halt", "semaphore_wait_trap", "sleep", "sleep0", "sleepNanos0", "socketAccept",
    "usleep", "wait0", "waitForReferencePendingList", "xen_hypercall_sched_op");

const fsvg_word_list fsvg_known_library_waits =
    FSVG_WORDS("Wait", "pause", "poll", "select", "wait");

const fsvg_word_list fsvg_known_preemptions =
    FSVG_WORDS("runtime.asyncPreempt", "runtime.asyncPreempt.abi0");
