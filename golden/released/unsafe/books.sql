-- 1. SECTION: Statements from select from books on
-- 1.1 select from books
-- :name book_by_id :one
select title
from books where id = :id;
-- end of 1.1

-- 1.2 insert into authors
-- :name add_author :affected
insert into authors (name)
values (:name);
-- end of 1.2

-- 1.3 select from books
-- :name all_books :many
select title
from books;
-- end of 1.3
-- end of 1
