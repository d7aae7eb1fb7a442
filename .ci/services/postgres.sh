# shellcheck shell=bash
# Starts Debian's PostgreSQL on loopback, for the tests that need a database server.

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
	apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes postgresql
fi
postgres_bin=$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | tail -1)")
postgres_dir=$(mktemp -d)
as_postgres=()
if [ "$(id -u)" = 0 ]; then # the server refuses to run as root
	chown postgres "$postgres_dir"
	as_postgres=(runuser -u postgres --)
fi
(
	cd "$postgres_dir" || exit
	"${as_postgres[@]}" "$postgres_bin/initdb" --pgdata data --username test --auth trust --encoding UTF8 --locale C --no-sync >/dev/null
	"${as_postgres[@]}" "$postgres_bin/pg_ctl" start --silent --wait --pgdata data --log log \
		--options "-c listen_addresses=127.0.0.1 -c port=19432 -c unix_socket_directories='' -c fsync=off"
)
CLEANUP+=("(cd / && ${as_postgres[*]} $postgres_bin/pg_ctl stop --silent --mode immediate --pgdata $postgres_dir/data); rm -rf $postgres_dir")
export EDIT_TEST_POSTGRES='postgres://test@127.0.0.1:19432/postgres?sslmode=disable'
