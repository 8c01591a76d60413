CREATE VIEW idx_offset_lines(word, line) AS
SELECT w.word,
       w.word || char(9) ||
       (SELECT invindex_join('', p.file, ':', p.offset, ' ')
        FROM idx_positions AS p
        WHERE p.word = w.word)
FROM idx_words AS w
