-- Two-cell log-likelihood: the word's count in the file, and its count elsewhere, each against
-- what an even spread would give.
CREATE VIEW idx_keyness(word, file, tf, keyness) AS
SELECT word, file, tf, invindex_keyness(tf, file_total, total - tf, tokens - file_total)
FROM (SELECT w.word, w.total, f.file, f.file_total, coalesce(i.tf, 0) AS tf,
             (SELECT tokens FROM idx_info) AS tokens
      FROM idx_words AS w
      CROSS JOIN idx_files AS f
      LEFT JOIN idx AS i ON i.word = w.word AND i.file = f.file
      WHERE f.status = 'indexed')
