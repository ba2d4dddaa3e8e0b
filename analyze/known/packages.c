/* What each ecosystem calls its standard library, and its popular packages. */
#include "analyze/known/known.h"

const fsvg_word_list fsvg_known_go_library = FSVG_WORDS(
    "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database",
    "debug", "embed", "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image",
    "index", "internal", "io", "iter", "log", "maps", "math", "mime", "net", "os", "path", "plugin",
    "reflect", "regexp", "runtime", "slices", "sort", "strconv", "strings", "sync", "syscall",
    "testing", "text", "time", "unicode", "unique", "vendor", "weak");

const fsvg_word_list fsvg_known_jvm_library =
    FSVG_WORDS("Microsoft", "System", "android", "clojure", "com.android", "com.sun", "dalvik",
               "groovy", "java", "javax", "jdk", "kotlin", "libcore", "scala", "sun");

const fsvg_word_list fsvg_known_jvm_packages = FSVG_WORDS(
    "Newtonsoft", "akka", "androidx", "cats", "ch.qos", "com.alibaba", "com.amazonaws",
    "com.datastax", "com.esotericsoftware", "com.fasterxml", "com.google", "com.mongodb",
    "com.mysql", "com.squareup", "com.twitter", "com.zaxxer", "io.grpc", "io.ktor", "io.lettuce",
    "io.micrometer", "io.micronaut", "io.netty", "io.opentelemetry", "io.quarkus", "io.reactivex",
    "io.undertow", "io.vertx", "jakarta", "kafka", "kotlinx", "net.bytebuddy", "net.jpountz",
    "okhttp3", "okio", "org.apache", "org.bouncycastle", "org.codehaus", "org.eclipse",
    "org.elasticsearch", "org.glassfish", "org.gradle", "org.h2", "org.hibernate", "org.jboss",
    "org.jooq", "org.json", "org.junit", "org.openjdk", "org.postgresql", "org.rocksdb",
    "org.slf4j", "org.springframework", "org.xerial", "org.yaml", "play", "reactor",
    "redis.clients", "software.amazon", "zio");

const fsvg_word_list fsvg_known_python_library = FSVG_WORDS(
    "_collections_abc", "_pydecimal", "_strptime", "_weakrefset", "abc", "argparse", "ast",
    "asyncio", "base64", "bisect", "bz2", "calendar", "codecs", "collections", "concurrent",
    "configparser", "contextlib", "copy", "copyreg", "csv", "ctypes", "dataclasses", "datetime",
    "decimal", "difflib", "dis", "email", "encodings", "enum", "fnmatch", "fractions", "functools",
    "genericpath", "gettext", "glob", "gzip", "hashlib", "heapq", "hmac", "html", "http",
    "importlib", "inspect", "io", "ipaddress", "json", "linecache", "locale", "logging", "lzma",
    "multiprocessing", "numbers", "operator", "os", "pathlib", "pickle", "pkgutil", "posixpath",
    "pprint", "queue", "random", "re", "runpy", "sched", "selectors", "shlex", "shutil", "site",
    "socket", "socketserver", "sqlite3", "sre_compile", "sre_parse", "ssl", "statistics", "string",
    "struct", "subprocess", "tarfile", "tempfile", "textwrap", "threading", "tokenize", "traceback",
    "typing", "unittest", "urllib", "uuid", "warnings", "weakref", "wsgiref", "xml", "zipfile",
    "zoneinfo");

const fsvg_word_list fsvg_known_python_packages = FSVG_WORDS(
    "PIL", "_pytest", "aiohttp", "anyio", "asgiref", "asyncpg", "attr", "boto3", "botocore", "bs4",
    "celery", "click", "cryptography", "dask", "dateutil", "django", "fastapi", "flask", "gevent",
    "google", "grpc", "gunicorn", "h11", "httpcore", "httpx", "jax", "jinja2", "jsonschema",
    "kombu", "lxml", "marshmallow", "matplotlib", "networkx", "numba", "numpy", "pandas", "pluggy",
    "polars", "psycopg", "psycopg2", "pyarrow", "pydantic", "pymongo", "pytz", "redis", "requests",
    "rest_framework", "scipy", "sentry_sdk", "simplejson", "sklearn", "sqlalchemy", "starlette",
    "sympy", "tensorflow", "torch", "tornado", "tqdm", "transformers", "twisted", "urllib3",
    "uvicorn", "werkzeug", "yaml");

const fsvg_word_list fsvg_known_ruby_library = FSVG_WORDS(
    "benchmark", "bundler", "csv", "delegate", "did_you_mean", "digest", "erb", "error_highlight",
    "fileutils", "forwardable", "json", "logger", "monitor", "net", "openssl", "optparse", "psych",
    "rubygems", "securerandom", "set", "socket", "tempfile", "time", "timeout", "uri");

const fsvg_word_list fsvg_known_runtime_namespaces =
    FSVG_WORDS("__cxxabiv1", "__gnu_cxx", "__gnu_debug", "__rustc", "alloc", "compiler_builtins",
               "core", "hashbrown", "node", "std", "v8");

const fsvg_word_list fsvg_known_dependency_namespaces = FSVG_WORDS(
    "Eigen", "absl", "actix_web", "anyhow", "asio", "axum", "boost", "brotli", "bytes", "chrono",
    "clap", "crossbeam*", "cv", "flate2", "fmt", "folly", "futures*", "google", "grpc*", "h2",
    "http", "hyper*", "image", "itertools", "leveldb", "log", "lz4*", "memchr", "miniz_oxide",
    "mio", "nlohmann", "parking_lot*", "prost", "rand", "rand_*", "rapidjson", "rayon*", "regex*",
    "reqwest", "ring", "rocksdb", "rustls", "serde*", "simdjson", "smallvec", "snappy", "spdlog",
    "sqlx*", "tbb", "tcmalloc", "tokio*", "tonic", "tower*", "tracing*", "zlib*", "zstd*");
