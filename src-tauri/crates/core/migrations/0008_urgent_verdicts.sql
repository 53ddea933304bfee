PRAGMA user_version = 8;

-- Derived: how urgent a sample's doubtful verdicts were when they were found. Their queue opens with the most urgent.
DROP TABLE doubtful_verdicts;
CREATE TABLE doubtful_verdicts (
    sample  TEXT PRIMARY KEY,
    urgency REAL NOT NULL,
    value   TEXT NOT NULL                        -- JSON
) STRICT;
CREATE INDEX doubtful_verdicts_by_urgency ON doubtful_verdicts (urgency DESC);
