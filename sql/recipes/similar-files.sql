-- The files most like one file, by the cosine of their TF-IDF vectors. Reads all of idx once.
--   :file   the file to compare the others with
--   :limit  how many (10)
-- Needs SELECT invindex_views('idx', 'temp'), and a SQLite with sqrt().
WITH chosen AS MATERIALIZED (
  SELECT word, tfidf FROM idx_tfidf WHERE file = :file
)
SELECT other.file,
       round(sum(other.tfidf * chosen.tfidf) /
             sqrt(sum(other.tfidf * other.tfidf) * (SELECT sum(tfidf * tfidf) FROM chosen)), 3)
         AS cosine
FROM idx_tfidf AS other
LEFT JOIN chosen ON chosen.word = other.word
WHERE other.file <> :file
GROUP BY other.file
HAVING cosine > 0
ORDER BY cosine DESC, other.file
LIMIT coalesce(:limit, 10);
