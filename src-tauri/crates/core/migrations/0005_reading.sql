PRAGMA user_version = 5;

-- What the built-in reader saw. It belongs to this copy alone, and can be made again from the images.

CREATE TABLE reader_model (
    id       TEXT PRIMARY KEY,                   -- a hash of the models
    alphabet TEXT NOT NULL                       -- the characters that they can read
) STRICT;

-- Of an image's readings by several models, the one with the highest revision is used.
CREATE TABLE reading (
    revision INTEGER PRIMARY KEY,                -- raised above all others whenever the row is stored
    sha256   TEXT NOT NULL,                      -- of the image
    model    TEXT NOT NULL,
    value    BLOB NOT NULL,
    UNIQUE (sha256, model)
) STRICT;

-- The texts of a sample for which a reading has its second looks.
CREATE TABLE looked_at (
    sha256 TEXT NOT NULL,
    model  TEXT NOT NULL,
    sample TEXT NOT NULL,
    texts  TEXT NOT NULL,                        -- a hash of the label, or of the regions
    PRIMARY KEY (sha256, model, sample)
) STRICT, WITHOUT ROWID;
