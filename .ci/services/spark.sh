# shellcheck shell=bash
# Starts a Spark Connect server on loopback, for the tests that run programs on Spark.

spark_home=$TOOLS/pyspark-4.1.2
[ -d "$spark_home/bin" ] || micromamba create --quiet --yes --prefix "$spark_home" --channel conda-forge pyspark=4.1.2 openjdk=21
# Streams end early, so that the tests also attach to running jobs again.
mkdir -p "$WORK/spark"
(
	cd "$WORK/spark" || exit # its tables go here
	export PATH=$spark_home/bin:$PATH JAVA_HOME=$spark_home/lib/jvm SPARK_LOCAL_IP=127.0.0.1
	exec spark-submit --class org.apache.spark.sql.connect.service.SparkConnectServer --master 'local[2]' --driver-memory 3g \
		--conf spark.connect.grpc.binding.address=127.0.0.1 --conf spark.connect.grpc.binding.port=19502 \
		--conf spark.ui.enabled=false --conf spark.local.dir="$WORK/spark" --conf spark.log.level=WARN \
		--conf spark.sql.shuffle.partitions=2 --conf spark.connect.execute.reattachable.senderMaxStreamDuration=2s spark-internal
) >"$WORK/spark.log" 2>&1 &
CLEANUP+=("kill -KILL $!")
export EDIT_TEST_SPARK=sc://127.0.0.1:19502
timeout 180 bash -c 'until : </dev/tcp/127.0.0.1/19502; do sleep 1; done' 2>/dev/null || { cat "$WORK/spark.log"; exit 1; }
