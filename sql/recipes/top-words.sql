-- The commonest words, with their counts and the number of files that have them.
--   :limit  how many (10)
SELECT word, total, df
FROM idx_words
ORDER BY total DESC, word
LIMIT coalesce(:limit, 10);
