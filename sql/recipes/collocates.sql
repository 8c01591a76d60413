-- The words that keep a word company, by the strength of the tie: twice the times that the two
-- meet, over the sum of their counts. That discounts words that are common everywhere.
--   :word   as indexed
--   :span   how many positions to look on each side (4)
--   :limit  how many (10)
WITH company AS (
  -- A word's positions come file by file, so each file is decoded once.
  SELECT near.word, count(*) AS together
  FROM idx_positions AS node
  CROSS JOIN idx_positions AS near
    ON near.file = node.file
   AND near.position BETWEEN node.position - coalesce(:span, 4)
                         AND node.position + coalesce(:span, 4)
  WHERE node.word = :word AND near.word <> :word
  GROUP BY near.word
)
SELECT c.word, c.together,
       round(2.0 * c.together / (w.total + (SELECT total FROM idx_words WHERE word = :word)), 3)
         AS strength
FROM company AS c
CROSS JOIN idx_words AS w ON w.word = c.word
ORDER BY strength DESC, c.word
LIMIT coalesce(:limit, 10);
