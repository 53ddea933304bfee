PRAGMA user_version = 4;

-- Both belong to this file alone.
-- What `undo` takes back at once: a gesture, an import or a job. NULL for a batch that was merged from another copy.
ALTER TABLE batch ADD COLUMN step TEXT;
-- When a merge began to write the batch here. Its `time` is when it was made, which can be days earlier.
ALTER TABLE batch ADD COLUMN staged TEXT;

-- Derived: the samples that are no longer in the set. A frozen version may still hold them.
CREATE TABLE removed (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE
) STRICT;

-- Earlier formats did not note which batches were merged. A batch that was made here follows all those before it, so
-- one that does not was merged, and its author's name is in use in another copy. A merge can also leave no such sign.
-- So a batch counts as made here only if every merge left a sign, and none of those has its author.
-- In a share that has taken in nothing, the batches made here are those after the cut.
WITH follower AS MATERIALIZED (
    SELECT earlier.value AS id, min(seq) AS first_seq FROM batch, json_each(follows) AS earlier GROUP BY 1
), sign AS (
    SELECT seq, author, coalesce(max(coalesce(first_seq, 1 << 62)) OVER preceding_batches > seq, 0) AS is_merged
    FROM batch LEFT JOIN follower USING (id) WHERE published IS NOT NULL
    WINDOW preceding_batches AS (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
), merged AS MATERIALIZED (
    SELECT author, is_merged, is_merged > lag(is_merged, 1, 0) OVER (ORDER BY seq) AS starts_a_merge FROM sign
), known AS MATERIALIZED (
    SELECT coalesce((SELECT CAST(value AS INTEGER) FROM local WHERE key = 'merges'), 0) AS merges,
           (SELECT total(starts_a_merge) FROM merged) AS merges_with_a_sign,
           (SELECT max(seq) FROM batch
            WHERE id IN (SELECT head.value FROM local, json_each(local.value) AS head WHERE local.key = 'cut')) AS cut
)
UPDATE batch SET step = iif(kind = 'import', id, gesture) FROM known
WHERE merges = 0 OR iif(
    cut IS NULL,
    merges_with_a_sign >= merges AND author NOT IN (SELECT author FROM merged WHERE is_merged),
    merges = 1 AND seq > cut
);

-- Nor did they note which batches were one job. What one model gave for one purpose counts as one.
WITH job AS MATERIALIZED (
    SELECT batch.seq, first_value(batch.id) OVER (
               PARTITION BY author, reason, run, substr(field, 1, instr(field || ':', ':')) ORDER BY batch.seq
           ) AS first_id
    FROM batch JOIN edit ON edit.batch = batch.seq AND number = 0
    WHERE kind = 'job' AND reason <> '' AND step IS NOT NULL
)
UPDATE batch SET step = first_id FROM job WHERE job.seq = batch.seq;

CREATE INDEX batch_by_step ON batch (step);
