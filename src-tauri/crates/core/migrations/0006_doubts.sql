PRAGMA user_version = 6;

-- What examining the labels and the verdicts found. It belongs to this copy alone, and is filled only once it is asked for.

-- The samples that are still to be examined.
CREATE TABLE unexamined (
    subject  TEXT NOT NULL,                      -- labels or verdicts
    sample   TEXT NOT NULL,
    position INTEGER NOT NULL,                   -- the order of the work
    PRIMARY KEY (subject, sample)
) STRICT, WITHOUT ROWID;
CREATE INDEX unexamined_in_order ON unexamined (subject, position);

CREATE TABLE examined_label (
    sample  TEXT PRIMARY KEY,
    suspect TEXT,                                -- JSON, if the label is in doubt
    counted TEXT NOT NULL                        -- JSON: the keys that it has added 1 to in `doubt_count`
) STRICT;

CREATE TABLE doubt_count (
    key   TEXT PRIMARY KEY,
    count INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The doubts that nobody has answered.
CREATE TABLE doubt (
    id       INTEGER PRIMARY KEY,
    sample   TEXT NOT NULL,
    group_id TEXT NOT NULL,                      -- the same for doubts that make the same change
    class    TEXT NOT NULL,                      -- within a class, the probability grows with the weight
    weight   REAL NOT NULL,
    value    TEXT NOT NULL                       -- JSON
) STRICT;
CREATE INDEX doubt_by_sample ON doubt (sample);
CREATE INDEX doubt_by_group ON doubt (group_id, weight DESC, sample, class);

-- Each group, with the class and the weight of its heaviest doubt.
CREATE TABLE doubt_group (
    group_id TEXT PRIMARY KEY,
    size     INTEGER NOT NULL,
    class    TEXT NOT NULL,
    weight   REAL NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX doubt_group_by_weight ON doubt_group (class, weight DESC, size);

CREATE TABLE doubtful_verdicts (
    sample TEXT PRIMARY KEY,
    value  TEXT NOT NULL                         -- JSON
) STRICT;
