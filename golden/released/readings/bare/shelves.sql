CREATE TABLE dbo.Shelf (
  Id INT
)

CREATE TABLE dbo.Book (
  Id INT
)
GO
