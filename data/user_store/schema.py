"""The tables of the user store. A change needs a new FORMAT, and a stored copy in the tests."""

FORMAT = 1
APPLICATION = 0x5150696E  # "QPin"

SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};

-- One row. The first seven columns change, to a random number, when their part of the store does.
CREATE TABLE state (
    own, imported, style, learning, erased, marks, cuts,
    typed INTEGER NOT NULL DEFAULT 0,  -- words committed so far: the clock by which habits fade
    scrub INTEGER NOT NULL DEFAULT 0,  -- erased text may still lie in free space or the backup
    notice TEXT
);
INSERT INTO state (own, imported, style, learning, erased, marks, cuts) VALUES (0,0,0,0,0,0,0);

CREATE TABLE dictionaries (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
    enabled INTEGER NOT NULL DEFAULT 1,
    mix REAL NOT NULL DEFAULT 0,  -- a retraining's weight against the built-in model
    digests BLOB NOT NULL DEFAULT x''  -- eight bytes for each paragraph that it counted
);
INSERT INTO dictionaries (id, name, kind) VALUES (1, 'own', 'own'), (2, 'learned', 'learned');

CREATE TABLE words (
    dictionary INTEGER NOT NULL, text TEXT NOT NULL, reading TEXT NOT NULL,
    weight REAL NOT NULL, tag TEXT NOT NULL,
    PRIMARY KEY (dictionary, text, reading)
) WITHOUT ROWID;

-- How often `second` followed `first` in the documents of a retraining.
CREATE TABLE style (
    dictionary INTEGER NOT NULL, first TEXT NOT NULL, second TEXT NOT NULL, count INTEGER NOT NULL,
    PRIMARY KEY (dictionary, first, second)
) WITHOUT ROWID;

-- Counts are as of `era`, which is hundreds of words long, so that rows do not keep the order
-- in which they were typed.
CREATE TABLE uses (
    text TEXT NOT NULL, reading TEXT NOT NULL,
    count REAL NOT NULL, picks REAL NOT NULL, era INTEGER NOT NULL,
    PRIMARY KEY (text, reading)
) WITHOUT ROWID;
CREATE INDEX uses_by_era ON uses (era);
CREATE TABLE pairs (
    first TEXT NOT NULL, second TEXT NOT NULL,
    count REAL NOT NULL, picks REAL NOT NULL, era INTEGER NOT NULL,
    PRIMARY KEY (first, second)
) WITHOUT ROWID;
CREATE INDEX pairs_by_era ON pairs (era);

-- Of two corrections that overlap, the one with the higher rowid holds.
CREATE TABLE corrections (
    scheme TEXT NOT NULL, before TEXT NOT NULL, lead TEXT NOT NULL, keys TEXT NOT NULL,
    trail TEXT NOT NULL, text TEXT NOT NULL, reading TEXT NOT NULL, era INTEGER NOT NULL,
    UNIQUE (keys, lead, trail, before, scheme)
);
CREATE INDEX corrections_by_era ON corrections (era);

CREATE TABLE pins (
    keys TEXT NOT NULL, text TEXT NOT NULL, reading TEXT NOT NULL, covers INTEGER NOT NULL,
    UNIQUE (keys, text)
);
CREATE TABLE hidden (text TEXT PRIMARY KEY, reading TEXT NOT NULL);
CREATE TABLE phrases (
    dictionary INTEGER NOT NULL, code TEXT NOT NULL, text TEXT NOT NULL, position INTEGER NOT NULL,
    UNIQUE (code, text, dictionary)
);
-- How the user cut and tagged a piece of text: a JSON list of [token, tag].
CREATE TABLE cuts (text TEXT PRIMARY KEY, tokens TEXT NOT NULL);
"""
