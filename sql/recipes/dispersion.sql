-- The words that are spread least evenly over the files, by Gries's DP.
--   :min_total  leave out words that occur less often (10)
--   :limit      how many (10)
-- DP is half the sum of the differences between each file's share of the word and its share of all
-- words. Excesses and shortfalls balance, so the excesses will do, and only rows of idx have one.
SELECT w.word, w.total, w.df,
       round(sum(max(0, 1.0 * i.tf / w.total
                        - 1.0 * i.file_total / (SELECT tokens FROM idx_info))), 3) AS dp
FROM idx_words AS w
CROSS JOIN idx AS i ON i.word = w.word
WHERE w.total >= coalesce(:min_total, 10)
GROUP BY w.word
ORDER BY dp DESC, w.total DESC, w.word
LIMIT coalesce(:limit, 10);
