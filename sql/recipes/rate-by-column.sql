-- A word's count, and its rate in 1,000 words, for each value of a column beside the text.
--   :word  as indexed
-- Put your own table, key and column in place of notes, id and topic.
-- The LEFT JOIN keeps files without the word: their length belongs in the rate too.
SELECT n.topic,
       coalesce(sum(i.tf), 0) AS hits,
       sum(f.file_total) AS words,
       round(1000.0 * total(i.tf) / sum(f.file_total), 1) AS rate
FROM idx_files AS f
CROSS JOIN notes AS n ON n.id = f.file
LEFT JOIN idx AS i ON i.word = :word AND i.file = f.file
GROUP BY n.topic
ORDER BY rate DESC, n.topic;
