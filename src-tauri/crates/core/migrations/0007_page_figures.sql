PRAGMA user_version = 7;

-- Derived: the parts of a page's score, by which the table of samples sorts.
ALTER TABLE result ADD COLUMN text_edit REAL;
ALTER TABLE result ADD COLUMN table_teds REAL;
ALTER TABLE result ADD COLUMN formula_cdm REAL;
ALTER TABLE result ADD COLUMN read_order_edit REAL;
