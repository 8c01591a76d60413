-- The names of the tables and views that belong to invindex. Each is known by how its definition
-- starts, never by its name alone. An index itself is defined in the user's words, so it is found
-- through its companions, NAME_words and the rest. Needs no extension.
WITH entries AS (
    SELECT name, sql, printf('"%w"', name) AS quoted
    FROM main.sqlite_master
    WHERE type IN ('table', 'view')
), companions AS (
    SELECT name, rtrim(name, 'abcdefghijklmnopqrstuvwxyz') AS prefix
    FROM entries
    WHERE instr(sql, 'CREATE VIRTUAL TABLE ' || quoted || ' USING invindex_part(') = 1
       OR instr(sql, 'CREATE VIRTUAL TABLE ' || quoted || ' USING invindex_info(') = 1
)
SELECT name
FROM entries
WHERE name IN (SELECT name FROM companions)
   OR name || '_' IN (SELECT prefix FROM companions)
   OR name IN (SELECT prefix || 'data' FROM companions) -- which has no comment in format 1
   OR instr(sql, 'CREATE TABLE ' || quoted || '(/* invindex ') = 1
   OR instr(sql, 'CREATE VIEW ' || quoted || ' /* invindex ') = 1
ORDER BY name
