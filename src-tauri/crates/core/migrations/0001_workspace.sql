-- "Errt" marks the file as a workspace. The user version is the number of the last migration.
PRAGMA application_id = 1165128308;
PRAGMA user_version = 1;

-- The log: the facts, shared by every copy of the workspace.

CREATE TABLE batch (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT, -- local to this file
    id        TEXT NOT NULL UNIQUE,              -- the same in every copy
    kind      TEXT NOT NULL,
    author    TEXT NOT NULL,
    time      TEXT NOT NULL,
    gesture   TEXT NOT NULL,                     -- batches that are undone together share it
    reason    TEXT NOT NULL,
    follows   TEXT NOT NULL DEFAULT '[]',        -- JSON: the ids of the log's heads when it was made
    published INTEGER UNIQUE                     -- local order; NULL while a job is still writing it
) STRICT;
CREATE INDEX batch_by_author ON batch (author, published);
CREATE INDEX batch_by_gesture ON batch (gesture);

-- An empty sample, region or run means none: an edit with no sample is about a run or the workspace.
CREATE TABLE edit (
    seq      INTEGER PRIMARY KEY,                -- local to this file
    batch    INTEGER NOT NULL REFERENCES batch,
    number   INTEGER NOT NULL,                   -- its id in every copy is "<batch id>:<number>"
    sample   TEXT NOT NULL,
    region   TEXT NOT NULL,
    run      TEXT NOT NULL,
    field    TEXT NOT NULL,
    replaces TEXT NOT NULL,                      -- edit ids, separated by spaces
    value    TEXT NOT NULL                       -- JSON
) STRICT;
CREATE UNIQUE INDEX edit_by_id ON edit (batch, number);
CREATE INDEX edit_by_sample ON edit (sample);

CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER edit_is_never_deleted BEFORE DELETE ON edit
WHEN (SELECT published FROM batch WHERE seq = old.batch) IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER batch_is_never_changed BEFORE UPDATE ON batch WHEN old.published IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER batch_is_never_deleted BEFORE DELETE ON batch WHEN old.published IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

-- What belongs to this copy alone.

CREATE TABLE root (
    id       TEXT PRIMARY KEY,
    absolute TEXT NOT NULL,
    relative TEXT NOT NULL                       -- to the folder of the workspace
) STRICT;

-- Where an image was found again after its folder had moved.
CREATE TABLE relinked (
    sha256 TEXT PRIMARY KEY,
    root   TEXT NOT NULL,
    path   TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE local (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL                          -- JSON
) STRICT;

-- Derived from the log, and rebuilt from it whenever the way of deriving changes.

-- Samples whose rows below have yet to take in a batch.
CREATE TABLE unsettled (
    batch  INTEGER NOT NULL,
    sample TEXT NOT NULL,
    PRIMARY KEY (batch, sample)
) STRICT, WITHOUT ROWID;

CREATE TABLE sample (
    position   INTEGER PRIMARY KEY,              -- import order
    id         TEXT NOT NULL UNIQUE,
    root       TEXT NOT NULL,
    path       TEXT NOT NULL,
    sha256     TEXT,
    category   TEXT NOT NULL,
    difficulty TEXT NOT NULL,
    status     TEXT NOT NULL,
    conflicts  INTEGER NOT NULL,
    flags      INTEGER NOT NULL,
    attributes TEXT NOT NULL,                    -- JSON: each name's list of values
    label      TEXT
) STRICT;

-- What each sample has added to `tally`, so that exactly that can be taken back.
CREATE TABLE share (
    sample INTEGER PRIMARY KEY,
    value  TEXT NOT NULL
) STRICT;

CREATE TABLE result (
    sample     INTEGER NOT NULL,
    run        TEXT NOT NULL,
    judge      TEXT NOT NULL,                    -- empty for the primary judge, or none
    prediction INTEGER,                          -- the edit that holds it
    ned        REAL,
    score      REAL,
    flags      INTEGER NOT NULL,
    tags       TEXT NOT NULL,                    -- JSON
    PRIMARY KEY (sample, run, judge)
) STRICT, WITHOUT ROWID;

CREATE TABLE tally (
    original   INTEGER NOT NULL,
    category   TEXT NOT NULL,
    difficulty TEXT NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (original, category, difficulty)
) STRICT;
