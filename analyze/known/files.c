/* What the name of a source file or a binary says. */
#include "analyze/known/known.h"

const fsvg_word_list fsvg_known_runtime_modules = FSVG_WORDS(
    "CoreFoundation", "Foundation", "KERNEL32", "KERNELBASE", "KernelBase", "MSVCP*", "VCRUNTIME*",
    "[vdso]", "coreclr", "dyld", "java", "kernel32", "ld", "ld-*", "libSystem", "libc", "libc++",
    "libc++abi", "libcoreclr", "libdispatch", "libdl", "libdyld", "libgcc_s", "libgomp", "libjava",
    "libjli", "libjvm", "libm", "libnet", "libnio", "libnode", "libobjc", "libpthread",
    "libpython*", "libresolv", "librt", "libruby*", "libstdc++", "libswift*", "libsystem_*",
    "libunwind", "libxul", "libzip", "linux-vdso", "msvcp*", "msvcrt", "node", "ntdll", "perl",
    "php", "python", "python2*", "python3*", "ruby", "ruby2*", "ruby3*", "ucrtbase", "vcruntime*",
    "vgpreload_*");

const fsvg_word_list fsvg_known_kernel_modules =
    FSVG_WORDS("[guest.kernel*", "[kernel*", "genunix", "kernel", "kernel.kallsyms",
               "kernel.release*", "mach_kernel", "ntoskrnl*", "unix", "vmlinux*");

const fsvg_word_list fsvg_known_anonymous_modules =
    FSVG_WORDS("???", "[JIT*", "[anon*", "[heap]", "[jit]", "[stack*", "[unknown]", "[uprobes]",
               "anon", "jitted-*", "unknown");

const fsvg_word_list fsvg_known_vdso_modules =
    FSVG_WORDS("[sigpage]", "[vdso*", "[vectors]", "[vsyscall]");

const fsvg_word_list fsvg_known_vendor_folders =
    FSVG_WORDS(".cargo/", ".conan2/", "_deps/", "cargo/registry/", "external/", "third-party/",
               "third_party/", "usr/include/", "vcpkg_installed/", "vendor/");

const fsvg_word_list fsvg_known_npm_folders =
    FSVG_WORDS("ajax/libs/", "cdn.jsdelivr.net/npm/", "esm.sh/", "node_modules/", "unpkg.com/");

const fsvg_word_list fsvg_known_python_extensions = FSVG_WORDS("py", "pyc", "pyx");

const fsvg_word_list fsvg_known_ruby_extensions = FSVG_WORDS("erb", "rake", "rb", "ru");

const fsvg_word_list fsvg_known_ruby_internals = FSVG_WORDS("<cfunc>", "<internal:*");

const fsvg_word_list fsvg_known_javascript_extensions =
    FSVG_WORDS("cjs", "js", "jsx", "mjs", "mts", "svelte", "ts", "tsx", "vue", "wasm");

const fsvg_word_list fsvg_known_javascript_runtimes = FSVG_WORDS("bun:*", "ext:*", "node:*");

const fsvg_word_list fsvg_known_browser_scripts =
    FSVG_WORDS("chrome:*", "extensions::*", "moz-src:*", "resource:*", "self-hosted");

const fsvg_word_list fsvg_known_browser_extensions =
    FSVG_WORDS("chrome-extension:*", "moz-extension:*");
