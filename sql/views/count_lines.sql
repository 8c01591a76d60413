-- hello, a tab, c.txt-->2 b.txt-->2 a.txt-->3, and a final space
CREATE VIEW idx_count_lines(word, line) AS
SELECT w.word,
       w.word || char(9) ||
       (SELECT group_concat(entry, '')
        FROM (SELECT i.file || '-->' || i.tf || ' ' AS entry
              FROM idx AS i
              WHERE i.word = w.word
              ORDER BY i.file DESC))
FROM idx_words AS w
