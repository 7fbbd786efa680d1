// A job holds no text and no relationship. Its key is a hash of its group and its episode's id.
CREATE CONSTRAINT job_key IF NOT EXISTS FOR (j:Job) REQUIRE j.key IS UNIQUE;
CREATE INDEX job_queue IF NOT EXISTS FOR (j:Job) ON (j.status, j.bulk, j.due_us);
CREATE INDEX job_group IF NOT EXISTS FOR (j:Job) ON (j.group_id, j.status, j.order);
