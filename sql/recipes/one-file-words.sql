-- Words that only one file has, most used first.
--   :limit  how many (10)
-- The dictionary knows df, so only these words' rows are read from idx.
SELECT w.word, i.file, i.tf
FROM idx_words AS w
CROSS JOIN idx AS i ON i.word = w.word
WHERE w.df = 1
ORDER BY i.tf DESC, w.word
LIMIT coalesce(:limit, 10);
