-- cat->3:{(d1.txt,2,4),(d2.txt,3,5),(d4.txt,1,5)}
-- A subquery, not GROUP BY: only so does a WHERE on the view's word reach the index.
-- invindex_join is a quicker group_concat, whose separator comes first.
CREATE VIEW idx_lines(word, line) AS
SELECT w.word,
       w.word || '->' || w.df || ':{(' ||
       (SELECT invindex_join('),(', i.file, ',', i.tf, ',', i.file_total)
        FROM idx AS i
        WHERE i.word = w.word) || ')}'
FROM idx_words AS w
