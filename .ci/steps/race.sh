# Runs at once on one engine, and cancels at seeded moments, under the race detector.
go test -race ./edit -run 'Concurrent|Cancel|AtOnce' -stress-records 1000 -stress-cancels 2
