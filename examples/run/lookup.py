"""Prints the microseconds that SQLite takes to find one name among 50,000."""

import sqlite3
import sys
import time

match, case_sensitive_like, page_size, index, analyze = sys.argv[1:]
names = [f"user{number}" for number in range(10_000, 60_000)]

database = sqlite3.connect(":memory:")
database.execute(f"PRAGMA page_size = {page_size}")
database.execute(f"PRAGMA case_sensitive_like = {case_sensitive_like}")
database.execute("CREATE TABLE users (name TEXT)")
database.executemany("INSERT INTO users VALUES (?)", zip(names))
database.execute(f"CREATE {'UNIQUE' if index == 'unique' else ''} INDEX by_name ON users (name)")
if analyze == "yes":
    database.execute("ANALYZE")

sought = names[::5000]
start = time.process_time()
for name in sought:
    database.execute(f"SELECT name FROM users WHERE name {match} ?", [name]).fetchall()
print(round(1e6 * (time.process_time() - start) / len(sought)), "microseconds")
