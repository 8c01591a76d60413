CREATE VIEW idx_count_lines(word, line) AS
SELECT w.word,
       w.word || char(9) ||
       (SELECT group_concat(entry, '')
        FROM (SELECT i.file || '-->' || i.tf || ' ' AS entry
              FROM idx AS i
              WHERE i.word = w.word
              ORDER BY i.file DESC))
FROM idx_words AS w
