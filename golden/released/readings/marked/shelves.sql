-- 1. SECTION: Statements from CREATE TABLE dbo.Shelf on
-- 1.1 CREATE TABLE dbo.Shelf
CREATE TABLE dbo.Shelf (
  Id INT
)

CREATE TABLE dbo.Book (
  Id INT
)
GO
-- end of 1.1
-- end of 1
