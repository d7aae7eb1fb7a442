# shellcheck shell=bash
# Starts SeaweedFS on loopback, for the tests that read and write s3://.

conda_tool seaweedfs 4.18
mkdir -p "$WORK/s3"
cat >"$WORK/s3.json" <<'JSON'
{"identities": [{"name": "test", "credentials": [{"accessKey": "test", "secretKey": "test"}], "actions": ["Admin"]}]}
JSON
weed -logdir="$WORK/s3" server -dir="$WORK/s3" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
	-master.port=19333 -volume.port=19334 -filer.port=19335 -s3.port=19336 -s3.port.iceberg=0 \
	-master.volumeSizeLimitMB=64 -volume.max=100 -volume.minFreeSpace=0 \
	-s3 -s3.config="$WORK/s3.json" >"$WORK/s3.log" 2>&1 &
CLEANUP+=("kill -KILL $!")
export EDIT_TEST_S3=http://127.0.0.1:19336
curl --silent --output /dev/null --noproxy '*' --retry 90 --retry-delay 1 --retry-connrefused "$EDIT_TEST_S3" ||
	{ cat "$WORK/s3.log"; exit 1; }
