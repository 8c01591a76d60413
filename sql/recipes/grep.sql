-- Each line on which a hit starts, as file:line:text.
--   :query     any text
--   :settings  such as 'syntax=pattern' (none)
SELECT file || ':' || line || ':' || line_text AS found
FROM idx_concordance(:query, 0, coalesce(:settings, ''))
GROUP BY file, line
ORDER BY file, line;
