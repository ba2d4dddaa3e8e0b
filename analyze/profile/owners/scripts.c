/* Python, Ruby, JavaScript and PHP, where the path of the source file tells the most. */
#include "analyze/profile/owners/clues.h"

/* py-spy shortens paths to the module, so these two lists stand in for the lost folder. */
static const char python_library[] =
    "_collections_abc _pydecimal _strptime _weakrefset abc argparse ast asyncio base64 bisect bz2 "
    "calendar codecs collections concurrent configparser contextlib copy copyreg csv ctypes "
    "dataclasses datetime decimal difflib dis email enum fnmatch fractions functools "
    "genericpath gettext glob gzip hashlib heapq hmac html http importlib inspect io ipaddress "
    "json linecache locale logging lzma multiprocessing numbers operator os pathlib pickle pkgutil "
    "posixpath pprint queue random re runpy sched selectors shlex shutil socket socketserver "
    "sqlite3 sre_compile sre_parse ssl statistics string struct subprocess tarfile tempfile "
    "encodings site textwrap threading tokenize traceback typing unittest urllib uuid warnings "
    "weakref wsgiref "
    "xml zipfile zoneinfo ";

static const char python_packages[] =
    "PIL _pytest aiohttp anyio asgiref asyncpg attr boto3 botocore bs4 celery click cryptography "
    "dask dateutil django fastapi flask gevent google grpc gunicorn h11 httpcore httpx jax jinja2 "
    "jsonschema kombu lxml marshmallow matplotlib networkx numba numpy pandas pluggy polars "
    "psycopg psycopg2 pyarrow pydantic pymongo pytz redis requests rest_framework scipy "
    "sentry_sdk simplejson sklearn sqlalchemy starlette sympy tensorflow torch tornado tqdm "
    "transformers twisted urllib3 uvicorn werkzeug yaml ";

static const char ruby_library[] =
    "benchmark bundler csv delegate did_you_mean digest erb error_highlight fileutils "
    "forwardable json logger monitor net openssl optparse psych "
    "rubygems securerandom set socket tempfile time timeout uri ";

static bool decide(fsvg_verdict *verdict, fsvg_str package, fsvg_origin origin)
{
    verdict->package = package;
    verdict->origin = origin;
    return true;
}

/* "json" of "json/encoder.py" and of "json.py". */
static fsvg_str top_module(fsvg_str path)
{
    return fsvg_str_until(path, "/.");
}

static fsvg_str after_first_folder(fsvg_str path)
{
    return fsvg_str_split(path, '/').after;
}

/* The application's own code is grouped by file, and a Python package's own file by its folder. */
static bool decide_own(fsvg_verdict *verdict, fsvg_str file)
{
    fsvg_str_drop_suffix(&file, "/__init__.py");
    fsvg_str base = fsvg_str_split_last(fsvg_str_until(file, "?#"), '/').after;
    return decide(verdict, top_module(base), FSVG_ORIGIN_APPLICATION);
}

static bool judge_python(fsvg_str file, fsvg_verdict *verdict)
{
    fsvg_str rest = file;
    if (fsvg_str_drop_prefix(&rest, "<frozen "))
        return decide(verdict, fsvg_str_until(rest, ".>"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_path_under(file, "site-packages/", &rest) ||
        fsvg_path_under(file, "dist-packages/", &rest))
        return decide(verdict, top_module(rest), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_path_under(file, "lib/python", &rest) || fsvg_path_under(file, "lib64/python", &rest))
        return decide(verdict, top_module(after_first_folder(rest)), FSVG_ORIGIN_RUNTIME);
    if (fsvg_path_under(file, "Lib/", &rest) && fsvg_is_listed(python_library, top_module(rest)))
        return decide(verdict, top_module(rest), FSVG_ORIGIN_RUNTIME);

    fsvg_str top = top_module(file);
    if (fsvg_is_listed(python_library, top))
        return decide(verdict, top, FSVG_ORIGIN_RUNTIME);
    if (fsvg_str_has(file, "/") && fsvg_is_listed(python_packages, top))
        return decide(verdict, top, FSVG_ORIGIN_DEPENDENCY);
    if (top.len > 0 && !fsvg_str_has(top, ":"))
        return decide(verdict, top, FSVG_ORIGIN_APPLICATION);
    return decide_own(verdict, file);
}

/* "net-http" of "net-http-0.4.1"; all of `folder` when it has no version. */
static fsvg_str gem_name(fsvg_str folder)
{
    for (size_t i = 0; i + 1 < folder.len; i++)
        if (folder.ptr[i] == '-' && fsvg_is_digit(folder.ptr[i + 1]))
            return fsvg_str_head(folder, i);
    return folder;
}

static bool judge_ruby(fsvg_str file, fsvg_verdict *verdict)
{
    fsvg_str rest;
    if (fsvg_str_starts(file, "<internal:") || fsvg_str_is(file, "<cfunc>"))
        return decide(verdict, FSVG_STR("ruby"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_path_under(file, "gems/", &rest))
        return decide(verdict, gem_name(fsvg_str_until(rest, "/")), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_path_under(file, "vendor_ruby/", &rest))
        return decide(verdict, top_module(rest),
                      fsvg_is_listed(ruby_library, top_module(rest)) ? FSVG_ORIGIN_RUNTIME
                                                                     : FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_path_under(file, "lib/ruby/", &rest))
        return decide(verdict, top_module(after_first_folder(rest)), FSVG_ORIGIN_RUNTIME);

    fsvg_str folder = fsvg_str_split(file, '/').before;
    if (folder.len < file.len && gem_name(folder).len < folder.len && fsvg_str_has(file, "/lib/"))
        return decide(verdict, gem_name(folder), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_is_listed(ruby_library, top_module(file)))
        return decide(verdict, top_module(file), FSVG_ORIGIN_RUNTIME);
    return decide_own(verdict, file);
}

/* "lodash" or "@babel/core", at the start of `path`. */
static fsvg_str npm_name(fsvg_str path)
{
    size_t scope = fsvg_str_starts(path, "@") ? fsvg_str_split(path, '/').before.len + 1 : 0;
    return fsvg_str_head(path, scope + fsvg_str_until(fsvg_str_skip(path, scope), "/@?").len);
}

static bool judge_javascript(fsvg_str file, fsvg_verdict *verdict)
{
    static const char *const package_folders[] = {"node_modules/", "unpkg.com/", "esm.sh/",
                                                  "cdn.jsdelivr.net/npm/", "ajax/libs/"};
    verdict->language = FSVG_LANGUAGE_JAVASCRIPT;
    fsvg_str rest;
    if (fsvg_path_under(file, "node_modules/.vite/deps/", &rest))
        return decide(verdict, top_module(rest), FSVG_ORIGIN_DEPENDENCY);
    for (size_t i = 0; i < FSVG_COUNT(package_folders); i++)
        if (fsvg_path_under(file, package_folders[i], &rest))
            return decide(verdict, npm_name(rest), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_is_listed("node:* ext:* bun:* ", file))
        return decide(verdict, fsvg_str_until(file, "/"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_str_starts(file, "wasm:"))
        return decide(verdict, FSVG_STR("wasm"), FSVG_ORIGIN_APPLICATION);
    if (fsvg_str_starts(file, "internal/"))
        return decide(verdict, FSVG_STR("node:internal"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_is_listed("self-hosted resource:* moz-src:* chrome:* extensions::* ", file))
        return decide(verdict, FSVG_STR("browser"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_is_listed("chrome-extension:* moz-extension:* ", file))
        return decide(verdict, FSVG_STR("extension"), FSVG_ORIGIN_DEPENDENCY);
    return decide_own(verdict, file);
}

static bool judge_php(fsvg_str file, fsvg_verdict *verdict)
{
    fsvg_str rest;
    if (!fsvg_path_under(file, "vendor/", &rest))
        return decide_own(verdict, file);
    size_t vendor = fsvg_str_until(rest, "/").len + 1;
    size_t name = fsvg_str_until(fsvg_str_skip(rest, vendor), "/").len;
    return decide(verdict, fsvg_str_head(rest, vendor + name), FSVG_ORIGIN_DEPENDENCY);
}

/* As rbspy writes them: "each [c function] - (unknown)" and "tap - unknown:92". */
static bool is_built_into_ruby(const fsvg_clues *clues)
{
    return fsvg_str_ends(clues->name, "[c function]") || fsvg_str_is(clues->file, "unknown");
}

bool fsvg_judge_script(const fsvg_clues *clues, fsvg_verdict *verdict)
{
    fsvg_str file = clues->file;
    if (is_built_into_ruby(clues))
        return decide(verdict, FSVG_STR("ruby"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_str_starts(clues->name, "<built-in "))
        return decide(verdict, FSVG_STR("builtins"), FSVG_ORIGIN_RUNTIME);
    if (file.len == 0)
        return false;
    fsvg_str extension = fsvg_str_split_last(fsvg_str_until(file, "?"), '.').after;
    if (fsvg_is_listed("py pyx pyc ", extension) || fsvg_str_starts(file, "<frozen "))
        return judge_python(file, verdict);
    if (fsvg_is_listed("rb erb rake ru ", extension) ||
        fsvg_is_listed("<internal:* <cfunc> ", file))
        return judge_ruby(file, verdict);
    if (fsvg_is_listed("js mjs cjs jsx ts mts tsx vue svelte wasm ", extension) ||
        fsvg_str_has(file, "://") || fsvg_is_listed("node:* ext:* bun:* self-hosted ", file))
        return judge_javascript(file, verdict);
    return fsvg_str_is(extension, "php") && judge_php(file, verdict);
}
