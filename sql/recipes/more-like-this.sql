-- The files most like one file, by their BM25 score for its most telling words.
--   :file    the file to find others like
--   :words   how many of its words to go by (25)
--   :max_df  pass over words that more files have (1,000, or 1 file in 100 if that is more)
--   :limit   how many (10)
-- It reads the file's own rows, and at most :words * :max_df others. The words are looked up in
-- idx as they are: a search would stem a stem again, and read some words as operators.
WITH corpus AS MATERIALIZED (
  SELECT files, 1.0 * tokens / files AS mean_length FROM idx_info
), telling AS MATERIALIZED (
  SELECT word, invindex_ln(1 + (files - df + 0.5) / (df + 0.5)) AS idf
  FROM corpus CROSS JOIN idx
  WHERE file = :file AND df BETWEEN 2 AND coalesce(:max_df, max(1000, files / 100))
  ORDER BY tf * idf DESC, word
  LIMIT coalesce(:words, 25)
)
SELECT file,
       round(sum(idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * file_total / mean_length))), 3) AS score
FROM corpus CROSS JOIN telling CROSS JOIN idx USING (word)
WHERE file <> :file
GROUP BY file
ORDER BY score DESC, file
LIMIT coalesce(:limit, 10);
