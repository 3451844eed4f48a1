# shellcheck shell=bash
# Speaks the protocol of `hitbench serve` with made-up times. A test writes a script that sets some
# of these variables and then sources this file. They apply to the case "second" alone.
: "${cases:=first second}" "${protocol:=[1,1]}" "${team:=1}" "${emulated:=false}"
: "${microseconds:=10000}" # of a run, or a list to go through, one a launch
: "${digest:=aa}"
: "${fault:=:}" # a command to run when it is timed

echo >>"$0.launches"
mapfile -t launches <"$0.launches"
read -ra times <<<"$microseconds"
rows=()
for name in $cases; do
    rows+=("{\"case\":\"$name\",\"size\":8,\"backend\":\"wide\",\"threads\":1}")
done
IFS=,

echo "{\"hitbench_protocol\":$protocol}"
while read -r request; do
    [[ $request != *'"case":"first"'* ]] || open=first
    [[ $request != *'"case":"second"'* ]] || open=second
    case ${open-}:$request in
    *'"ask":"list"'*) echo "{\"context\":{\"emulated\":$emulated},\"rows\":[${rows[*]}]}" ;;
    second:*'"ask":"time"'*)
        eval "$fault"
        echo "{\"seconds\":${times[${#launches[@]} % ${#times[@]}]}e-6}"
        ;;
    second:*'"ask":"finish"'*) echo "{\"digest\":\"$digest\",\"items\":8,\"team\":$team}" ;;
    *) echo '{"seconds":0.01,"digest":"aa","items":8,"team":1}' ;;
    esac
done
