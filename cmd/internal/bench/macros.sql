-- Each value is a function of its row, a salt and the seed, so threads make no difference to the data.
CREATE MACRO pick(i, salt, n) AS (hash(hash(i) // 2 + hash(salt || '{{.seed}}') // 2) % n::UBIGINT)::BIGINT;
CREATE MACRO uniform(i, salt) AS (pick(i, salt, 1000000007) + 0.5)::DOUBLE / 1000000007;
CREATE MACRO one_in(i, salt, n) AS pick(i, salt, n) = 0;
CREATE MACRO money(x) AS x::DECIMAL(12, 2);
-- No two rows have the same code, and codes are in no order.
CREATE MACRO code(i) AS printf('K%09X', (i * 2654435761 + {{.seed}}) % 68719476731);
CREATE MACRO nace(n) AS chr(65 + (n // 20)::INTEGER) || n // 4 % 5 || n % 4;
