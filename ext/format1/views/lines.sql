CREATE VIEW idx_lines(word, line) AS
SELECT w.word,
       w.word || '->' || w.df || ':{(' ||
       (SELECT invindex_join('),(', i.file, ',', i.tf, ',', i.file_total)
        FROM idx AS i
        WHERE i.word = w.word) || ')}'
FROM idx_words AS w
