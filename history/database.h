/* The SQLite file: its schema, its version, and the only calls to SQLite. */
#ifndef FSVG_HISTORY_DATABASE_H
#define FSVG_HISTORY_DATABASE_H

#include "base/compress/zstd.h"

enum {
    FSVG_SCHEMA_VERSION = 2
};

typedef enum fsvg_access {
    FSVG_ACCESS_READ,
    FSVG_ACCESS_CHANGE,
    FSVG_ACCESS_CREATE, /* change it, making the file if there is none */
} fsvg_access;

typedef struct fsvg_database {
    const char *path;
    fsvg_error *err; /* where every failure is described */
    int version;     /* of its schema; 0 for an empty file that was not opened to create */

    fsvg_arena arena;
    struct fsvg_sqlite *lib;
    struct sqlite3 *handle;
    FSVG_VEC(struct fsvg_statement) statements;
    fsvg_zstd zstd;
    fsvg_buffer packed;
} fsvg_database;

/* Opens the file and begins the one transaction, waiting for its turn. A foreign or newer file is
 * refused before SQLite can touch it. Close `db` whatever the outcome. */
fsvg_status fsvg_database_open(fsvg_database *db, const char *path, fsvg_access access,
                               fsvg_error *err);
/* Adds the tables that an older schema lacks, empty, and marks the file as of the current one. */
fsvg_status fsvg_database_upgrade(fsvg_database *db);
/* On success the changes are on the disk. */
fsvg_status fsvg_database_commit(fsvg_database *db);
/* Rewrites the file without its free space, after the commit. */
fsvg_status fsvg_database_repack(fsvg_database *db);
/* Undoes whatever was not committed. */
void fsvg_database_close(fsvg_database *db);

#define fsvg_database_damaged(db, what)                                                            \
    fsvg_fail((db)->err, FSVG_ERR_SYNTAX, "%s: the database is damaged: %s", (db)->path, what)

typedef struct fsvg_sql_value {
    bool is_bytes;
    int64_t number;
    fsvg_str bytes; /* must last until the statement is done */
} fsvg_sql_value;

typedef struct fsvg_sql {
    const char *text; /* a literal: it is compiled once, and found again by its address */
    fsvg_sql_value values[6];
} fsvg_sql;

/* FSVG_SQL("DELETE FROM streams WHERE id = ?", FSVG_SQL_INT(id)) */
#define FSVG_SQL(sql, ...) (&(fsvg_sql){.text = (sql), .values = {__VA_ARGS__}})
#define FSVG_SQL_PLAIN(sql) (&(fsvg_sql){.text = (sql)})
#define FSVG_SQL_INT(value) ((fsvg_sql_value){.number = (int64_t)(value)})
#define FSVG_SQL_BYTES(value) ((fsvg_sql_value){.is_bytes = true, .bytes = (value)})

/* The result of a statement. A failure looks like its end: read `status` after the loop. One
 * statement cannot be stepped through twice at once. */
typedef struct fsvg_rows {
    fsvg_database *db;
    struct sqlite3_stmt *statement;
    fsvg_status status;
} fsvg_rows;

fsvg_rows fsvg_sql_select(fsvg_database *db, const fsvg_sql *sql);
bool fsvg_rows_next(fsvg_rows *rows);
int64_t fsvg_row_int(const fsvg_rows *rows, int column);
fsvg_str fsvg_row_bytes(const fsvg_rows *rows, int column); /* lasts until the next row */

fsvg_status fsvg_sql_run(fsvg_database *db, const fsvg_sql *sql);
/* The first column of the last row; 0 when there is no row. */
fsvg_status fsvg_sql_number(fsvg_database *db, const fsvg_sql *sql, int64_t *number);

/* Blobs are stored compressed, with a checksum. `*packed` lasts until the next call. */
fsvg_status fsvg_database_pack(fsvg_database *db, fsvg_str plain, fsvg_str *packed);
/* Overwrites `plain`, which grows in `arena`. */
fsvg_status fsvg_database_unpack(fsvg_database *db, fsvg_str packed, fsvg_arena *arena,
                                 fsvg_buffer *plain);

#endif
