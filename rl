#!/usr/bin/env bash
# Runs the rl command from a checkout, after building whatever is stale.
set -euo pipefail
root=$(cd "$(dirname "$(readlink -f "$0")")" && pwd)
built=$root/distribution/target/bellman
stamp=$root/distribution/target/built
spark_home=$root/rl-sweep-spark/target/spark

# Only a sweep on Spark downloads Spark.
extent=-Dbellman.zip.skip
for word in "$@"; do
  if [[ $word == --spark || $word == --spark=* ]]; then
    extent=-Pspark-home
    export SPARK_HOME=${SPARK_HOME:-$spark_home}
  fi
done

stale() {
  if [ "$extent" = -Pspark-home ] && { [ ! -d "$built/spark" ] || [ ! -d "$spark_home" ]; }; then return; fi
  [ ! -x "$built/bin/rl" ] || [ ! -e "$stamp" ] ||
    [ -n "$(find "$root/pom.xml" "$root/bom/pom.xml" "$root"/{rl-*,distribution}/{pom.xml,src/main} -newer "$stamp" -print -quit 2>/dev/null)" ]
}

build() {
  # shellcheck source=distribution/src/main/dist/bin/find-java
  . "$root/distribution/src/main/dist/bin/find-java"
  find_java javac
  if ! command -v mvn >/dev/null; then
    echo "rl: building Bellman needs Maven 3.8 or later: see https://maven.apache.org/install.html" >&2
    exit 1
  fi
  echo "Building Bellman..." >&2
  touch "$stamp.next"
  rm -rf "$built" "$stamp"
  if ! JAVA_HOME=$java_home mvn -B -q -f "$root/pom.xml" -pl distribution -am package \
    -Dmaven.test.skip "$extent" >"$stamp.log" 2>&1 </dev/null; then
    cat "$stamp.log" >&2
    exit 1
  fi
  BELLMAN_CACHE=${BELLMAN_CACHE:-wait} "$built/bin/rl" --version >/dev/null 2>&1
  mv "$stamp.next" "$stamp"
}

if stale; then
  mkdir -p "$root/distribution/target"
  (
    # Of several commands started at once, one builds and the others wait.
    if command -v flock >/dev/null; then flock 9; fi
    if stale; then build; fi
  ) 9>"$stamp.lock"
fi
BELLMAN_PLUGINS=${BELLMAN_PLUGINS:-$root/plugins} exec "$built/bin/rl" "$@"
