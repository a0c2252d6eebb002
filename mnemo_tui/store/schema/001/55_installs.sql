-- What `mnemo install` set up. Agents may share a file, which is given back when the last one goes.
CREATE TABLE installed_parts (
    agent TEXT NOT NULL,
    project TEXT NOT NULL, -- the project's folder; empty for the user's own setup
    kind TEXT NOT NULL CHECK (kind IN ('server', 'hooks', 'skill', 'block')),
    path TEXT NOT NULL,
    PRIMARY KEY (agent, project, kind, path)
);

-- A config may hold credentials, so its earlier content is a private file and never a row.
CREATE TABLE edited_configs (
    path TEXT PRIMARY KEY,
    backup TEXT, -- that file's name; null if there was no config before
    created INTEGER NOT NULL,
    digest TEXT NOT NULL -- of what mnemo last wrote, to tell whether anyone has written since
);

CREATE TABLE created_folders (path TEXT PRIMARY KEY);
