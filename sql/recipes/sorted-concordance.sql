-- Every hit in context, sorted by the words beside it, nearest first.
--   :query     any text
--   :sort      'right', 'left', or 'hit' for the hit and then its right ('right')
--   :context   words to show on each side (5)
--   :settings  such as 'syntax=pattern' (none)
SELECT file, line, before, hit, after
FROM idx_concordance(:query, coalesce(:context, 5), coalesce(:settings, ''))
ORDER BY iif(:sort = 'hit', lower(hit), NULL),
         iif(:sort = 'left', left1, right1),
         iif(:sort = 'left', left2, right2),
         iif(:sort = 'left', left3, right3),
         file, position;
