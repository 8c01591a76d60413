-- The words that set one group of files apart from another, by log-likelihood, with log ratio.
--   :group    a label in your table or view labels(file, label)
--   :against  another label (all the other files)
--   :min_df   leave out words that fewer files of the two groups have (1)
--   :limit    how many (10)
WITH files_a AS MATERIALIZED (
  SELECT file FROM idx_files WHERE file IN (SELECT file FROM labels WHERE label = :group)
), files_b AS MATERIALIZED (
  SELECT file FROM idx_files
  WHERE file NOT IN files_a
    AND (:against IS NULL OR file IN (SELECT file FROM labels WHERE label = :against))
), counts AS MATERIALIZED (
  SELECT word, sum(a) AS a, sum(b) AS b, sum(df) AS df
  FROM (SELECT word, sum(tf) AS a, 0 AS b, count(*) AS df FROM idx WHERE file IN files_a GROUP BY word
        UNION ALL
        SELECT word, 0, sum(tf), count(*) FROM idx WHERE file IN files_b GROUP BY word)
  GROUP BY word
)
SELECT word, a, b, round(invindex_keyness(a, size_a, b, size_b), 2) AS keyness,
       round(invindex_ln(max(a, 0.5) * 1.0 / size_a / max(b, 0.5) * size_b) / invindex_ln(2), 2)
         AS log_ratio
FROM (SELECT sum(a) AS size_a, sum(b) AS size_b FROM counts) CROSS JOIN counts
WHERE size_a > 0 AND size_b > 0 AND df >= coalesce(:min_df, 1)
ORDER BY keyness DESC, word
LIMIT coalesce(:limit, 10);
