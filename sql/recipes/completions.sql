-- Words that complete the last word typed, those in the most files first.
--   :typed  any text; the index's tokenizer folds it
--   :limit  how many (10)
-- These are the words as indexed: stems, and no stop words. A search box wants invindex_suggest.
-- A range, unlike GLOB or LIKE, needs nothing in the text escaped.
SELECT w.word, w.df
FROM (SELECT word AS prefix FROM idx_tokens(:typed)
      WHERE offset + length = length(CAST(:typed AS BLOB)))
CROSS JOIN idx_words AS w ON w.word >= prefix AND w.word < prefix || char(0x10FFFF)
ORDER BY w.df DESC, w.word
LIMIT coalesce(:limit, 10);
