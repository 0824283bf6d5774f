-- One row for each thing sold.
CREATE TABLE IF NOT EXISTS "sales" (
    region text DEFAULT 'a;b',
    amount integer
);

CREATE TRIGGER no_refunds BEFORE INSERT ON sales
BEGIN
    SELECT RAISE(FAIL, 'refund') WHERE new.amount < 0;
END;

WITH totals AS (
    SELECT region, sum(amount) AS total FROM sales GROUP BY region
), ranked AS (
    SELECT region FROM totals ORDER BY total DESC
)
SELECT region FROM ranked LIMIT 1;

DELIMITER //
CREATE PROCEDURE clear_sales()
BEGIN
    DELETE FROM sales;
END //
DELIMITER ;
