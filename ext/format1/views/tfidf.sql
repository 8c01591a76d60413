CREATE VIEW idx_tfidf(word, file, tf, df, tfidf) AS
SELECT word, file, tf, df,
       1.0 * tf / file_total * invindex_ln(1.0 * (SELECT files FROM idx_info) / df)
FROM idx
