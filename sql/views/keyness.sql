-- Two-cell log-likelihood: the word's count in the file, and its count elsewhere, each against
-- what an even spread would give.
-- The WHERE makes idx give the pairs whose tf is 0 too, unless the query has no use for them.
CREATE VIEW idx_keyness(word, file, tf, keyness) AS
SELECT i.word, i.file, i.tf,
       invindex_keyness(i.tf, i.file_total, w.total - i.tf,
                        (SELECT tokens FROM idx_info) - i.file_total)
FROM idx AS i
CROSS JOIN idx_words AS w ON w.word = i.word
WHERE i.invindex_rows = 'with zeros'
