-- The views are for people's own queries. The exporter reads the tables.

CREATE VIEW applications AS SELECT
  printf('application_%d_%04d', issued, number) AS application, name, tags,
  (SELECT name FROM names WHERE id = json_extract(record, '$[1]')) AS user,
  (SELECT name FROM names WHERE id = json_extract(record, '$[2]')) AS type,
  (SELECT name FROM names WHERE id = json_extract(record, '$[3]')) AS queue,
  (SELECT name FROM names WHERE id = json_extract(record, '$[4]')) AS team,
  nullif((SELECT name FROM names WHERE id = json_extract(record, '$[6]')), '') AS final_status,
  nullif((SELECT name FROM names WHERE id = json_extract(record, '$[7]')), '') AS cause,
  json_extract(record, '$[8]') & 1 AS hidden,
  nullif(json_extract(record, '$[9]'), 0) AS attempts,
  issued + json_extract(record, '$[10]') AS submitted,
  coalesce(issued + json_extract(record, '$[10]'), 0) + json_extract(record, '$[11]') AS launched,
  coalesce(issued + json_extract(record, '$[10]'), 0) + json_extract(record, '$[12]') AS ended,
  json_extract(record, '$[13]') / 1000.0 AS wait_seconds,
  issued, number, record
FROM records;

CREATE VIEW usage AS SELECT
  application, issued + coalesce(json_extract(run, '$[5]'), 0) AS epoch, date((origin + json_extract(run, '$[1]')) / 1000, 'unixepoch') AS day,
  coalesce((SELECT name FROM names WHERE id = json_extract(run, '$[7]')), queue) AS queue,
  coalesce(json_extract(run, '$[6]'), 0) AS recovered, user, name,
  coalesce(json_extract(run, '$[3][0]'), 0) * 1048576.0 AS memory_byte_seconds,
  coalesce(json_extract(run, '$[3][1]'), 0) * 1.0 AS vcore_seconds,
  (SELECT nullif(json_group_object(r.name, amount.value), '{}') FROM resources r, json_each(run, '$[3]') amount
    WHERE amount.key = r.position AND r.position > 1 AND amount.value > 0) AS custom_seconds,
  coalesce(json_extract(run, '$[4][0]'), 0) * 1048576.0 AS preempted_memory_byte_seconds,
  coalesce(json_extract(run, '$[4][1]'), 0) * 1.0 AS preempted_vcore_seconds,
  (SELECT nullif(json_group_object(r.name, amount.value), '{}') FROM resources r, json_each(run, '$[4]') amount
    WHERE amount.key = r.position AND r.position > 1 AND amount.value > 0) AS preempted_custom_seconds,
  NULL AS wait_seconds, NULL AS final_status, hidden,
  coalesce((SELECT name FROM names WHERE id = json_extract(run, '$[8]')), team) AS team,
  nullif((SELECT name FROM names WHERE id = json_extract(run, '$[0]')), '') AS partition
FROM (
  SELECT applications.*, coalesce(submitted, 0) AS origin, value AS run FROM applications, json_each(record, '$[14]')
  UNION ALL
  SELECT applications.*, 0, value FROM earlier_usage JOIN applications USING (issued, number), json_each(earlier_usage.usage)
)
UNION ALL SELECT
  application, issued + coalesce(json_extract(record, '$[15]'), 0), date(coalesce(launched, ended, submitted) / 1000, 'unixepoch'),
  coalesce((SELECT name FROM names WHERE id = json_extract(record, '$[17]')), queue), 0, user, name, 0.0, 0.0, NULL, 0.0, 0.0, NULL,
  wait_seconds, NULL, hidden, coalesce((SELECT name FROM names WHERE id = json_extract(record, '$[18]')), team), NULL
FROM applications WHERE wait_seconds IS NOT NULL
UNION ALL SELECT
  application, issued + coalesce(json_extract(record, '$[15]'), 0), date(ended / 1000, 'unixepoch'),
  queue, 0, user, name, 0.0, 0.0, NULL, 0.0, 0.0, NULL, NULL, final_status, hidden, team, NULL
FROM applications WHERE final_status IS NOT NULL;
