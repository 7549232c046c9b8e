#!/usr/bin/env bash
# usage: run.sh FUZZER TARGET SECONDS. Keeps the corpus, the log and any fault beside the fuzzer.
set -euo pipefail
fuzzer=$(realpath "$1") target=$2 seconds=$3
folder=$(dirname "$fuzzer")/$target
mkdir -p "$folder/corpus"
cp -r "tests/fuzz/seeds/$target/." "$folder/corpus"

# Files of the project that serve as seeds too, and the parser, whose strings are the words to try.
seeds=() parser=()
case $target in
amd*) parser=(traces/isa/amdgcn) ;;
cc) parser=(sim/runtime/cc) ;;
config) seeds=(arch_configs/{nvidia/t4,generations/hopper,amd/mi300x,systems/{hgx-a100,mi300x-cluster}}.cfg
    traces/examples/device-query.txt) parser=(model/import model/*.def) ;;
database | folder | profile) parser=(traces/readers/profile) ;;
exercise) parser=(sim/study/exercise) ;;
kernel) seeds=({validate,traces}/kernels/*.kernel) parser=(traces/isa/language) ;;
launch) seeds=(traces/examples/*.workload) parser=(traces/readers/launch traces/workload/buffers) ;;
lesson) seeds=(sim/study/lessons/*.lesson) parser=(sim/study/lesson) ;;
matrix) parser=(traces/workload/{sparse,buffers}) ;;
model) seeds=(traces/examples/model-8b.json) parser=(traces/readers/inference) ;;
object) parser=(traces/toolchain/unit) ;;
ptx) parser=(traces/isa/ptx traces/simt/arithmetic) ;;
recording) parser=(traces/readers/recording) ;;
request) parser=(sim/serve/job traces/isa/language) ;;
sweep) parser=(sim/study/sweep) ;;
table) seeds=(validate/ports/ladders.csv) parser=(traces/readers/profile validate/measurement.c) ;;
trace) parser=(traces/readers/accelsim) ;;
words) parser=(model/*.def arch_configs/slices.cfg) ;;
esac
for seed in "${seeds[@]}"; do cp "$seed" "$folder/corpus"; done
grep -rhv '^#include' "${parser[@]}" | grep -oE '"[^"]{1,100}"' | grep -vE '[%;]' | grep -oE '\w{2,}' |
    sort -u > "$folder/words"

# Inputs name files and compilers, so they run in an empty folder. Only recordings find a compiler.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
programs=/nonexistent
[ "$target" != recording ] || programs=$PATH

# GLib's table of interned strings and libconfig's scanner leak, so leaks are left to the tests.
ASAN_OPTIONS=detect_leaks=0:external_symbolizer_path=$(command -v llvm-symbolizer || true)
# Readers ask whether they can have the memory that a file needs, and are told no beyond a GiB.
ASAN_OPTIONS+=:allocator_may_return_null=1:max_allocation_size_mb=1024
export ASAN_OPTIONS UBSAN_OPTIONS=print_stacktrace=1
FUZZ_TARGET=$target FUZZ_WORDS=$folder/words PATH=$programs WARPSIM_CACHE=$scratch/cache \
    G_SLICE=always-malloc G_DEBUG=fatal-criticals \
    "$fuzzer" "$folder/corpus" -max_total_time="$seconds" -max_len=8192 -timeout=60 -rss_limit_mb=4096 \
    -artifact_prefix="$folder/" 2> "$folder/log" || { tail -n 40 "$folder/log" >&2; exit 1; }
echo "$target: $(tail -n 1 "$folder/log")"
