/* Go, and the languages of the JVM and .NET, whose names start with their package. */
#include "analyze/profile/owners/clues.h"

static const char go_library[] =
    "archive bufio bytes cmp compress container context crypto database debug embed encoding "
    "errors expvar flag fmt go hash html image index internal io iter log maps math mime net os "
    "path plugin reflect regexp runtime slices sort strconv strings sync syscall testing text "
    "time unicode unique vendor weak ";

static const char jvm_library[] = "java javax jdk sun com.sun kotlin scala clojure groovy android "
                                  "dalvik libcore com.android System Microsoft ";

static const char jvm_packages[] =
    "akka androidx cats ch.qos com.alibaba com.amazonaws com.datastax com.esotericsoftware "
    "com.fasterxml com.google com.mongodb com.mysql com.squareup com.twitter com.zaxxer "
    "io.grpc io.ktor io.lettuce io.micrometer io.micronaut io.netty io.opentelemetry io.quarkus "
    "io.reactivex io.undertow io.vertx jakarta kafka kotlinx net.bytebuddy net.jpountz Newtonsoft "
    "okhttp3 okio org.apache org.bouncycastle org.codehaus org.eclipse org.elasticsearch "
    "org.glassfish org.gradle org.h2 org.hibernate org.jboss org.jooq org.json org.junit "
    "org.openjdk org.postgresql org.rocksdb org.slf4j org.springframework org.xerial org.yaml "
    "play reactor redis.clients software.amazon zio ";

/* The import path in "net/http.(*conn).serve"; empty if the name has no such shape. */
static fsvg_str go_package(fsvg_str name)
{
    fsvg_str head = fsvg_str_until(name, "[( :<$");
    fsvg_str last = fsvg_str_split_last(head, '/').after;
    fsvg_split parts = fsvg_str_split(last, '.');
    if (!parts.found)
        return FSVG_STR("");
    return fsvg_str_head(head, head.len - last.len + parts.before.len);
}

/* For a name that has no file to tell. */
static bool looks_like_go(fsvg_str name, fsvg_str package)
{
    fsvg_split path = fsvg_str_split_last(package, '/');
    fsvg_str rest = fsvg_str_skip(name, package.len);
    if (path.found)
        return path.after.len > 0 && !fsvg_is_capital(path.after.ptr[0]); /* not a Java class */
    if (fsvg_str_starts(rest, ".(*"))
        return true;
    if (!fsvg_str_is(package, "main") && !fsvg_is_listed(go_library, package))
        return false;
    /* A C compiler's clones, such as main.cold, and Java's io.netty.Loop.run, start the same. */
    if (fsvg_is_listed(".cold* .isra.* .part.* .constprop.* .lto_priv.* .llvm.* ", rest))
        return false;
    size_t parts = 0;
    rest = fsvg_str_until(fsvg_str_skip(rest, 1), "[(");
    for (fsvg_str part; fsvg_str_next_field(&rest, '.', &part); parts++)
        if (fsvg_str_starts(part, "func") || fsvg_str_starts(part, "gowrap"))
            return true;
    return parts <= 2;
}

bool fsvg_judge_go(const fsvg_clues *clues, fsvg_verdict *verdict)
{
    fsvg_str package = go_package(clues->name), file = clues->file, rest;
    if (package.len == 0) {
        /* The runtime's assembly routines, such as aeshashbody, have no package in their names. */
        *verdict = (fsvg_verdict){.package = FSVG_STR("runtime"), .origin = FSVG_ORIGIN_RUNTIME};
        return fsvg_str_ends(file, ".s") &&
               (fsvg_path_under(file, "runtime/", &rest) || fsvg_str_has(file, "internal/"));
    }
    if (!fsvg_str_ends(file, ".go") && !looks_like_go(clues->name, package))
        return false;

    fsvg_str first = fsvg_str_until(package, "/");
    bool is_library = fsvg_is_listed(go_library, first), is_hosted = fsvg_str_has(first, ".");
    *verdict = (fsvg_verdict){package, FSVG_ORIGIN_APPLICATION, FSVG_LANGUAGE_GO, false};
    if (is_library)
        verdict->origin = FSVG_ORIGIN_RUNTIME;
    else if (fsvg_str_has(file, "@v") || fsvg_path_under(file, "vendor/", &rest) ||
             (is_hosted && file.len == 0))
        verdict->origin = FSVG_ORIGIN_DEPENDENCY;
    return true;
}

/* "java/util" in "java/util/HashMap.put". The class is the last part before the method. */
static bool java_package(fsvg_str name, fsvg_str *package)
{
    fsvg_str qualified = fsvg_str_until(name, "( <[;:");
    bool has_method_after = qualified.len < name.len && strchr(";:", name.ptr[qualified.len]);
    if (!has_method_after) {
        fsvg_split parts = fsvg_str_split_last(qualified, '.');
        if (!parts.found)
            return false;
        qualified = parts.before;
        /* A constructor is "Class.<init>" or "Class..ctor". */
        fsvg_str_drop_suffix(&qualified, ".");
    }
    qualified = fsvg_str_until(qualified, "$");
    size_t class_at = qualified.len;
    while (class_at > 0 && !strchr("./", qualified.ptr[class_at - 1]))
        class_at--;
    *package = fsvg_str_head(qualified, class_at ? class_at - 1 : 0);
    return class_at < qualified.len && fsvg_is_capital(qualified.ptr[class_at]) &&
           (class_at > 0 || !has_method_after);
}

/* Whether the first one or two parts of `package` are in `list`, which has dots for slashes. */
static bool has_listed_root(const char *list, fsvg_str package)
{
    char root[48];
    size_t len = 0;
    for (int part = 0; part < 2 && len < package.len; part++) {
        if (part > 0)
            root[len++] = '.';
        for (; len < package.len && !strchr("./", package.ptr[len]); len++) {
            if (len + 2 > sizeof root)
                return false;
            root[len] = package.ptr[len];
        }
        if (fsvg_is_listed(list, (fsvg_str){root, len}))
            return true;
    }
    return false;
}

bool fsvg_judge_java(const fsvg_clues *clues, fsvg_verdict *verdict)
{
    fsvg_str name = clues->name, package;
    /* perf-map-agent writes class signatures: Ljava/util/HashMap;::put */
    if (name.len > 1 && name.ptr[0] == 'L' && fsvg_str_has(name, "::") &&
        fsvg_str_has(fsvg_str_until(name, "<("), "/"))
        name = fsvg_str_skip(name, 1);
    if (!java_package(name, &package))
        return false;
    *verdict = (fsvg_verdict){package, FSVG_ORIGIN_APPLICATION, FSVG_LANGUAGE_JAVA, false};
    if (has_listed_root(jvm_library, package))
        verdict->origin = FSVG_ORIGIN_RUNTIME;
    else if (has_listed_root(jvm_packages, package))
        verdict->origin = FSVG_ORIGIN_DEPENDENCY;
    else
        verdict->is_guess = package.len > 0;
    return true;
}
