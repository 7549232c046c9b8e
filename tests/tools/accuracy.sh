#!/usr/bin/env bash
# usage: accuracy.sh WARPSIM MEASURED PAGE. Scores every row of each folder of MEASURED, and writes
# the tables between the two marks in PAGE.
set -euo pipefail
warpsim=$1 measured=$2 page=$3
[ -d "$measured/micro" ] || { echo "$measured has no micro/; give MEASURED=FOLDER" >&2; exit 2; }
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cat validate/data/*.csv >"$scratch/bundled"

# shellcheck disable=SC2016 # the variables are jq's
common='def percent: if . == null then "" else (. * 1000 | round) as $n | "\($n / 10 | floor).\($n % 10)" end;
        def line: "| " + join(" | ") + " |";
        def mean: add / length;'

for folder in "$measured"/*/; do
    name=$(basename "$folder")
    echo "Scoring $name" >&2
    "$warpsim" validate --data "$folder" --json 2>/dev/null >"$scratch/$name.json"
done

{
    jq -r --rawfile bundled "$scratch/bundled" "$common"'
        (.summary | INDEX(.device + " " + .benchmark)) as $score
        | ($bundled | split("\n") | map(split(",")[:3] | join(",")) | INDEX(.)) as $carried
        | ([.rows[] | select($carried[[.device, .benchmark, .params] | join(",")] | not)]
           | group_by(.benchmark)
           | map({(.[0].benchmark): (map(.error // 1 | fabs) | mean)}) | add
           | .all = ([.[]] | mean)) as $unseen
        | ([.summary[].benchmark] - ["all"] | unique + ["all"]) as $benchmarks
        | (["GPU"] + $benchmarks | line), (["---"] + [$benchmarks[] | "--:"] | line),
          (([.summary[].device] - ["all"] | unique[]) as $device
           | ["`\($device)`"] + [$benchmarks[] | $score["\($device) \(.)"].mean_error | percent] | line),
          (["**All**"] + [$benchmarks[] | "**\($score["all \(.)"].mean_error | percent)**"] | line),
          (["Rows not bundled"] + [$benchmarks[] | $unseen[.] | percent] | line)' "$scratch/micro.json"
    printf '\n| Folder | Rows | Predicted | Score, %% | Mean error of the predicted rows, %% |\n'
    printf '|---|--:|--:|--:|--:|\n'
    for scores in "$scratch"/*.json; do
        jq -r --arg name "$(basename "$scores" .json)" "$common"'
            ([.rows[].error | values | fabs] | if length > 0 then mean else null end) as $predicted
            | .summary[-1]
            | ["`\($name)`", "\(.rows)", "\(.predicted_rows)", (.mean_error, $predicted | percent)]
            | line' "$scores"
    done
} | tee "$scratch/tables"

sed -i -e "/<!-- accuracy -->/r $scratch/tables" -e '/<!-- accuracy -->/,/<!-- end -->/{/<!--/!d}' "$page"
