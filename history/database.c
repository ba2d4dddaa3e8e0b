#include "history/database.h"

#include <errno.h>
#include <inttypes.h>
#include <sqlite3.h>

#include "base/library.h"

#define APPLICATION_ID 0x46535647 /* "FSVG" */
#define LITERAL(number) #number
#define TEXT_OF(macro) LITERAL(macro)

enum {
    PATIENCE_MINUTES = 10,
    /* The file's header, as SQLite documents it. */
    HEADER_SIZE = 100,
    HEADER_WRITE_VERSION = 18,
    HEADER_SCHEMA_COOKIE = 40,
    HEADER_USER_VERSION = 60,
    HEADER_APPLICATION_ID = 68,
};

/* Each leads from the schema of its index to the next. */
static const char *const upgrades[FSVG_SCHEMA_VERSION] = {
    "CREATE TABLE streams (id INTEGER PRIMARY KEY, series BLOB NOT NULL, tags BLOB NOT NULL,"
    " shape BLOB NOT NULL, shown INTEGER NOT NULL, profiles INTEGER NOT NULL,"
    " first INTEGER NOT NULL, last INTEGER NOT NULL, UNIQUE (series, tags, shape, shown));"
    "CREATE TABLE pieces (id INTEGER PRIMARY KEY, stream INTEGER NOT NULL,"
    " level INTEGER NOT NULL, time INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE INDEX pieces_by_time ON pieces (stream, level, time);"
    "CREATE TABLE dictionary (id INTEGER PRIMARY KEY, data BLOB NOT NULL);"
    "PRAGMA user_version = 1;"
    "PRAGMA application_id = " TEXT_OF(APPLICATION_ID),

    "CREATE TABLE lookup (part INTEGER, key INTEGER, id INTEGER, PRIMARY KEY (part, key, id))"
    " WITHOUT ROWID;"
    "CREATE TABLE tags (key BLOB, value BLOB, stream INTEGER, PRIMARY KEY (key, value, stream))"
    " WITHOUT ROWID;"
    "CREATE INDEX streams_by_time ON streams (series, last);"
    "PRAGMA user_version = 2",
};

/* clang-format off */
#define FUNCTIONS(F) \
    F(sqlite3_bind_blob64) F(sqlite3_bind_int64) F(sqlite3_bind_parameter_count) \
    F(sqlite3_busy_timeout) F(sqlite3_close) F(sqlite3_column_blob) F(sqlite3_column_bytes) \
    F(sqlite3_column_int64) F(sqlite3_errcode) F(sqlite3_errmsg) F(sqlite3_exec) \
    F(sqlite3_file_control) F(sqlite3_finalize) F(sqlite3_open_v2) F(sqlite3_prepare_v2) \
    F(sqlite3_reset) F(sqlite3_step) F(sqlite3_system_errno)
/* clang-format on */

struct fsvg_sqlite {
    FUNCTIONS(FSVG_FUNCTION_POINTER)
};

typedef struct fsvg_statement {
    const char *text;
    sqlite3_stmt *compiled;
} fsvg_statement;

/* After a failed commit, only the file itself remembers why. */
static int system_error(fsvg_database *db)
{
    int number = db->lib->sqlite3_system_errno(db->handle);
    if (number == 0 && db->lib->sqlite3_errcode(db->handle) == SQLITE_IOERR)
        db->lib->sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_LAST_ERRNO, &number);
    return number;
}

static fsvg_status describe_failure(fsvg_database *db, int code)
{
    switch (code) {
    case SQLITE_NOMEM:
        return FSVG_ERR_MEMORY;
    case SQLITE_BUSY:
        return fsvg_fail(db->err, FSVG_ERR_IO,
                         "%s: another program has kept the database locked for %d minutes",
                         db->path, PATIENCE_MINUTES);
    case SQLITE_FULL:
        return fsvg_fail(db->err, FSVG_ERR_IO, "cannot write %s: the disk is full", db->path);
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        errno = system_error(db);
        if (errno != 0)
            return fsvg_fail_errno(db->err, code == SQLITE_IOERR ? "read or write" : "open",
                                   db->path);
        break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:
        return fsvg_database_damaged(db, db->lib->sqlite3_errmsg(db->handle));
    default:
        break;
    }
    return fsvg_fail(db->err, FSVG_ERR_IO, "%s: %s", db->path, db->lib->sqlite3_errmsg(db->handle));
}

static fsvg_status check(fsvg_database *db, int code)
{
    return code == SQLITE_OK ? FSVG_OK : describe_failure(db, code);
}

static fsvg_status execute(fsvg_database *db, const char *statements)
{
    return check(db, db->lib->sqlite3_exec(db->handle, statements, NULL, NULL, NULL));
}

static fsvg_status check_identity(fsvg_database *db, int64_t application, int64_t version)
{
    if (application != APPLICATION_ID || version < 1)
        return fsvg_fail(db->err, FSVG_ERR_FORMAT,
                         "%s is not a flamesvg history: it is another program's SQLite database",
                         db->path);
    if (version > FSVG_SCHEMA_VERSION)
        return fsvg_fail(db->err, FSVG_ERR_FORMAT,
                         "%s was written by a newer flamesvg (schema version %" PRId64
                         "; this one knows up to %d); upgrade to use it",
                         db->path, version, FSVG_SCHEMA_VERSION);
    return FSVG_OK;
}

static int64_t big_endian(const unsigned char *bytes)
{
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* Even a query would let SQLite replay a stranger's journal or log, so the header is read raw. It
 * goes through SQLite's descriptor, because closing one of our own would drop POSIX locks. */
static fsvg_status check_header(fsvg_database *db, bool *is_blank)
{
    static const char magic[] = "SQLite format 3";
    sqlite3_file *file;
    sqlite3_int64 size;
    FSVG_TRY(check(
        db, db->lib->sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file)));
    if (file->pMethods->xFileSize(file, &size) != SQLITE_OK)
        return fsvg_fail_errno(db->err, "read", db->path);
    unsigned char header[HEADER_SIZE] = {0};
    /* SQLite reports a file of one byte as empty. */
    bool has_byte = file->pMethods->xRead(file, header, 1, 0) == SQLITE_OK;
    *is_blank = size == 0 && !has_byte;
    if (*is_blank)
        return FSVG_OK;
    if (file->pMethods->xRead(file, header, HEADER_SIZE, 0) != SQLITE_OK ||
        memcmp(header, magic, sizeof magic) != 0)
        return fsvg_fail(db->err, FSVG_ERR_FORMAT,
                         "%s is not a flamesvg history; the database comes before any profile on "
                         "the command line",
                         db->path);
    int64_t application = big_endian(header + HEADER_APPLICATION_ID);
    int64_t version = big_endian(header + HEADER_USER_VERSION);
    /* As a first add leaves it for a moment: no table was ever made, and no log can hold one. */
    *is_blank = application == 0 && version == 0 && header[HEADER_WRITE_VERSION] == 1 &&
                big_endian(header + HEADER_SCHEMA_COOKIE) == 0;
    return *is_blank ? FSVG_OK : check_identity(db, application, version);
}

/* Under the lock, since the file may have changed after its header was read. */
static fsvg_status check_schema(fsvg_database *db)
{
    int64_t tables, application, version;
    FSVG_TRY(fsvg_sql_number(db, FSVG_SQL_PLAIN("SELECT count(*) FROM sqlite_master"), &tables));
    FSVG_TRY(fsvg_sql_number(db, FSVG_SQL_PLAIN("PRAGMA application_id"), &application));
    FSVG_TRY(fsvg_sql_number(db, FSVG_SQL_PLAIN("PRAGMA user_version"), &version));
    if (tables == 0)
        return FSVG_OK;
    FSVG_TRY(check_identity(db, application, version));
    db->version = (int)version;
    return FSVG_OK;
}

fsvg_status fsvg_database_upgrade(fsvg_database *db)
{
    for (; db->version < FSVG_SCHEMA_VERSION; db->version++)
        FSVG_TRY(execute(db, upgrades[db->version]));
    return FSVG_OK;
}

/* A small transaction of its own: a large one may write other pages before the header, and a crash
 * would then leave a file that check_header takes for a stranger's. The pragma counts only before
 * the first transaction, and waits for its turn only outside one. */
static fsvg_status create_schema(fsvg_database *db)
{
    FSVG_TRY(execute(db, "PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE"));
    FSVG_TRY(check_schema(db));
    if (db->version == 0)
        FSVG_TRY(fsvg_database_upgrade(db));
    return execute(db, "COMMIT");
}

fsvg_status fsvg_database_open(fsvg_database *db, const char *path, fsvg_access access,
                               fsvg_error *err)
{
    *db = (fsvg_database){.path = path, .err = err};
    FSVG_TRY(FSVG_ALLOC(&db->arena, db->lib, 1));
    FSVG_TRY(fsvg_load_library(FSVG_SQLITE_SONAME, "SQLite, which keeps a history",
                               FUNCTIONS(FSVG_FUNCTION_NAME), db->lib, err));
    /* Bare, some names mean something else to SQLite: ":memory:", "file:...". */
    fsvg_str file;
    FSVG_TRY(fsvg_arena_print(&db->arena, &file, "%s%s", path[0] == '/' ? "" : "./", path));
    /* Readers ask to write too, so that they can roll back what a killed writer left. */
    int flags = SQLITE_OPEN_READWRITE | (access == FSVG_ACCESS_CREATE ? SQLITE_OPEN_CREATE : 0);
    FSVG_TRY(check(
        db, db->lib->sqlite3_open_v2(file.ptr, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL)));
    bool is_blank = false;
    FSVG_TRY(check_header(db, &is_blank));

    db->lib->sqlite3_busy_timeout(db->handle, PATIENCE_MINUTES * 60 * 1000);
    FSVG_TRY(execute(db, "PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA"));
    if (access == FSVG_ACCESS_CREATE && is_blank)
        FSVG_TRY(create_schema(db));
    const char *begin = access == FSVG_ACCESS_READ ? "BEGIN" : "BEGIN IMMEDIATE";
    FSVG_TRY(execute(db, begin));
    db->version = 0;
    FSVG_TRY(check_schema(db));
    if (access != FSVG_ACCESS_CREATE || db->version > 0)
        return FSVG_OK;
    /* The header was that of a first add, which was killed and has now been undone. */
    FSVG_TRY(execute(db, "ROLLBACK"));
    FSVG_TRY(create_schema(db));
    return execute(db, begin);
}

fsvg_status fsvg_database_commit(fsvg_database *db)
{
    for (size_t i = 0; i < db->statements.len; i++)
        db->lib->sqlite3_reset(db->statements.items[i].compiled);
    return execute(db, db->version > 0 ? "COMMIT" : "ROLLBACK");
}

fsvg_status fsvg_database_repack(fsvg_database *db)
{
    return execute(db, "PRAGMA auto_vacuum = FULL; VACUUM");
}

void fsvg_database_close(fsvg_database *db)
{
    for (size_t i = 0; i < db->statements.len; i++)
        db->lib->sqlite3_finalize(db->statements.items[i].compiled);
    if (db->handle)
        db->lib->sqlite3_close(db->handle);
    fsvg_zstd_release(&db->zstd);
    fsvg_arena_free(&db->arena);
    *db = (fsvg_database){0};
}

static fsvg_status compile(fsvg_database *db, const char *text, sqlite3_stmt **compiled)
{
    for (size_t i = 0; i < db->statements.len; i++) {
        if (db->statements.items[i].text == text) {
            *compiled = db->statements.items[i].compiled;
            db->lib->sqlite3_reset(*compiled);
            return FSVG_OK;
        }
    }
    FSVG_TRY(FSVG_RESERVE(&db->arena, db->statements, db->statements.len + 1));
    FSVG_TRY(check(db, db->lib->sqlite3_prepare_v2(db->handle, text, -1, compiled, NULL)));
    db->statements.items[db->statements.len++] = (fsvg_statement){text, *compiled};
    return FSVG_OK;
}

static int bind_value(const fsvg_database *db, sqlite3_stmt *statement, int position,
                      const fsvg_sql_value *value)
{
    if (!value->is_bytes)
        return db->lib->sqlite3_bind_int64(statement, position, value->number);
    const char *bytes = value->bytes.len ? value->bytes.ptr : ""; /* NULL would bind NULL */
    return db->lib->sqlite3_bind_blob64(statement, position, bytes, value->bytes.len,
                                        SQLITE_STATIC);
}

fsvg_rows fsvg_sql_select(fsvg_database *db, const fsvg_sql *sql)
{
    fsvg_rows rows = {.db = db};
    rows.status = compile(db, sql->text, &rows.statement);
    for (int i = 0;
         rows.status == FSVG_OK && i < db->lib->sqlite3_bind_parameter_count(rows.statement); i++)
        rows.status = check(db, bind_value(db, rows.statement, i + 1, &sql->values[i]));
    return rows;
}

bool fsvg_rows_next(fsvg_rows *rows)
{
    if (rows->status != FSVG_OK)
        return false;
    int code = rows->db->lib->sqlite3_step(rows->statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        rows->status = describe_failure(rows->db, code);
    return code == SQLITE_ROW;
}

int64_t fsvg_row_int(const fsvg_rows *rows, int column)
{
    return rows->db->lib->sqlite3_column_int64(rows->statement, column);
}

fsvg_str fsvg_row_bytes(const fsvg_rows *rows, int column)
{
    const char *bytes = rows->db->lib->sqlite3_column_blob(rows->statement, column);
    return (fsvg_str){
        bytes, bytes ? (size_t)rows->db->lib->sqlite3_column_bytes(rows->statement, column) : 0};
}

fsvg_status fsvg_sql_number(fsvg_database *db, const fsvg_sql *sql, int64_t *number)
{
    *number = 0;
    fsvg_rows rows = fsvg_sql_select(db, sql);
    while (fsvg_rows_next(&rows))
        *number = fsvg_row_int(&rows, 0);
    return rows.status;
}

fsvg_status fsvg_sql_run(fsvg_database *db, const fsvg_sql *sql)
{
    int64_t unused;
    return fsvg_sql_number(db, sql, &unused);
}

fsvg_status fsvg_database_pack(fsvg_database *db, fsvg_str plain, fsvg_str *packed)
{
    FSVG_TRY(fsvg_zstd_pack(&db->zstd, plain, &db->arena, &db->packed));
    *packed = fsvg_buffer_text(&db->packed);
    return FSVG_OK;
}

fsvg_status fsvg_database_unpack(fsvg_database *db, fsvg_str packed, fsvg_arena *arena,
                                 fsvg_buffer *plain)
{
    fsvg_status status = fsvg_zstd_unpack(&db->zstd, packed, arena, plain);
    return status == FSVG_ERR_SYNTAX
               ? fsvg_database_damaged(db, "a stored block fails its checksum")
               : status;
}
