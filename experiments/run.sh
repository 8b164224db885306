# Runs a file of this folder: a list of arguments for `dvc exp run`, or for `tictac sweep` if it is a .grid.
set -eu
folder=$(dirname "$0")
name=${1%.grid}

if [ -f "$folder/$name.grid" ]; then
    sed 's/#.*//' "$folder/$name.grid" | xargs tictac sweep --name "$name" --csv "data/sweeps/$name.csv"
elif [ -f "$folder/$name" ] && [ "$name" != run.sh ]; then
    # DVC refuses a name that is taken, and an earlier result should not be lost.
    taken=$(dvc exp list --name-only)
    free=$name
    number=1
    while echo "$taken" | grep -qxF "$free"; do
        number=$((number + 1))
        free=$name-$number
    done
    sed 's/#.*//' "$folder/$name" | xargs dvc exp run --temp --name "$free"
    echo "Compare it with: dvc metrics diff HEAD $free"
else
    echo "error: NAME should be one of:" $(ls "$folder" | sed '/^run.sh$/d; s/\.grid$//') >&2
    exit 2
fi
