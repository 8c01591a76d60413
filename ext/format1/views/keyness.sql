CREATE VIEW idx_keyness(word, file, tf, keyness) AS
SELECT word, file, tf,
       iif(1.0 * tf * tokens < 1.0 * total * file_total, -2.0, 2.0) * max(0.0,
           iif(tf = 0, 0.0, tf * invindex_ln(1.0 * tf * tokens / (1.0 * total * file_total))) +
           iif(tf = total, 0.0, (total - tf) *
               invindex_ln(1.0 * (total - tf) * tokens / (1.0 * total * (tokens - file_total)))))
FROM (SELECT w.word, w.total, f.file, f.file_total, coalesce(i.tf, 0) AS tf,
             (SELECT tokens FROM idx_info) AS tokens
      FROM idx_words AS w
      CROSS JOIN idx_files AS f
      LEFT JOIN idx AS i ON i.word = w.word AND i.file = f.file
      WHERE f.status = 'indexed')
