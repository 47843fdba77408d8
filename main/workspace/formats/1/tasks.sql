-- What the push receiver made of each call. The call itself is the exchange.
CREATE TABLE deliveries (
  exchange_id INTEGER PRIMARY KEY REFERENCES exchanges (id) ON DELETE CASCADE,
  verdict TEXT NOT NULL,
  summary TEXT NOT NULL
) STRICT;
