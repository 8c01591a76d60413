CREATE VIEW idx_pair_lines(word, file, line) AS
SELECT word, file, word || '-->' || file || char(9) || tf
FROM idx
