-- The commonest pairs of neighbouring words.
--   :limit  how many (10)
-- CROSS JOIN fixes the order of the loops: file by file, so each file is decoded once.
SELECT a.word AS first, b.word AS second, count(*) AS total
FROM idx_files AS f
CROSS JOIN idx_positions AS a ON a.file = f.file
CROSS JOIN idx_positions AS b ON b.file = a.file AND b.position = a.position + 1
GROUP BY a.word, b.word
ORDER BY total DESC, a.word, b.word
LIMIT coalesce(:limit, 10);
